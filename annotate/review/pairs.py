"""What a manager does to a pair: exclude it, change how many people it needs, or correct its text."""

from collections.abc import Collection

from annotate.errors import Conflict, Refused
from annotate.projects.models import OPEN_LANE, Pair, State, listed
from annotate.review.queue import admit_extras
from annotate.review.replacing import replace_pair
from annotate.review.state import locked, reopen, settle
from annotate.suggestions.suggestions import request_suggestions
from ists.chunks import words
from ists.pairs import MAX_TOKENS
from ists.tokens import tokenise


def set_excluded(*, pair: Pair, excluded: bool) -> None:
    """An excluded pair is neither served, exported nor trained on. Its work is kept."""
    with locked(pair):
        _refuse_if_replaced(pair)
        pair.excluded = excluded
        settle(pair)
    if not excluded:
        request_suggestions(project=pair.project)


def set_planned(*, pair: Pair, planned: int, people: Collection[int] = ()) -> None:
    """Change how many annotations the pair's gold waits for. Gold that a person settled stands.

    A new place on a pair that had none free is for one of `people` or for anyone, whoever the pair was assigned to.
    """
    with locked(pair):
        _refuse_if_replaced(pair)
        placed = sum(annotation.holds_place for annotation in pair.annotations.all())
        if not pair.planned:
            raise Refused(f"No one has opened {pair} yet, so its overlap decides.")
        if planned < placed:
            raise Refused(f"{placed} people have {pair} already.")
        if planned > pair.planned:
            reopen(pair)
            if placed >= pair.planned:
                pair.lane, pair.reserved = OPEN_LANE, listed(people)
        pair.planned = planned
        admit_extras(pair)
        settle(pair)


def fix_text(*, pair: Pair, text1: str, text2: str) -> Pair:
    """Put a new pair in this one's place. The old one keeps its work, and the new one is asked for afresh."""
    sentences: dict[str, object] = {}
    for number, text in ((1, text1), (2, text2)):
        same = text == getattr(pair, f"text{number}")
        tokens = getattr(pair, f"tokens{number}") if same else list(tokenise(text, pair.project.languages[number - 1]))
        if not 0 < len(tokens) <= MAX_TOKENS:
            raise Refused(f"Sentence {number} has {len(tokens)} tokens; it needs 1 to {MAX_TOKENS}.")
        chunks = getattr(pair, f"chunks{number}") if same else None
        if not pair.project.scheme.chunked:
            chunks = words(len(tokens))
        sentences |= {f"text{number}": text, f"tokens{number}": tokens, f"chunks{number}": chunks}
    if (text1, text2) == (pair.text1, pair.text2):
        raise Refused("The text is unchanged.")
    with locked(pair):
        _refuse_if_replaced(pair)
        fixed = replace_pair(pair, **sentences)
    request_suggestions(project=pair.project)
    return fixed


def _refuse_if_replaced(pair: Pair) -> None:
    if pair.state == State.REPLACED:
        raise Conflict(f"The text of {pair} has been corrected since. Open its current version.")
