"""What an export holds: gold, or one person's submitted work. Never a draft or a suggestion."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet
from django.template.defaultfilters import pluralize

from annotate.errors import Refused
from annotate.projects.models import Pair, Project, State
from annotate.projects.services import count_states
from annotate.quality.filters import filter_pairs
from annotate.review.gold import gold_of
from annotate.review.models import Annotation, Gold, Kind, Status

_REASONS = {
    "open": "not finished",
    "disputed": "in dispute",
    "excluded": "excluded",
    "unsubmitted": "not submitted by this person",
    "filtered": "outside the filters",
}


@dataclass(frozen=True)
class Summary:
    exported: int
    #: How many pairs were left out, by reason.
    reasons: dict[str, int]

    @property
    def left_out(self) -> int:
        return sum(self.reasons.values())

    def __str__(self) -> str:
        why = ", ".join(f"{count:,} {_REASONS[reason]}" for reason, count in self.reasons.items())
        return (
            f"{self.exported:,} pair{pluralize(self.exported)}; {self.left_out:,} left out{f' ({why})' if why else ''}"
        )


@dataclass(frozen=True, kw_only=True)
class Selection:
    """`visible` holds the pairs that the user may inspect, and `filters` are those of the pair browser."""

    project: Project
    visible: QuerySet[Pair]
    filters: Mapping[str, Any] = field(default_factory=dict)
    annotator: str = ""

    def gold(self) -> QuerySet[Gold]:
        return gold_of(self.project).filter(pair__in=filter_pairs(self.visible, **self.filters))

    def annotations(self) -> QuerySet[Annotation]:
        return self._by_annotator().filter(pair__in=filter_pairs(self.visible, **self.filters))

    def summary(self, exported: int | None = None) -> Summary:
        """`exported` is how many pairs were written, if they have been."""
        if exported is None:
            exported = self.annotations().count() if self.annotator else self.gold().count()
        reasons = count_states(self.project)
        eligible = reasons.pop(State.GOLD)
        if self.annotator:
            eligible, excluded = self._by_annotator().count(), reasons[State.EXCLUDED]
            reasons = {"excluded": excluded, "unsubmitted": self.project.size - excluded - eligible}
        reasons["filtered"] = eligible - exported
        return Summary(exported, {reason: count for reason, count in reasons.items() if count > 0})

    def _by_annotator(self) -> QuerySet[Annotation]:
        user = annotators_of(self.project).filter(username=self.annotator).first()
        if user is None:
            raise Refused(f"No one called “{self.annotator}” has submitted work in {self.project}.")
        mine = submitted_work().filter(project=self.project, user=user, pair__position__isnull=False)
        return mine.exclude(pair__state=State.EXCLUDED).order_by("pair__position")


def submitted_work() -> QuerySet[Annotation]:
    return Annotation.objects.filter(status=Status.SUBMITTED).exclude(kind=Kind.PRACTICE)


def annotators_of(project: Project) -> QuerySet[User]:
    """Everyone who has submitted work, those who have left included."""
    work = submitted_work().filter(project=project, user=OuterRef("pk"))
    return User.objects.filter(Exists(work)).order_by("username")
