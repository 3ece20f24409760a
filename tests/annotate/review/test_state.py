"""After any run of actions, all that is derived equals its value worked out afresh, here and by other means."""

import random
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from itertools import combinations

import pytest
from django.utils import timezone

from annotate.errors import Refused
from annotate.projects.models import Pair, joined, parted
from annotate.review import annotations, gold, pairs, payloads, stuck, threads
from annotate.review.models import Annotation
from annotate.review.queue import next_annotation, show
from annotate.review.work import Work
from ists.metric import Tally, tally
from ists.scheme_files import SEMEVAL
from tests.annotate.team import CHUNKS, DOG, PARK, RUNS, add_pairs, configure

#: Each with what it makes of the suggestion: links accepted, changed, added and removed, and as_suggested.
WORKS = [
    ({**CHUNKS, "links": [DOG, RUNS]}, (2, 0, 0, 0, True)),
    ({**CHUNKS, "links": [DOG, PARK]}, (1, 0, 1, 1, False)),
    ({**CHUNKS, "links": [DOG, RUNS], "chunks1": [0, 1, 2, 3]}, (1, 1, 0, 0, False)),
]


def which(alignment):
    """Its place in WORKS."""
    types = [each["type"] for each in alignment.links]
    return 2 if len(alignment.chunks1) == 4 else 1 if "SPE1" in types else 0


class Team:
    def __init__(self, project, people, manager, seed):
        self.project, self.people, self.manager, self.rng = project, people, manager, random.Random(seed)
        self.done = Counter()

    def step(self):
        actions = {
            "claim": 5,
            "save": 12,
            "skip": 2,
            "flag": 1,
            "expire": 1,
            "look": 1,
            "send_back": 3,
            "adjudicate": 2,
        }
        actions |= {"keep": 1, "restore": 1, "drop": 1, "exclude": 1, "fix": 0.5, "plan": 1, "free": 1, "show": 1}
        [name] = self.rng.choices(list(actions), list(actions.values()))
        annotation = self.rng.choice(list(Annotation.objects.order_by("pk")) or [None])
        pair = self.rng.choice(list(self.project.pairs.order_by("position")))
        decided = self.decided()
        with suppress(Refused):
            getattr(self, name if annotation else "claim")(annotation, pair)
            self.done[name] += 1
        if name not in ("adjudicate", "restore", "drop", "fix", "send_back"):
            assert self.decided() == decided, name

    def decided(self):
        return set(Pair.objects.filter(golds__current=True, golds__origin="adjudicated").values_list("golds"))

    def work(self):
        return Work.from_json(self.rng.choices(WORKS, [3, 1, 1])[0][0], SEMEVAL)

    def claim(self, annotation, pair):
        next_annotation(
            project=self.project, user=self.rng.choice(self.people), unsuggested=True, ahead=self.rng.random() < 0.5
        )

    def save(self, annotation, pair):
        submit = self.rng.random() < 0.8
        annotations.save(annotation=annotation, base=annotation.revision_number, work=self.work(), submit=submit)

    def show(self, annotation, pair):
        show(annotation)

    def skip(self, annotation, pair):
        annotations.skip(annotation=annotation)

    def flag(self, annotation, pair):
        threads.flag(annotation=annotation, flagged=not annotation.flagged)

    def expire(self, annotation, pair):
        Annotation.objects.exclude(lease_until=None).update(lease_until=timezone.now() - timedelta(1))

    def look(self, annotation, pair):
        payloads.inspection(pair, self.manager)

    def send_back(self, annotation, pair):
        gold.send_back(annotation=annotation, author=self.manager, text="Again.", drop_gold=self.rng.random() < 0.3)

    def adjudicate(self, annotation, pair):
        gold.adjudicate(pair=pair, user=self.manager, base=gold.version(pair), work=self.work())

    def keep(self, annotation, pair):
        gold.keep_gold(pair=pair, base=gold.version(pair))

    def restore(self, annotation, pair):
        earlier = self.rng.choice([*pair.golds.order_by("pk").values_list("pk", flat=True)] or [0])
        gold.restore_gold(pair=pair, user=self.manager, base=gold.version(pair), gold=earlier)

    def drop(self, annotation, pair):
        gold.drop_gold(pair=pair, base=gold.version(pair))

    def exclude(self, annotation, pair):
        pairs.set_excluded(pair=pair, excluded=not pair.excluded)

    def fix(self, annotation, pair):
        pairs.fix_text(pair=pair, text1=f"A dog runs in park {pair.pk}0", text2=pair.text2)

    def plan(self, annotation, pair):
        pairs.set_planned(pair=pair, planned=self.rng.randint(1, 3))

    def free(self, annotation, pair):
        stuck.free(project=self.project, remedy=self.rng.choice(["offer", "settle"]))


def check_pair(pair):
    everyone = list(pair.annotations.all())
    placed = [each for each in everyone if each.kind == "planned" and each.status in ("draft", "submitted")]
    handed_in = [each.latest for each in everyone if each.status == "submitted"]
    assert len(placed) <= max(pair.planned, 1)
    all_in = len(placed) == max(pair.planned, 1) and {each.status for each in placed} == {"submitted"}
    agreed = all_in and len({which(each.latest) for each in placed}) == 1
    current = next((each for each in pair.golds.all() if each.current), None)
    decided = current is not None and current.origin == "adjudicated"
    withdrawn = "replaced" if pair.position is None else "excluded" if pair.excluded else None
    state = withdrawn or ("gold" if decided or agreed else "disputed" if all_in else "open")
    settled = current if state == "gold" else None
    assert (pair.state, pair.vacant) == (state, state == "open" and len(placed) < max(pair.planned, 1))
    if not withdrawn and not decided:
        assert (current and which(current)) == (which(placed[0].latest) if agreed else None)
    assert pair.ahead == (state == "open" and {each.unseen for each in everyone} == {True})
    assert pair.flagged == any(each.flagged for each in everyone)
    assert (pair.reviewed is not None) == decided
    differing = [each for each in handed_in if settled and which(each) != which(settled)]
    assert pair.revised == (decided and any(each.pk > pair.reviewed for each in differing))
    known = [settled] if settled else handed_in
    assert parted(pair.link_types) == sorted({link["type"] for each in known for link in each.links})
    for each in everyone:
        measured = each.status == "submitted" and each.suggestion
        taken = each.accepted, each.changed, each.added, each.removed, each.as_suggested
        assert taken == (WORKS[which(each.latest)][1] if measured else (0, 0, 0, 0, False))
        assert each.differs_from_gold == (each.latest in differing)
    check_comparisons(pair, sorted((each for each in everyone if each.independent), key=lambda each: each.user_id))


def check_comparisons(pair, judged):
    expected = {}
    for one, other in combinations(judged, 2):
        first, second = one.independent.applied_to(pair, SEMEVAL), other.independent.applied_to(pair, SEMEVAL)
        chunks = 6 + len(first.chunks1) + len(second.chunks1)
        shared = chunks if first.chunks1 == second.chunks1 else 10
        expected[one.user_id, other.user_id] = pytest.approx((chunks, shared, *tally(first, second.links)))
    stored = pair.comparisons.values_list("first", "second", "chunks", "chunks_shared", *Tally._fields)
    assert {row[:2]: row[2:] for row in stored} == expected
    made = Counter(link["type"] for each in judged for link in each.independent.links if link["type"] != "NOALI")
    shared_links = sorted(joined([name] * count) for name, count in made.items() if count > 1)
    assert sorted(each.types for each in pair.shared_links.all()) == shared_links


@pytest.mark.parametrize("seed", range(6))
def test_derived_fields_and_stored_sums_follow_from_the_work(project, annotator, teammate, manager, seed):
    random.seed(seed)  # The queue draws overlap and blind pairs.
    configure(project, overlap_percent=70, overlap_people=2 + seed % 2, blind_percent=30)
    add_pairs(project, 3)
    team = Team(project, [annotator.user, teammate.user, manager.user], manager.user, seed)
    for _ in range(120):
        team.step()
        related = (
            "annotations__latest",
            "annotations__independent",
            "annotations__suggestion",
            "golds",
            "shared_links",
        )
        for pair in Pair.objects.prefetch_related(*related):
            check_pair(pair)
    assert team.done["save"] > 10
    assert len(team.done) > 10
