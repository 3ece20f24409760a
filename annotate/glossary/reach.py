"""How many pairs each own edge touches: those with one of its terms in each sentence, also by way of a second edge."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from itertools import product

from django.db.models import Count, Max

from annotate.errors import Conflict
from annotate.glossary.models import Reach
from annotate.graph.store import graph_for
from annotate.jobs.jobs import enqueue
from annotate.jobs.models import Queue
from annotate.jobs.runs import Run
from annotate.projects.models import Pair, Project
from knowledge.terms import outermost

#: Up to this many pairs, counting takes less than half a second, so a request does it.
QUICK_PAIRS = 1000


def reach(project: Project) -> dict[int, int] | None:
    """By the edge's id. None while a worker is counting."""
    if not project.edges.filter(muted=False).exists():
        return {}
    stored = Reach.objects.filter(project=project, stamp=_stamp(project)).first()
    if stored is None and project.size > QUICK_PAIRS:
        with suppress(Conflict):
            title, key = "Count the pairs that the glossary touches", f"reach:{project.pk}"
            enqueue(run_count, title=title, queue=Queue.IMPORTS, project=project, key=key, interactive=True)
        return None
    return {int(edge): pairs for edge, pairs in (stored or _count(project)).pairs.items()}


def run_count(run: Run) -> None:
    _count(run.project, lambda done: run.progress(done, run.project.last_position + 1))


def _stamp(project: Project) -> str:
    edges = project.edges.aggregate(Count("pk"), Max("pk"), Max("created"))
    fixed = Pair.objects.filter(project=project, position=None).count()
    return " ".join(map(str, [project.size, project.batches.count(), fixed, *edges.values()]))


def _count(project: Project, tick: Callable[[int], None] = lambda done: None) -> Reach:
    stamp, glossary = _stamp(project), graph_for(project).glossary
    touched: Counter[tuple[str, str, str]] = Counter()
    for first in range(1, project.last_position + 1, QUICK_PAIRS):
        tick(first)
        batch = Pair.objects.filter(
            project=project, position__range=(first, min(first + QUICK_PAIRS - 1, project.last_position))
        )
        for tokens1, tokens2 in batch.values_list("tokens1", "tokens2"):
            if terms1 := {each.term for each in outermost(glossary.terms.find(tokens1))}:
                terms2 = {each.term for each in outermost(glossary.terms.find(tokens2))}
                routes = (glossary.route(*terms) for terms in product(terms1 - terms2, terms2 - terms1))
                touched.update({edge.claim for route in routes if route for edge in route.edges})
    own = project.edges.filter(muted=False).values_list("pk", "start", "relation", "end")
    pairs = {str(pk): count for pk, start, relation, end in own if (count := touched[start, relation, end])}
    return Reach.objects.update_or_create(project=project, defaults={"stamp": stamp, "pairs": pairs})[0]
