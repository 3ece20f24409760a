"""The audit: gold links that a confident model, or other pairs, disagree with."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.contrib.auth.models import User

from annotate.errors import Refused
from annotate.graph.store import graph_for
from annotate.jobs.jobs import enqueue
from annotate.jobs.models import Job, Queue
from annotate.jobs.runs import Run
from annotate.learning import findings
from annotate.learning.models import Doubt, Finding
from annotate.learning.predictions import predict
from annotate.learning.readings import described, label_of, links_at, sides_of, texts_of
from annotate.projects.models import Project
from annotate.review.gold import gold_of
from annotate.review.models import Gold
from annotate.suggestions.live import fetched, live_model
from ists.links import Link
from ists.scheme import Scheme
from ists.suggestions import SuggestedLink


def request_audit(*, project: Project, user: User | None = None) -> Job:
    if not gold_of(project).exists():
        raise Refused(f"{project} has no gold to audit yet.")
    return enqueue(audit, title="Audit the gold", queue=Queue.TRAINING, project=project, user=user, key=_key(project))


def latest_audit(project: Project) -> Job | None:
    return project.jobs.filter(key=_key(project)).first()


def audit(run: Run) -> None:
    project = run.project
    live, scheme = live_model(project), project.scheme
    golds = list(gold_of(project))
    found = list(inconsistencies(golds, scheme))
    # The model gets the gold's own chunks, so that what it disagrees with is a link and not a boundary.
    pairs = [gold.applied_to(gold.pair, scheme).without_links() for gold in golds]
    predicted = predict(run, fetched(live, run), pairs, graph_for(project), stage=f"Asking “{live.name}”")
    for gold, links in zip(golds, predicted, strict=True):
        found.extend(disagreements(gold, links, scheme))
    findings.match_with_earlier(project, found)
    with run.committing():
        findings.replace(project, found)
        run.update(message=f"Checked {len(golds):,} gold pairs with the model “{live.name}”.")
        run.finish()


def _key(project: Project) -> str:
    return f"audit:{project.pk}"


CONFIDENT = 0.8


def disagreements(gold: Gold, suggested: Iterable[SuggestedLink], scheme: Scheme) -> Iterator[Finding]:
    """Modifiers make no difference here, and nor does the punctuation in a link that has words."""
    for one in suggested:
        if one.confidence < CONFIDENT or (scheme.chunked and not all(sides_of(gold, one.link, scheme))):
            continue
        same = links_at(gold, one.link, scheme)
        if not any(not one.link.type or (link.type, link.score) == (one.link.type, one.link.score) for link in same):
            yield _finding(gold, one.link, Doubt.MODEL, described(gold, one.link, scheme), one.link, one.confidence)


class _Use(NamedTuple):
    gold: Gold
    link: Link
    swapped: bool


def inconsistencies(golds: Iterable[Gold], scheme: Scheme) -> Iterator[Finding]:
    """Links whose two chunks, in either order and any case, have another label in most pairs or the earliest."""
    uses: dict[tuple[str, ...], dict[str, list[_Use]]] = defaultdict(lambda: defaultdict(list))
    for gold in golds:
        for link in gold.ists_links(scheme):
            if link.counts_in(scheme):
                first, second = (text.casefold() for text in texts_of(gold, link))
                label, mirrored = label_of(link), label_of(link.swapped(scheme))
                swapped = scheme.chunked and link.aligned and (second, mirrored) < (first, label)
                texts = (second, first) if swapped else (first, second)
                uses[texts][mirrored if swapped else label].append(_Use(gold, link, swapped))
    for by_label in uses.values():
        usual, *unusual = sorted(by_label.values(), key=len, reverse=True)
        share = len(usual) / sum(map(len, by_label.values()))
        for use in (use for group in unusual for use in group):
            if other := next((other for other in usual if other.gold != use.gold), None):
                theirs = other.link if other.swapped == use.swapped else other.link.swapped(scheme)
                finding = _finding(use.gold, use.link, Doubt.ELSEWHERE, label_of(use.link), theirs, share)
                finding.other_gold = finding.other_checked = other.gold
                yield finding


def _finding(gold: Gold, link: Link, kind: Doubt, gold_label: str, other: Link, strength: float) -> Finding:
    text1, text2 = texts_of(gold, link)
    return Finding(
        project_id=gold.pair.project_id,
        gold=gold,
        checked=gold,
        kind=kind,
        source=sorted(link.source),
        target=sorted(link.target),
        place=hashlib.blake2b(repr((sorted(link.source), sorted(link.target))).encode(), digest_size=16).hexdigest(),
        text1=text1,
        text2=text2,
        gold_label=gold_label,
        other_label=label_of(other),
        strength=strength,
    )
