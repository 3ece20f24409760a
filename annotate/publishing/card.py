"""A release's data card: Markdown under the YAML header that the Hugging Face hub and `datasets` read."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import yaml
from django.template.defaultfilters import pluralize

from annotate.exchange.exports import Summary
from annotate.guidelines.editions import standard_text
from annotate.projects.models import Pair
from annotate.publishing.contents import ANNOTATIONS, BEFORE_FEEDBACK, GOLD, PROVENANCE, Contents, path_of
from annotate.publishing.markdown import plain, quotation, table
from annotate.publishing.models import Licence, Release
from annotate.publishing.names import BLANK, Redaction
from annotate.quality.agreement import agreement
from annotate.review.models import Condition, Origin
from ists.languages import language_names
from ists.metric import figure_names
from ists.published import features
from ists.scheme import NOALI, Scheme, Unit
from ists.splits import SPLITS
from ists.writing import Format

_LINKED = {
    Unit.CHUNKS: "Links join chunks, which are short phrases.",
    Unit.WORDS: "Each link joins one word to one word.",
    Unit.RUNS: "Each link holds a run of words that differ between two versions of a sentence.",
}
_ORIGINS = {
    Origin.SOLE: "One person's annotation",
    Origin.AGREED: "Several people made the same annotation",
    Origin.MAJORITY: "What most of three or more people made",
    Origin.ADJUDICATED: "Settled or corrected by an adjudicator",
    Origin.IMPORTED: "Imported as gold",
}
_CONDITIONS = {
    Condition.ASSISTED: "Someone started from a system's suggested links",
    Condition.MODEL_CHUNKS: "No one saw suggested links, but a model cut the sentences into chunks",
    Condition.BLIND: "No one saw anything of a model",
}
_FILES = {
    GOLD: "The gold, a pair a line",
    ANNOTATIONS: "Each person's last submission of those pairs",
    BEFORE_FEEDBACK: "Their earlier submission, where they submitted again after feedback, gold or another's work",
    Format.SEMEVAL: "The gold as the five files of SemEval-2016 Task 2",
    Format.PHARAOH: "The gold as Pharaoh links (i-j is sure, ipj is possible, from 0), with the sentences",
    Format.LINKS: "The gold as a table with a row for each link, and tokens counted from 1",
}
_LOADING = """from datasets import load_dataset

folder = "path/to/this/folder"
gold = load_dataset(folder)"""


def published_scheme(scheme: Scheme, redaction: Redaction) -> Scheme:
    def blanked(items: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(replace(each, description=redaction.prose(each.description, "the scheme")) for each in items)

    name = redaction.title(scheme.name, "the scheme")
    return replace(scheme, name=name, labels=blanked(scheme.labels), modifiers=blanked(scheme.modifiers))


class Card:
    def __init__(self, release: Release, contents: Contents) -> None:
        self.release, self.project, self.contents = release, release.project, contents
        self.counts, self.redaction = contents.counts, contents.redaction
        self.scheme = published_scheme(self.project.scheme, self.redaction)
        self.name = self.redaction.title(self.project.name, "the project's name")
        self.kinds = [kind for kind in PROVENANCE if any((kind, split) in self.counts.filled for split in SPLITS)]

    def text(self) -> str:
        sections = {
            f"# {plain(self.name)}, release {self.release.number}": self._summary(),
            "## Licence": self._licence(),
            "## Files": self._files(),
            "## Splits": self._splits(),
            "## Sources": self._sources(),
            "## Scheme and labels": self._labels(),
            "## How the gold was made": self._making(),
            "## Assistance": self._assistance(),
            "## Agreement": self._agreement(),
            "## Guidelines": self._guidelines(),
        }
        paragraphs = (each for heading, section in sections.items() for each in (heading, *section))
        # Through JSON, since PyYAML writes an object that recurs as an alias, and `datasets` misreads those.
        header = yaml.safe_dump(
            json.loads(json.dumps(self._header())),
            sort_keys=False,
            allow_unicode=True,
            default_flow_style=None,
            width=120,
        )
        return f"---\n{header}---\n\n" + "\n\n".join(paragraphs) + "\n"

    def _header(self) -> dict[str, Any]:
        def files(kind: str) -> list[dict[str, str]]:
            filled = (split for split in SPLITS if (kind, split) in self.counts.filled)
            return [{"split": split, "path": path_of(kind, split, "*")} for split in filled]

        columns = self.contents.columns.values()
        return {
            "pretty_name": self.name,
            "license": str(self.release.licence),
            "language": list(dict.fromkeys(self.project.languages)),
            "configs": [
                {"config_name": kind, "default": kind == GOLD, "data_files": files(kind)} for kind in self.kinds
            ],
            "dataset_info": [
                {"config_name": kind, "features": features(columns, PROVENANCE[kind])} for kind in self.kinds
            ],
        }

    def _summary(self) -> Iterator[str]:
        pairs, languages = self.release.pairs, " and ".join(dict.fromkeys(map(_language, self.project.languages)))
        yield (
            f"This data set has {pairs:,} sentence pair{pluralize(pairs)} in {languages}, with labelled links between "
            f"their words. It was made with Ligature and released on {self.release.created:%Y-%m-%d}."
        )
        if self.release.description.strip():
            yield quotation(self.release.description)

    def _licence(self) -> Iterator[str]:
        if self.release.licence != Licence.OTHER:
            yield f"It is released under {Licence(self.release.licence).label}."
        if self.release.terms.strip():
            yield quotation(self.release.terms)

    def _files(self) -> Iterator[str]:
        rows = [(path_of(kind, "SPLIT", "PERSON"), _FILES[kind]) for kind in self.kinds]
        rows += [(f"{each}/", _FILES[each]) for each in self.contents.formats]
        yield table(["Path", "Holds"], [*rows, ("scheme.toml", "The scheme, as Ligature reads it")])
        other = f'\nannotations = load_dataset(folder, "{ANNOTATIONS}")' * (ANNOTATIONS in self.kinds)
        yield f"```python\n{_LOADING}{other}\n```"
        yield (
            "In JSON Lines, `sentence1` is the text as typed, and `offsets1` has the start and end of each of "
            "`tokens1` in it. Offsets count Unicode code points from 0 and exclude the end, as Python's slices do. "
            "`chunks1` lists the first token of each chunk. A link's `source` lists its tokens in sentence 1, and "
            "`source_spans` has the offsets of each run of them. `target` and the keys that end in 2 do the same for "
            "sentence 2. A side with no counterpart is empty."
        )
        if columns := self.contents.columns.values():
            yield f"`metadata` has these columns of the source files, as text: {plain(', '.join(columns))}."

    def _splits(self) -> Iterator[str]:
        release = self.release
        yield table(["Split", "Pairs", "Share"], self._shares((split, self.counts.splits[split]) for split in SPLITS))
        history = ""
        if release.series < release.number:
            history = f" No sentence has changed its split since release {release.series}."
        if release.series > 1:
            history += f" Release {release.series} was split afresh, so do not mix its splits with earlier ones."
        yield (
            f"The splits were drawn with seed {release.seed}, aiming at {release.dev}% for dev and {release.test}% for "
            f"test. No two splits share a sentence, whatever its case, spacing and punctuation.{history}"
        )
        yield f"Only gold is released: {Summary(release.pairs, release.left_out)}."

    def _sources(self) -> Iterator[str]:
        def title(text: str) -> str:
            return self.redaction.title(text, "the names of batches and files")

        rows = [
            (batch.number, title(batch.name), title(", ".join(batch.files)), f"{batch.created:%Y-%m-%d}", pairs)
            for batch in self.project.batches.all()
            if (pairs := self.counts.batches[batch.number])
        ]
        yield table(["Batch", "Name", "Files", "Imported", "Pairs"], rows)

    def _labels(self) -> Iterator[str]:
        scheme, tags = self.scheme, self.counts.tags
        yield f"The scheme is “{plain(scheme.name)}”. {_LINKED[scheme.links]} The table counts the links of the gold."
        meanings = {name: label.description for name, label in scheme.offered.items()}
        meanings |= {NOALI: "has no counterpart"} if scheme.noali else {}
        meanings |= {each.name: f"{each.description} (added to a label)" for each in scheme.modifiers}
        meanings |= {tag: "" for tag, _ in sorted(tags) if tag not in meanings}
        rows = []
        for tag, meaning in meanings.items():
            scores = ", ".join(map(str, scheme.offered[tag].scores)) if tag in scheme.offered else ""
            links = [tags[tag, split] for split in SPLITS]
            rows.append((tag, meaning, *[scores] * scheme.scored, *links, sum(links)))
        yield table(["Label", "Meaning", *["Scores"] * scheme.scored, *SPLITS, "All"], rows)

    def _making(self) -> Iterator[str]:
        counts = self.counts
        made = ((f"{_ORIGINS[each]} ({each})", counts.origins[each]) for each in Origin if counts.origins[each])
        yield table(["Origin", "Pairs", "Share"], self._shares(made))
        if counts.derived_chunks and self.scheme.chunked:
            yield f"Pairs whose chunks were derived from their links (`derived_chunks`): {counts.derived_chunks:,}."
        if counts.people:
            yield "People are named by pseudonyms, which are the same in every release of this data set."
            people = sorted(counts.people.items(), key=lambda each: (len(each[0]), each[0]))
            yield table(["Person", "Annotations"], people)

    def _assistance(self) -> Iterator[str]:
        counts = self.counts
        seen = ((f"{text} ({each})", counts.conditions[each]) for each, text in _CONDITIONS.items())
        yield table(["Condition", "Pairs", "Share"], self._shares(seen))
        if counts.origins[Origin.IMPORTED]:
            yield "Imported gold counts as blind unless its file said otherwise."
        if counts.systems:
            rows = [
                (name or "Not recorded", pairs, share, self._kept(name))
                for name, pairs, share in self._shares(counts.systems.most_common())
            ]
            yield table(["System that was shown", "Pairs", "Share", "People's links that are as it suggested"], rows)
            yield "Assisted gold tends to favour the system that was shown. Compare systems on the other pairs too."

    def _kept(self, system: str) -> str:
        links = {origin: count for (name, origin), count in self.counts.links_made.items() if name == system}
        return f"{links.get('accepted', 0) / sum(links.values()):.1%}" if links else "–"

    def _agreement(self) -> Iterator[str]:
        scheme, names = self.scheme, figure_names(self.scheme)
        measured = [each for each in agreement(self.project, hidden=Pair.objects.none()) if each.pairs]
        if not measured:
            yield "No pair was annotated independently by two people, so agreement was not measured."
            return
        header = ["Condition", "Pairs", *(f"{name} F1" for name in names.values()), *["Chunks F1"] * scheme.chunked]
        rows = []
        for each in measured:
            figures = [*(getattr(each.f1, field) for field in names), *[each.chunk_f1] * scheme.chunked]
            figures += [each.type_alpha, *[each.score_alpha] * scheme.scored]
            rows.append((each.name, each.pairs, *("–" if value is None else f"{value:.3f}" for value in figures)))
        yield table([*header, "α of labels", *["α of scores"] * scheme.scored], rows)
        yield (
            "This is measured on all the project's pairs that several people annotated, those left out of this release "
            "included and excluded ones aside. It uses each person's last submission before they saw feedback, gold or "
            "another's work. F1 puts one person in gold's place. Krippendorff's α is over the links that two people "
            "made between the same words. People who correct one suggestion share its mistakes, so prefer the blind "
            "figures."
        )

    def _guidelines(self) -> Iterator[str]:
        if not self.project.guidelines.strip():
            yield "These are Ligature's standard guidelines."
            yield quotation(standard_text(self.project))
            return
        text = self.redaction.prose(self.project.guidelines, "the guidelines")
        blanks = f" People's names have been replaced by {plain(BLANK)}." * (text != self.project.guidelines)
        yield f"These were the guidelines on the day of the release.{blanks}"
        yield quotation(text)

    def _shares(self, counts: Iterable[tuple[str, int]]) -> list[tuple[str, int, str]]:
        return [(name, pairs, f"{pairs / self.release.pairs:.1%}") for name, pairs in counts]


def _language(code: str) -> str:
    return language_names().get(code, code)
