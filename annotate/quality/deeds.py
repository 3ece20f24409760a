"""What can be done to many pairs, one pair at a time: another opinion, exclusion, and accepting the majority."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from annotate.projects.models import Pair, Project, State
from annotate.quality.models import Action
from annotate.review import gold
from annotate.review.lanes import touching
from annotate.review.majority import FEWEST_VOTERS, majority
from annotate.review.models import Annotation
from annotate.review.pairs import set_planned
from annotate.review.state import UNDECIDED, current_gold, settle
from annotate.suggestions.suggestions import request_suggestions

#: A pair's id, and then whatever its deed needs to undo its change.
Before = list[Any]
MOST_OPINIONS = 10


@dataclass(frozen=True)
class Forecast:
    #: The most pairs that it changes.
    pairs: int
    sentences: list[str]


class Deed(ABC):
    """One kind of bulk action. Its fields are its terms, and are stored as JSON."""

    title: ClassVar[str]
    #: What it did, and what undoing it leaves, after a number of pairs.
    done: ClassVar[str]
    kept: ClassVar[str]
    #: Up to this many pairs are changed within the request, and so many in each transaction of a job.
    at_once: ClassVar[int] = 25
    step: ClassVar[int] = 25

    @abstractmethod
    def among(self, project: Project, pairs: QuerySet[Pair]) -> QuerySet[Pair]:
        """Those of `pairs` that it applies to."""

    @abstractmethod
    def forecast(self, project: Project, pairs: QuerySet[Pair]) -> Forecast:
        """What it would do to `pairs`. It changes nothing."""

    def foreseen(self, project: Project, pairs: QuerySet[Pair], ids: Sequence[int]) -> int:
        """The number that its forecast would give now, where `among` has given `ids`."""
        return len(ids)

    @abstractmethod
    def apply(self, action: Action, ids: Sequence[int]) -> list[Before]:
        """Called in a transaction. The pairs may have changed, or gone, since they were chosen."""

    @abstractmethod
    def revert(self, action: Action, before: Sequence[Before]) -> int:
        """Returns on how many pairs it undid its change. Later work and later decisions stand."""


def counted(number: int, noun: str = "pair") -> str:
    return f"{number:,} {noun}{pluralize(number)}"


def left_out(number: int, why: str) -> list[str]:
    return [f"{counted(number)} {pluralize(number, 'is,are')} left out: {why}."] if number else []


def names_of(users: Collection[int], last_word: str = "and") -> str:
    names = User.objects.filter(pk__in=users).order_by("username").values_list("username", flat=True)
    return str(get_text_list(list(names), last_word))


def _each_locked(action: Action, ids: Collection[int]) -> Iterator[Pair]:
    for pair in Pair.objects.select_for_update().filter(pk__in=ids, position__isnull=False).order_by("pk"):
        pair.project = action.project
        yield pair


@dataclass(frozen=True)
class Opinion(Deed):
    #: One of these gives it. Without them, anyone who has not had the pair.
    people: list[int] = field(default_factory=list)

    title = "Ask for another opinion"
    done = "Asked for another opinion on {}"
    kept = "someone has taken the new place, or the number of people has changed"

    def among(self, project: Project, pairs: QuerySet[Pair]) -> QuerySet[Pair]:
        finished = pairs.filter(state__in=(State.GOLD, State.DISPUTED), reviewed=None)
        finished = finished.filter(planned__range=(1, MOST_OPINIONS - 1))
        if not self.people:
            return finished
        had = touching().filter(pair=OuterRef(OuterRef("pk")), user=OuterRef("pk"))
        return finished.filter(Exists(User.objects.filter(~Exists(had), pk__in=self.people)))

    def forecast(self, project: Project, pairs: QuerySet[Pair]) -> Forecast:
        states = list(self.among(project, pairs).values_list("state", flat=True))
        who = names_of(self.people, "or") or "one more person"
        sentences = [f"{counted(len(states))} will go to {who}, who will not see the others' work."]
        if settled := states.count(State.GOLD):
            sentences.append(f"{settled:,} of them will not be gold again until that opinion is in, and agrees.")
        why = "still open, excluded, or settled by a person" + (", or already had by those people" * bool(self.people))
        return Forecast(len(states), sentences + left_out(pairs.count() - len(states), why))

    def apply(self, action: Action, ids: Sequence[int]) -> list[Before]:
        before = []
        for pair in _each_locked(action, ids):
            settled = current_gold(pair)
            if pair.state == State.DISPUTED or (pair.state == State.GOLD and settled and settled.origin in UNDECIDED):
                before.append([pair.pk, pair.planned, pair.lane, pair.reserved])
                set_planned(pair=pair, planned=pair.planned + 1, people=self.people)
        return before

    def revert(self, action: Action, before: Sequence[Before]) -> int:
        earlier, count = {pk: rest for pk, *rest in before}, 0
        lanes = set(action.project.assignments.values_list("pk", flat=True))
        for pair in _each_locked(action, earlier):
            planned, lane, reserved = earlier[pair.pk]
            if pair.planned == planned + 1 and sum(each.holds_place for each in pair.annotations.all()) <= planned:
                pair.planned, pair.lane, pair.reserved = planned, lane if lane in lanes else pair.lane, reserved
                settle(pair)
                count += 1
        return count


@dataclass(frozen=True)
class Exclude(Deed):
    title = "Exclude"
    done = "Excluded {}"
    kept = "someone has included the pair or fixed its text"

    def among(self, project: Project, pairs: QuerySet[Pair]) -> QuerySet[Pair]:
        return pairs.exclude(state=State.EXCLUDED)

    def forecast(self, project: Project, pairs: QuerySet[Pair]) -> Forecast:
        states = list(pairs.values_list("state", flat=True))
        already = states.count(State.EXCLUDED)
        count = len(states) - already
        sentences = [f"{counted(count)} will no longer be served, exported or trained on. All work is kept."]
        if settled := states.count(State.GOLD):
            sentences.append(f"{settled:,} of them {pluralize(settled, 'is,are')} gold.")
        return Forecast(count, sentences + left_out(already, "excluded already"))

    def apply(self, action: Action, ids: Sequence[int]) -> list[Before]:
        return [[pk] for pk in _set_excluded(action, ids, True)]

    def revert(self, action: Action, before: Sequence[Before]) -> int:
        included = _set_excluded(action, [pk for (pk,) in before], False)
        request_suggestions(project=action.project)
        return len(included)


def _set_excluded(action: Action, ids: Collection[int], excluded: bool) -> list[int]:
    changed = [pair for pair in _each_locked(action, ids) if pair.excluded != excluded]
    for pair in changed:
        pair.excluded = excluded
        settle(pair)
    return [pair.pk for pair in changed]


#: A forecast counts the votes on so many pairs.
_COUNTED_AHEAD = 100


@dataclass(frozen=True)
class Majority(Deed):
    title = "Accept the majority"
    done = "Accepted the majority on {}"
    kept = "the gold has changed since"

    def among(self, project: Project, pairs: QuerySet[Pair]) -> QuerySet[Pair]:
        return pairs.filter(state=State.DISPUTED, planned__gte=FEWEST_VOTERS)

    def forecast(self, project: Project, pairs: QuerySet[Pair]) -> Forecast:
        disputed = self.among(project, pairs).order_by("position")
        work = Prefetch("annotations", Annotation.objects.select_related("latest"))
        sample, clear, count = list(disputed.prefetch_related(work)[:_COUNTED_AHEAD]), 0, disputed.count()
        for pair in sample:
            pair.project = project
            clear += majority(pair, pair.annotations.all()) is not None
        outcome = "will become gold, made of the links and chunks that more than half of the people gave"
        if count > len(sample):
            sentences = [
                f"Up to {counted(count)} {outcome}. Of the first {len(sample)}, {clear} have a majority on every word. "
                "Those that have none stay disputed."
            ]
        else:
            sentences = [f"{counted(clear)} {outcome}.", *left_out(count - clear, "some word has no majority")]
        sentences += left_out(pairs.count() - count, "not disputed among three or more people")
        return Forecast(count if count > len(sample) else clear, [*sentences, "Its provenance will say “majority”."])

    def foreseen(self, project: Project, pairs: QuerySet[Pair], ids: Sequence[int]) -> int:
        return self.forecast(project, pairs).pairs

    def apply(self, action: Action, ids: Sequence[int]) -> list[Before]:
        settled = (gold.accept_majority(pair=pair, user=action.user) for pair in _each_locked(action, ids))
        return [[each.pair_id, each.pk] for each in settled if each]

    def revert(self, action: Action, before: Sequence[Before]) -> int:
        golds = {row[0]: row[1] for row in before}
        return sum(gold.withdraw_gold(pair=pair, gold=golds[pair.pk]) for pair in _each_locked(action, golds))
