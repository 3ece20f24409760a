"""The audit: gold links that a confident model, or other pairs, disagree with."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from django.contrib.auth.models import User

from annotate.errors import Refused
from annotate.graph.store import graph_for
from annotate.jobs.jobs import enqueue
from annotate.jobs.models import Job, Queue
from annotate.jobs.runs import Run
from annotate.learning.models import Doubt, Finding
from annotate.learning.predictions import predict
from annotate.projects.models import Project
from annotate.review.gold import gold_of
from annotate.review.models import Gold
from annotate.suggestions.live import fetched, live_model
from ists.links import Link
from ists.metric import PUNCTUATION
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
    findings = list(inconsistencies(golds, scheme))
    # The model gets the gold's own chunks, so that what it disagrees with is a link and not a boundary.
    pairs = [gold.applied_to(gold.pair, scheme).without_links() for gold in golds]
    predicted = predict(run, fetched(live, run), pairs, graph_for(project), stage=f"Asking “{live.name}”")
    for gold, links in zip(golds, predicted, strict=True):
        findings.extend(disagreements(gold, links, scheme))
    with run.committing():
        # Findings on replaced gold stay: they tell the gate which gold was changed after a model's hint.
        project.findings.filter(gold__current=True, dismissed=False).delete()
        Finding.objects.bulk_create(findings, ignore_conflicts=True)
        run.update(message=f"Checked {len(golds):,} gold pairs with the model “{live.name}”.")
        run.finish()


def dismiss(*, finding: Finding) -> None:
    """The gold is right. Later audits do not bring the finding back."""
    Finding.objects.filter(pk=finding.pk).update(dismissed=True)


def _key(project: Project) -> str:
    return f"audit:{project.pk}"


CONFIDENT = 0.8


def disagreements(gold: Gold, suggested: Iterable[SuggestedLink], scheme: Scheme) -> Iterator[Finding]:
    """Modifiers make no difference here, and nor does the punctuation in a link that has words."""
    links = [link for link in gold.ists_links(scheme) if link.counts_in(scheme)]
    for one in suggested:
        sides = _sides(gold, one.link, scheme)
        if one.confidence < CONFIDENT or (scheme.chunked and not all(sides)):
            continue
        same = [link for link in links if _sides(gold, link, scheme) == sides]
        if any(not one.link.type or (link.type, link.score) == (one.link.type, one.link.score) for link in same):
            continue
        touching = [link for link in links if sides[0] & set(link.source) or sides[1] & set(link.target)]
        said = (
            map(_label, same) if same else (" ↔ ".join(_texts(gold, link)) + f": {_label(link)}" for link in touching)
        )
        yield _finding(gold, one.link, Doubt.MODEL, "; ".join(said) or "no link", one.link, one.confidence)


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
                first, second = (text.casefold() for text in _texts(gold, link))
                label, mirrored = _label(link), _label(link.swapped(scheme))
                swapped = scheme.chunked and link.aligned and (second, mirrored) < (first, label)
                texts = (second, first) if swapped else (first, second)
                uses[texts][mirrored if swapped else label].append(_Use(gold, link, swapped))
    for by_label in uses.values():
        usual, *unusual = sorted(by_label.values(), key=len, reverse=True)
        share = len(usual) / sum(map(len, by_label.values()))
        for use in (use for group in unusual for use in group):
            if other := next((other for other in usual if other.gold != use.gold), None):
                theirs = other.link if other.swapped == use.swapped else other.link.swapped(scheme)
                finding = _finding(use.gold, use.link, Doubt.ELSEWHERE, _label(use.link), theirs, share)
                finding.other_gold = other.gold
                yield finding


def _finding(gold: Gold, link: Link, kind: Doubt, gold_label: str, other: Link, strength: float) -> Finding:
    text1, text2 = _texts(gold, link)
    return Finding(
        project_id=gold.pair.project_id,
        gold=gold,
        kind=kind,
        place=hashlib.blake2b(repr((sorted(link.source), sorted(link.target))).encode(), digest_size=16).hexdigest(),
        text1=text1,
        text2=text2,
        gold_label=gold_label,
        other_label=_label(other),
        strength=strength,
    )


def _label(link: Link) -> str:
    label = "_".join((link.type or "a link", *sorted(link.modifiers)))
    return label if link.score is None else f"{label} {link.score:g}"


def _sides(gold: Gold, link: Link, scheme: Scheme) -> tuple[set[int], set[int]]:
    if not scheme.chunked:
        return set(link.source), set(link.target)
    return set(_words(gold.pair.tokens1, link.source)), set(_words(gold.pair.tokens2, link.target))


def _texts(gold: Gold, link: Link) -> tuple[str, str]:
    first, second = (
        " ".join(tokens[i] for i in _words(tokens, side) or side)
        for tokens, side in ((gold.pair.tokens1, link.source), (gold.pair.tokens2, link.target))
    )
    return first, second


def _words(tokens: Sequence[str], side: Iterable[int]) -> list[int]:
    return [i for i in sorted(side) if tokens[i] not in PUNCTUATION]
