"""A request for a bulk action, from a page or the API: which pairs, and what is to be done to them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from annotate.accounts.access import signed_in
from annotate.errors import Refused
from annotate.projects.models import Pair, Project
from annotate.quality import browser, bulk
from annotate.quality.assigning import Assign, Pilot
from annotate.quality.dealing import Shares
from annotate.quality.deeds import Deed, Forecast, Opinion, counted
from annotate.quality.models import Action
from annotate.review.filters import read_filters

SHARES = Shares._fields
_FILTER_NAMES = {"q": "text", "person": "submitted by", "type": "link type"}


@dataclass(frozen=True)
class Selection:
    pairs: QuerySet[Pair]
    filters: dict[str, Any]
    #: Which pairs, in words.
    scope: str
    #: It is a project, a batch or an assignment, and not a choice from one.
    whole: bool


def selection(request: HttpRequest, project: Project, body: Mapping[str, Any]) -> Selection:
    filters = read_filters(body["filters"], project.scheme)
    pairs = browser.passing(request, project, filters)
    if "pairs" in body:
        return Selection(
            pairs.filter(pk__in=body["pairs"]), filters, counted(len({*body["pairs"]}), "chosen pair"), False
        )
    rest, named = dict(filters), []
    for name, rows, field in (("batch", project.batches, "number"), ("assignment", project.assignments, "pk")):
        if name in rest:
            if (row := rows.filter(**{field: rest.pop(name)}).first()) is None:
                raise Refused(f"{project} has no {name} {filters[name]}.")
            named.append(str(row))
    column = rest.pop("column", "")
    labels = {**_FILTER_NAMES, "value": column}
    named += [f"{labels.get(name, name)}: {value}" for name, value in rest.items()]
    return Selection(pairs, filters, ", ".join(named) or "All pairs", not rest)


def forecast(request: HttpRequest, project: Project, body: Mapping[str, Any]) -> Forecast:
    chosen = selection(request, project, body)
    return _deed(project, body, chosen).forecast(project, chosen.pairs)


def start(request: HttpRequest, project: Project, body: Mapping[str, Any]) -> Action:
    chosen = selection(request, project, body)
    return bulk.start(
        project=project,
        user=signed_in(request),
        deed=_deed(project, body, chosen),
        pairs=chosen.pairs,
        scope=chosen.scope,
        expected=body.get("expected"),
    )


def _deed(project: Project, body: Mapping[str, Any], chosen: Selection) -> Deed:
    members = dict(project.memberships.filter(user__is_active=True).values_list("user__username", "user"))
    names, quotas = list(dict.fromkeys(body["people"])), body["quotas"]
    if strangers := {*names} - members.keys():
        raise Refused(f"{min(strangers)} is not a member of {project}.")
    if unchosen := quotas.keys() - {*names}:
        raise Refused(f"{min(unchosen)} has a quota, but is not among the chosen people.")
    people = [members[name] for name in names]
    match body["action"]:
        case "assign":
            shares = {name: body.get(name, getattr(project, name)) for name in SHARES}
            return Assign([(members[name], quotas.get(name)) for name in names], **shares, whole=chosen.whole)
        case "pilot":
            return Pilot(people, body["size"], body["hold"])
        case "opinion":
            return Opinion(people)
        case other:
            return bulk.DEEDS[other]()
