"""Gives a simulated project systems to compare. Set Django up before importing this."""

import random
from itertools import islice

from annotate.jobs.runs import run_now
from annotate.projects.models import Project, State
from annotate.suggestions.models import Suggestion
from annotate.systems.scoring import request_scoring
from benchmarks.sentences import mistaken
from ists.suggestions import without_advice

SYSTEMS = 4


def seed_systems(project: Project, count: int = SYSTEMS) -> None:
    """Imported predictions for the gold pairs, each system with more slips and more gaps, scored by the real job."""
    rng, keys = random.Random(0), []
    for number in range(1, count + 1):
        system = project.systems.create(name=f"System {number}")
        keys.append(f"imported-{system.pk}")
        originals = Suggestion.objects.filter(pair__project=project, pair__state=State.GOLD, system=None)
        ids = iter(list(originals.values_list("pk", flat=True)))
        while some := list(islice(ids, 2000)):
            rows = [row for row in Suggestion.objects.filter(pk__in=some) if rng.random() > number / 100]
            for row in rows:
                links = row.ists_links(project.scheme)
                slipped = (mistaken(link, rng) if rng.random() < number / 20 else link for link in links)
                row.pk, row.system, row.model, row.links = None, system, system.name, [*map(without_advice, slipped)]
            Suggestion.objects.bulk_create(rows)
    run_now(request_scoring(project=project, keys=keys))
