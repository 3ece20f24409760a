"""What a change of scheme means for the work that is stored: whether it still fits, and what now agrees."""

from collections.abc import Iterator
from typing import Any

import orjson
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from annotate.errors import Refused
from annotate.jobs.jobs import enqueue
from annotate.jobs.models import Queue
from annotate.jobs.runs import GiveWay, Run
from annotate.projects.models import Pair, Project, renamed
from annotate.review.annotations import submitted_work
from annotate.review.models import Gold, GoldDraft, Revision
from annotate.review.state import annotations_of, current_gold, locked, reopen, settle
from annotate.review.work import Work
from ists.link_rules import fault
from ists.links import Link
from ists.scheme import Scheme

_PAIRS_A_TURN = 200


def check_work_fits(project: Project, scheme: Scheme) -> None:
    """Refuse a scheme under which some link that a person made, even in an earlier revision, would lose its meaning."""
    old = project.scheme
    for key, link in _kinds_of_link(project):
        before, after = (Link.from_json(renamed([link], each)[0]) for each in (old, scheme))
        if before.type and (cause := fault(after, scheme)) and not fault(before, old):
            if after.type not in scheme.tags:
                raise Refused(
                    f"“{before.type}” is in use, as in pair {key}. Rename it, or merge it into another label."
                )
            raise Refused(f"A link of pair {key} would no longer fit: {cause}.")


def _kinds_of_link(project: Project) -> Iterator[tuple[str, dict[str, Any]]]:
    """One stored link of each label, score, modifiers and sides, with its pair's id in files."""
    tables: list[tuple[QuerySet[Any], str]] = [
        (Gold.objects.filter(pair__project=project), "pair__key"),
        (Revision.objects.filter(annotation__project=project), "annotation__pair__key"),
        (GoldDraft.objects.filter(pair__project=project), "pair__key"),
    ]
    seen = set()
    for rows, key in tables:
        for pair, links in rows.values_list(key, Cast("links", TextField())).iterator():
            for link in orjson.loads(links):
                kind = link["type"], link["score"], bool(link["source"]), bool(link["target"]), *link["modifiers"]
                if kind not in seen:
                    seen.add(kind)
                    yield pair, link


def request_resettling(*, project: Project) -> None:
    """After labels were merged or separated, people may agree who did not, and the other way round."""
    if submitted_work().filter(project=project).exists():
        enqueue(resettle, title="Compare the work under the new labels", queue=Queue.IMPORTS, project=project)


def resettle(run: Run) -> None:
    assert run.job.project_id is not None
    worked = Pair.objects.filter(pk__in=submitted_work().filter(project=run.job.project_id).values("pair"))
    while pairs := list(worked.filter(pk__gt=run.job.arguments.get("after", 0)).order_by("pk")[:_PAIRS_A_TURN]):
        project = Project.objects.get(pk=run.job.project_id)
        for pair in pairs:
            pair.project = project
            _resettle(pair, project.scheme)
        run.job.arguments["after"] = pairs[-1].pk
        run.job.done += len(pairs)
        run.job.total = run.job.total or worked.count()
        run.update(arguments=run.job.arguments, done=run.job.done, total=run.job.total)
        if run.others_waiting():
            raise GiveWay


def _resettle(pair: Pair, scheme: Scheme) -> None:
    with locked(pair):
        annotations, gold = annotations_of(pair), current_gold(pair)
        works = [Work.of(each.latest, scheme) for each in annotations if each.holds_place and each.latest]
        if gold and not all(map(Work.of(gold, scheme).agrees_with, works)):
            reopen(pair)
        settle(pair, annotations)
