"""What a manager does to a pair: exclude it, or correct its text."""

from annotate.errors import Conflict, Refused
from annotate.projects.models import Pair, State
from annotate.review.state import locked, reopen, settle
from annotate.suggestions.suggestions import request_suggestions
from ists.pairs import MAX_TOKENS
from ists.tokens import tokenise


def set_excluded(*, pair: Pair, excluded: bool) -> None:
    """An excluded pair is neither served, exported nor trained on. Its work is kept."""
    with locked(pair):
        _refuse_if_replaced(pair)
        pair.state = State.EXCLUDED if excluded else State.OPEN
        settle(pair)
    if not excluded:
        request_suggestions(project=pair.project)


def fix_text(*, pair: Pair, text1: str, text2: str) -> Pair:
    """Put a new pair in this one's place. The old one keeps its work, and the new one is asked for afresh."""
    sentences: dict[str, object] = {}
    for number, text in ((1, text1), (2, text2)):
        same = text == getattr(pair, f"text{number}")
        tokens = getattr(pair, f"tokens{number}") if same else list(tokenise(text))
        if not 0 < len(tokens) <= MAX_TOKENS:
            raise Refused(f"Sentence {number} has {len(tokens)} tokens; it needs 1 to {MAX_TOKENS}.")
        chunks = getattr(pair, f"chunks{number}") if same else None
        sentences |= {f"text{number}": text, f"tokens{number}": tokens, f"chunks{number}": chunks}
    if (text1, text2) == (pair.text1, pair.text2):
        raise Refused("The text is unchanged.")
    with locked(pair):
        _refuse_if_replaced(pair)
        position, pair.position, pair.state = pair.position, None, State.REPLACED
        reopen(pair)
        settle(pair)
        fixed = Pair.objects.create(
            project=pair.project, position=position, key=pair.key, metadata=pair.metadata, replaces=pair, **sentences
        )
    request_suggestions(project=pair.project)
    return fixed


def _refuse_if_replaced(pair: Pair) -> None:
    if pair.state == State.REPLACED:
        raise Conflict(f"The text of {pair} has been corrected since. Open its current version.")
