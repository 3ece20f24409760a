"""What becomes of the audit's findings. Each is about one link, and outlasts changes to the rest of its pair."""

from collections import defaultdict
from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotate.errors import Conflict
from annotate.learning.models import Doubt, Fate, Finding
from annotate.learning.readings import described, label_of, links_at, links_of, texts_of
from annotate.projects.models import Project, State
from annotate.review.models import Gold
from ists.links import Link
from ists.scheme import Scheme

_AT_ONCE = 500


def dismiss(*, finding: Finding, user: User) -> None:
    """The gold is right. Later audits do not bring the finding back for as long as the link stays as it is."""
    if finding.fate == Fate.CORRECTED and not finding.dismissed:
        raise Conflict("The gold has changed in that place since you opened the list, which settles the finding.")
    open_one = Finding.objects.filter(pk=finding.pk, dismissed=False)
    open_one.update(dismissed=True, dismissed_by=user, dismissed_at=timezone.now())


def reopen(*, finding: Finding) -> None:
    Finding.objects.filter(pk=finding.pk).update(dismissed=False, dismissed_by=None, dismissed_at=None)


def follow_gold(project: Project) -> None:
    """Decide anew the findings whose pairs have other gold than when they were last looked at.

    Gold changes in apps that know nothing of the audit, so whoever reads findings calls this first.
    """
    # The negations take in the rows whose checked gold has gone with its batch.
    moved = ~Q(checked__current=True) | (Q(other_gold__isnull=False) & ~Q(other_checked__current=True))
    settled = Q(gold__pair__state=State.GOLD) & (Q(other_gold=None) | Q(other_gold__pair__state=State.GOLD))
    stale = project.findings.filter(moved, settled).exclude(fate=Fate.DROPPED).order_by()
    ids = list(stale.values_list("pk", flat=True))
    for start in range(0, len(ids), _AT_ONCE):
        with transaction.atomic():
            some = stale.filter(pk__in=ids[start : start + _AT_ONCE]).select_for_update(of=["self"]).order_by("pk")
            _decide(list(some.select_related("gold__pair", "other_gold__pair")), project.scheme)


def _decide(findings: Sequence[Finding], scheme: Scheme) -> None:
    pairs = {gold.pair_id for each in findings for gold in (each.gold, each.other_gold) if gold}
    current = {gold.pair_id: gold for gold in Gold.objects.filter(pair__in=pairs, current=True).select_related("pair")}
    for finding in findings:
        if (gold := current.get(finding.gold.pair_id)) is None:
            continue
        stands = _reading(finding, gold, scheme) == _reading(finding, finding.gold, scheme)
        if stands:
            finding.gold_label = described(gold, _place(finding), scheme)
        if finding.other_gold and (other := current.get(finding.other_gold.pair_id)):
            finding.other_checked = other
            stands &= _quoted(finding, other, scheme) == _quoted(finding, finding.other_gold, scheme)
        finding.checked, finding.fate = gold, Fate.STANDS if stands else Fate.CORRECTED
    _store(findings, ["checked", "other_checked", "fate", "gold_label"])


def _place(finding: Finding) -> Link:
    return Link(tuple(finding.source), tuple(finding.target), "")


def _reading(finding: Finding, gold: Gold, scheme: Scheme) -> set[object]:
    """All of `gold` that the finding rests on. A model's doubt is not about modifiers."""
    links = links_at(gold, _place(finding), scheme)
    return {(link.type, link.score) if finding.kind == Doubt.MODEL else label_of(link) for link in links}


def _quoted(finding: Finding, gold: Gold, scheme: Scheme) -> set[str]:
    """The labels that another pair's gold gives to the finding's words."""
    words = sorted((finding.text1.casefold(), finding.text2.casefold()))
    links = links_of(gold, scheme)
    return {label_of(link) for link in links if sorted(map(str.casefold, texts_of(gold, link))) == words}


def match_with_earlier(project: Project, found: Sequence[Finding]) -> None:
    """Give each of a new audit's findings the identity of the earlier one that says the same, if there is one."""
    earlier: dict[tuple[int, str, str], list[Finding]] = defaultdict(list)
    for each in project.findings.select_related("gold__pair").order_by("-dismissed", "-pk"):
        earlier[each.gold.pair_id, each.kind, each.place].append(each)
    for new in found:
        gold, scheme = new.gold, project.scheme
        before = earlier.get((gold.pair_id, new.kind, new.place), [])
        alike = (each for each in before if _reading(new, each.gold, scheme) == _reading(new, gold, scheme))
        if same := next(alike, None):
            new.gold = same.gold
        elif gold.adjudicator_id and any(not each.dismissed and each.fate != Fate.DROPPED for each in before):
            # An adjudicator answered the open finding with a third label. That decision stands until it is undone.
            new.dismissed, new.dismissed_by_id, new.dismissed_at = True, gold.adjudicator_id, gold.created


def replace(project: Project, found: Sequence[Finding]) -> None:
    """The findings from `match_with_earlier` become the list. Dismissals stay, even those made during the audit."""
    project.findings.filter(dismissed=False, gold__pair__state=State.GOLD).update(fate=Fate.DROPPED)
    distinct = {(each.gold_id, each.kind, each.place): each for each in found}
    said = ["source", "target", "gold_label", "other_label", "other_gold", "strength"]
    _store([*distinct.values()], [*said, "checked", "other_checked", "fate"])


def _store(findings: Sequence[Finding], fields: list[str]) -> None:
    """An upsert, which unlike `bulk_update` is quick for thousands of rows."""
    Finding.objects.bulk_create(
        findings, _AT_ONCE, update_conflicts=True, update_fields=fields, unique_fields=["gold", "kind", "place"]
    )
