"""The Rounds page, and the page on which a bulk action says what it will do."""

from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotate.accounts.access import signed_in
from annotate.api import parameters
from annotate.errors import Refused
from annotate.projects.access import project_for
from annotate.projects.models import Project, Role
from annotate.quality import bulk, rounds, selections
from annotate.quality.models import Action
from annotate.quality.round_serializers import BulkSerializer, QuotasSerializer, RoundsChangeSerializer
from annotate.review.filters import FilterSerializer

_ACTIONS_A_PAGE = 10
_QUOTA = "quota."


class Choice(NamedTuple):
    username: str
    role: str
    chosen: bool
    quota: object


def rounds_page(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    if request.method == "POST":
        change = {name: request.POST.getlist(name) for name in ("pause", "resume")}
        if "order" in request.POST:
            change["order"] = request.POST["order"].split()
        piloting = request.POST.get("piloting")
        rounds.change_rounds(project=project, **parameters(RoundsChangeSerializer, {**change, "piloting": piloting}))
        return redirect("rounds", project_id)
    standing = rounds.rounds(project)
    numbers = [batch.number for batch in standing.batches]
    page = Paginator(project.actions.select_related("user", "job"), _ACTIONS_A_PAGE).get_page(request.GET.get("page"))
    members = _members(project)
    context = {
        "project": project,
        "rounds": standing,
        "rows": [(batch, _moved(numbers, at, -1), _moved(numbers, at, 1)) for at, batch in enumerate(standing.batches)],
        "pilots": any(each.pilot for each in standing.assignments),
        "choices": [Choice(name, role, role == Role.ANNOTATOR, None) for name, role in members],
        "page": page,
        "actions": [(action, bulk.summary(action)) for action in page],
        "busy": any(action.busy for action in page),
    }
    return render(request, "quality/rounds.html", context)


def _moved(numbers: list[int], place: int, by: int) -> str:
    """The whole order, so that a button does what it said even if someone else has changed the order since."""
    if not 0 <= place + by < len(numbers):
        return ""
    order = list(numbers)
    order.insert(place + by, order.pop(place))
    return " ".join(map(str, order))


def _members(project: Project) -> list[tuple[str, str]]:
    members = project.memberships.filter(user__is_active=True).order_by("user__username")
    return list(members.values_list("user__username", "role"))


def _quotas(form: QueryDict) -> dict[str, Any]:
    return {name.removeprefix(_QUOTA): form[name] or None for name in form if name.startswith(_QUOTA)}


@require_POST
def change_quotas(request: HttpRequest, project_id: int, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(project_for(request, project_id, Role.MANAGER).assignments, pk=assignment_id)
    rounds.set_quotas(assignment=assignment, **parameters(QuotasSerializer, {"quotas": _quotas(request.POST)}))
    messages.success(request, "The quotas have been saved.")
    return redirect("rounds", project_id)


@require_POST
def undo(request: HttpRequest, project_id: int, action_id: int) -> HttpResponse:
    action = get_object_or_404(project_for(request, project_id, Role.MANAGER).actions, pk=action_id)
    bulk.undo(action=action, user=signed_in(request))
    return _report(request, action)


def _report(request: HttpRequest, action: Action) -> HttpResponse:
    if action.busy:
        messages.info(request, "That is being done in the background. Its progress is under History.")
    else:
        messages.success(request, bulk.summary(action))
    return redirect("rounds", action.project_id)


def _body(form: QueryDict) -> dict[str, Any]:
    """A form's fields as the API's body. An empty field is one that was left out."""
    given = {name: form[name] for name in form if form[name] != ""}
    body = {
        **{name: given[name] for name in ("action", "size", "expected", *selections.SHARES) if name in given},
        "filters": {name: given[name] for name in given.keys() & FilterSerializer().get_fields().keys()},
        "people": form.getlist("people"),
        "quotas": {name: quota for name, quota in _quotas(form).items() if quota is not None},
        "hold": "hold" in form,
    }
    return parameters(BulkSerializer, {**body, "pairs": form.getlist("pairs")} if "pairs" in form else body)


def act(request: HttpRequest, project_id: int) -> HttpResponse:
    """Asks for the action's terms if it has any, then shows its forecast, and does it when that is confirmed."""
    project = project_for(request, project_id, Role.MANAGER)
    if request.method == "POST":
        return _report(request, selections.start(request, project, _body(request.POST)))
    if "action" not in request.GET:
        return redirect("pairs", project_id)
    body = _body(request.GET)
    chosen = selections.selection(request, project, body)
    asking = body["action"] in ("assign", "opinion") and request.GET.get("step") != "forecast"
    forecast, problem = None, ""
    if not asking:
        try:
            forecast = selections.forecast(request, project, body)
        except Refused as error:
            asking, problem = body["action"] in ("assign", "opinion"), str(error)
    afresh = body["action"] == "assign" and "step" not in request.GET
    terms = (_earlier_terms(project, chosen) if afresh else None) or body
    choice = [*chosen.filters.items(), *(("pairs", pk) for pk in body.get("pairs", ()))]
    context = {
        "project": project,
        "kind": body["action"],
        "title": bulk.DEEDS[body["action"]].title,
        "scope": chosen.scope,
        "asking": asking,
        "problem": problem,
        "forecast": forecast,
        "browser": urlencode(chosen.filters),
        "selection": choice,
        "fields": [(name, value) for name, values in request.GET.lists() for value in values if name != "expected"],
        "shares": {name: terms.get(name, getattr(project, name)) for name in selections.SHARES},
        "choices": [
            Choice(name, role, name in terms["people"], terms["quotas"].get(name)) for name, role in _members(project)
        ],
    }
    return render(request, "quality/action.html", context)


def _earlier_terms(project: Project, chosen: selections.Selection) -> Mapping[str, Any] | None:
    """Whoever assigns a batch again starts from the terms that it has."""
    if not (chosen.whole and chosen.filters):
        return None
    earlier = project.assignments.filter(Exists(chosen.pairs.filter(assignment=OuterRef("pk"))), pilot=None).last()
    if earlier is None:
        return None
    quotas = dict(earlier.shares.values_list("user__username", "quota"))
    return {"people": quotas, "quotas": quotas, **{name: getattr(earlier, name) for name in selections.SHARES}}
