"""Each person's pace, what they made of the suggestions, and their practice score."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, Q, Sum

from annotate.projects.models import Project
from annotate.review.annotations import submitted_work
from annotate.review.models import Condition, Kind
from ists.metric import Figures, figures

_SUMS = {
    "pairs": Count("pk"),
    **{f"pairs_{each}": Count("pk", filter=Q(condition=each)) for each in Condition.values},
    **{f"time_{each}": Sum("seconds", filter=Q(condition=each), default=0) for each in Condition.values},
    "untouched": Count("pk", filter=Q(as_suggested=True)),
    "links_accepted": Sum("accepted"),
    "links_changed": Sum("changed"),
    "links_added": Sum("added"),
    "links_removed": Sum("removed"),
    "differing": Count("pk", filter=Q(differs_from_gold=True)),
}


@dataclass(frozen=True)
class Pace:
    pairs: int
    seconds: float | None


@dataclass(frozen=True)
class Acceptance:
    """Over the pairs that came with a suggestion."""

    accepted: int
    changed: int
    added: int
    removed: int
    link_share: float | None
    pair_share: float | None


@dataclass(frozen=True)
class Effort:
    submitted: int
    blind: Pace
    model_chunks: Pace
    assisted: Pace
    acceptance: Acceptance
    differs_from_gold: int


@dataclass(frozen=True)
class Practice:
    done: int
    due: int
    f1: Figures | None


@dataclass(frozen=True)
class Person:
    username: str
    member: bool
    effort: Effort
    practice: Practice | None


def people(project: Project) -> tuple[list[Person], Effort]:
    """Every member and everyone else who has submitted work, by name; then the whole team's effort."""
    sums: dict[int, Counter[str]] = defaultdict(Counter)
    for user, *values in submitted_work().filter(project=project).values_list("user").annotate(**_SUMS):
        sums[user].update(dict(zip(_SUMS, values, strict=True)))
    tallies: dict[int, list[Any]] = defaultdict(list)
    practised = project.annotations.filter(kind=Kind.PRACTICE, tally__isnull=False)
    for user, tally in practised.values_list("user", "tally"):
        tallies[user].append(tally)
    due = dict(project.memberships.values_list("user", "practice_pairs"))
    users = User.objects.filter(pk__in={*sums, *tallies, *due}).order_by("username").values_list("pk", "username")
    everyone = [
        Person(username, user in due, _effort(sums[user]), _practice(tallies[user], due.get(user, 0)))
        for user, username in users
    ]
    return everyone, _effort(sum(sums.values(), Counter()))


def _effort(sums: Counter[str]) -> Effort:
    accepted, changed, removed = sums["links_accepted"], sums["links_changed"], sums["links_removed"]
    pairs = {each: sums[f"pairs_{each}"] for each in Condition.values}
    return Effort(
        submitted=sums["pairs"],
        **{each: Pace(count, _ratio(sums[f"time_{each}"], count)) for each, count in pairs.items()},
        acceptance=Acceptance(
            accepted=accepted,
            changed=changed,
            added=sums["links_added"],
            removed=removed,
            link_share=_ratio(accepted, accepted + changed + removed),
            pair_share=_ratio(sums["untouched"], pairs[Condition.ASSISTED]),
        ),
        differs_from_gold=sums["differing"],
    )


def _practice(tallies: list[list[float]], due: int) -> Practice | None:
    if not tallies and not due:
        return None
    return Practice(len(tallies), max(due, len(tallies)), figures(tallies) if tallies else None)


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
