"""What adjudicators and managers do to a pair."""

from django.contrib.auth.models import User

from annotate.errors import Conflict, Refused
from annotate.projects.models import Pair, State
from annotate.review import checking
from annotate.review.checking import Work
from annotate.review.models import Annotation, Gold, Kind, Origin, Status
from annotate.review.saving import comment
from annotate.review.settling import WITHDRAWN, any_assisted, current_gold, locked, reopen, settle
from annotate.suggestions.services import request_suggestions
from ists.pairs import MAX_TOKENS
from ists.tokens import tokenise


def version(pair: Pair) -> str:
    """Names the work on a pair as it stands. It changes with every save and every new gold."""
    revisions = pair.annotations.exclude(kind=Kind.PRACTICE).values_list("latest_id", flat=True)
    golds = pair.golds.values_list("pk", flat=True)
    return f"{max(filter(None, revisions), default=0)}.{max(golds, default=0)}"


def adjudicate(*, pair: Pair, user: User, base: str, work: Work) -> Gold:
    """Store gold apart from the annotations. `base` is the `version` of the pair that the user saw."""
    with locked(pair):
        if pair.state in WITHDRAWN:
            raise Refused(f"{pair} has been {pair.state}.")
        if base != version(pair):
            raise Conflict(f"The work on {pair} has changed since you opened it. Look at it again.")
        old = current_gold(pair)
        checking.check(pair, work, inherited=old.ists_links() if old else ())
        # Only a manager gets here with a pair still open. What its annotators send later is kept, as extra.
        pair.annotations.filter(kind=Kind.PLANNED, status=Status.DRAFT).update(kind=Kind.EXTRA, lease_until=None)
        annotations = list(pair.annotations.filter(latest__isnull=False))
        reopen(pair)
        gold = Gold.objects.create(
            pair=pair,
            origin=Origin.ADJUDICATED,
            adjudicator=user,
            assisted=any_assisted(annotations),
            derived_chunks=old is not None and old.derived_chunks,
            **work.completed(pair).fields(),
        )
        settle(pair)
    return gold


def send_back(*, annotation: Annotation, author: User, text: str) -> None:
    """Put submitted work at the head of its author's queue, with a comment. The pair is open again."""
    if not (annotation.user.is_superuser or annotation.project.memberships.filter(user=annotation.user).exists()):
        raise Refused(f"{annotation.user} has left the project. Correct the pair yourself.")
    with locked(annotation.pair):
        if annotation.pair.state in WITHDRAWN:
            raise Refused(f"{annotation.pair} has been {annotation.pair.state}.")
        submitted = Annotation.objects.filter(pk=annotation.pk, kind=Kind.PLANNED, status=Status.SUBMITTED)
        if not submitted.update(status=Status.DRAFT):
            raise Conflict("Only a submitted annotation that counts towards gold can be sent back.")
        comment(annotation=annotation, author=author, text=text)
        reopen(annotation.pair)
        settle(annotation.pair)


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
