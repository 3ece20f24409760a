"""Which threads a person finds in their inbox, and why each is there."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import reduce
from operator import or_

from django.contrib.auth.models import User
from django.db.models import BooleanField, Exists, ExpressionWrapper, OuterRef, Prefetch, Q, QuerySet, TextChoices

from annotate.projects.access import projects_of
from annotate.projects.models import Pair, State
from annotate.review.access import readable_threads
from annotate.review.models import Comment, Kind, Revision, Status, Thread
from annotate.review.sightings import note_listing
from annotate.review.state import WITHDRAWN


class Box(TextChoices):
    WAITING = "waiting", "For you"
    OPEN = "open", "Open"
    RESOLVED = "resolved", "Resolved"
    SKIPPED = "skipped", "Skipped by you"


class Matter(TextChoices):
    QUESTION = "question", "Question"
    FLAG = "flag", "Flag"
    SKIP = "skip", "Skipped"
    REPLY = "reply", "Reply"
    SENT_BACK = "sent_back", "Sent back"


_UNRESOLVED = Q(resolved_by=None)
_LIVE = ~Q(annotation__pair__state__in=WITHDRAWN)
_DISCUSSED = Q(Exists(Comment.objects.filter(annotation=OuterRef("annotation"))))
_RESUBMITTED = Revision.objects.filter(
    annotation=OuterRef("annotation"), submitted=True, created__gt=OuterRef("returned")
)
#: When each matter stands. They follow from the work, so that a save need not touch its thread.
_STANDS = {
    Matter.QUESTION: Q(asked=True),
    Matter.FLAG: Q(annotation__flagged=True),
    Matter.SKIP: Q(annotation__status=Status.SKIPPED),
    Matter.REPLY: Q(unread=True),
    Matter.SENT_BACK: Q(returned__isnull=False, annotation__status=Status.DRAFT) & ~Exists(_RESUBMITTED) & _LIVE,
}
#: A skip without a word needs no one once another person has done the pair.
_TELLING_SKIP = _STANDS[Matter.SKIP] & (Q(annotation__pair__state=State.OPEN) | _DISCUSSED)
_FOR_REVIEWERS = _UNRESOLVED & (_STANDS[Matter.QUESTION] | (_LIVE & (_STANDS[Matter.FLAG] | _TELLING_SKIP)))
_FOR_ANNOTATOR = _STANDS[Matter.REPLY] | _STANDS[Matter.SENT_BACK]


@dataclass(frozen=True)
class Item:
    annotation: int
    project: int
    project_name: str
    pair: int
    key: str
    text1: str
    text2: str
    state: str
    user: str
    own: bool
    practice: bool
    #: It was skipped by this person, and its pair has not been withdrawn.
    can_take_up: bool
    #: The pair still needs someone.
    vacant: bool
    #: A comment by anyone else would keep what the annotator submits next out of agreement.
    unfinished: bool
    matters: list[Matter]
    resolved_by: str | None
    updated: datetime
    comments: list[Comment]


class Inbox:
    """Of all the person's projects that are not archived, or of one of them."""

    def __init__(self, user: User, project: int | None = None) -> None:
        self.user = user
        self.projects = {each.pk: each for each in projects_of(user).filter(archived=False).only("name")}
        chosen = [each for each in self.projects.values() if project in (None, each.pk)]
        self._readable = readable_threads(user, chosen)

    def threads(self, box: str = Box.WAITING) -> QuerySet[Thread]:
        """The newest first."""
        own = Q(annotation__user=self.user)
        wanted = {
            Box.WAITING: (own & _FOR_ANNOTATOR) | (~own & _FOR_REVIEWERS),
            Box.OPEN: _UNRESOLVED & (_DISCUSSED | reduce(or_, _STANDS.values())),
            Box.RESOLVED: ~_UNRESOLVED,
            Box.SKIPPED: own & _STANDS[Matter.SKIP] & _LIVE,
        }[Box(box)]
        return self._readable.filter(wanted).only("pk").order_by("-updated", "-pk")

    def count(self) -> int:
        return self.threads().count()

    def items(self, threads: Sequence[Thread]) -> list[Item]:
        """Other people's comments tell of their work, so reading them counts as seeing it."""
        stands = {f"is_{matter}": ExpressionWrapper(holds, BooleanField()) for matter, holds in _STANDS.items()}
        comments = Prefetch("annotation__comments", Comment.objects.select_related("author"))
        rows = Thread.objects.select_related("annotation__pair", "annotation__user", "resolved_by").annotate(**stands)
        found = rows.prefetch_related(comments).in_bulk([thread.pk for thread in threads])
        items = [self._item(found[thread.pk]) for thread in threads if thread.pk in found]
        told = [item.pair for item in items if item.comments and not item.own]
        note_listing(user=self.user, pairs=Pair.objects.filter(pk__in=told))
        return items

    def _item(self, thread: Thread) -> Item:
        annotation, pair = thread.annotation, thread.annotation.pair
        own, practice = annotation.user_id == self.user.pk, annotation.kind == Kind.PRACTICE
        # Whether a reply has been read is its reader's own business.
        matters = [each for each in Matter if getattr(thread, f"is_{each}") and (own or each != Matter.REPLY)]
        return Item(
            annotation=annotation.pk,
            project=thread.project_id,
            project_name=self.projects[thread.project_id].name,
            pair=pair.pk,
            key=pair.key,
            text1=pair.text1,
            text2=pair.text2,
            state=pair.state,
            user=annotation.user.username,
            own=own,
            practice=practice,
            can_take_up=own and annotation.status == Status.SKIPPED and pair.state not in WITHDRAWN,
            vacant=pair.vacant,
            unfinished=not practice and annotation.independent_id is None,
            matters=matters,
            resolved_by=thread.resolved_by.username if thread.resolved_by else None,
            updated=thread.updated,
            comments=list(annotation.comments.all()),
        )
