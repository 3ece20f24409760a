"""What changed between two versions of the guidelines: lines that came and went, and within a line, words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from rapidfuzz.distance import Indel

from annotate.guidelines.editions import text_of
from annotate.guidelines.examples import drawing
from annotate.guidelines.models import Edition

#: A word, a run of spaces or a sign. Chinese and Japanese go by the character.
_PIECE = re.compile(r"[^\W\u3040-\u9fff]+|\s+|.")
#: Passages that share less than this were rewritten, and marking their few common words would only confuse.
_ALIKE = 0.5
#: Comparing takes memory for each two pieces, so longer passages are shown whole.
_MAX_PIECES = 10_000
_MAX_NOTES = 20


class Run(NamedTuple):
    fate: Literal["kept", "removed", "added"]
    text: str


@dataclass(frozen=True)
class Passage:
    #: The heading that it lies under, if any.
    heading: str
    runs: list[Run]


def passages(old: str, new: str) -> list[Passage]:
    """Blank lines are no change."""
    before, after = ([line.rstrip() for line in text.split("\n") if line.strip()] for text in (old, new))
    headings = [""]
    for line in after:
        headings.append(line.strip("# ") if re.match(r"#{1,6} ", line) else headings[-1])
    found, at = [], 0
    for kept, removed, added in _stretches(before, after):
        at += len(kept)
        if removed or added:
            begins_section = bool(added) and headings[at + 1] != headings[at]
            found.append(Passage("" if begins_section else headings[at], _runs("\n".join(removed), "\n".join(added))))
        at += len(added)
    return found


def _stretches(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[Sequence[str], Sequence[str], Sequence[str]]]:
    """The two in turns: what they share, then what only `old` has, then what only `new` has."""
    kept: Sequence[str] = ()
    i = j = 0
    for block in Indel.editops(old, new).as_matching_blocks():  # The last is empty, and lies at the end of both.
        yield kept, old[i : block.a], new[j : block.b]
        i, j = block.a + block.size, block.b + block.size
        kept = old[block.a : i]


def _runs(old: str, new: str) -> list[Run]:
    before, after = _PIECE.findall(old), _PIECE.findall(new)
    words = ([piece for piece in pieces if not piece.isspace()] for pieces in (before, after))
    if max(len(before), len(after)) > _MAX_PIECES or Indel.normalized_similarity(*words) < _ALIKE:
        runs = [Run("removed", old), Run("kept", "\n" * bool(old and new)), Run("added", new)]
        return [run for run in runs if run.text]
    stretches: list[list[str]] = []
    for stretch in _stretches(before, after):
        kept, removed, added = map("".join, stretch)
        if stretches and kept == " ":  # Neighbouring words that changed read better as one phrase.
            stretches[-1][1] += kept + removed
            stretches[-1][2] += kept + added
        else:
            stretches.append([kept, removed, added])
    runs = [run for k, r, a in stretches for run in (Run("kept", k), Run("removed", r), Run("added", a))]
    return [run for run in runs if run.text]


def changes_html(old: Edition, new: Edition) -> SafeString:
    """With the notes of the versions in between, and each example that is new or drawn otherwise."""
    project = new.project
    between = project.editions.filter(number__gt=old.number, number__lte=new.number).exclude(note="")
    redrawn = {key: example for key, example in new.examples.items() if example != old.examples.get(key)}
    context = {
        "notes": between.order_by("-number").values_list("number", "note")[:_MAX_NOTES],
        "passages": passages(text_of(old), text_of(new)),
        "drawings": [drawing(key, example, project.scheme) for key, example in redrawn.items()],
    }
    return render_to_string("guidelines/changes.html", context)
