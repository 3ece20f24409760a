"""The Systems page, and the pairs behind a cell of its confusion matrix."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.safestring import SafeString
from django.views.decorators.http import require_GET, require_POST

from annotate.accounts.access import signed_in
from annotate.api import parameters
from annotate.projects.access import project_for
from annotate.projects.models import Role
from annotate.systems import access, scoring
from annotate.systems.comparison import Comparison
from annotate.systems.confusions import Example
from annotate.systems.serializers import SystemKeySerializer
from ists.drawing import draw, words_of
from ists.result_tables import shown_places
from ists.scheme import Scheme
from ists.scoresheet import headings

PER_PAGE = 10
#: The level at which the page calls a difference more than noise.
LEVEL = 0.05
_SHADES = 3
_DRAWING_WIDTH = 640


@require_GET
def systems(request: HttpRequest, project_id: int) -> HttpResponse:
    comparison = access.comparison_for(request, project_id)
    standings = comparison.standings.values()
    usual = scoring.usual_keys(comparison.project, [each.entrant for each in standings])
    context = {
        "project": comparison.project,
        "comparison": comparison,
        "choice": comparison.choice,
        "job": scoring.latest_scoring(comparison.project),
        "usual": usual,
        "waiting": [
            each.entrant.name
            for each in standings
            if each.entrant.key in usual and not (each.scored or each.outdated or each.problem)
        ],
        "rows": [
            (each, comparison.standings.get(f"{each.entrant.key}.gold-chunks"))
            for each in standings
            if not each.entrant.gold_chunks
        ],
        "scored": [each.entrant for each in standings if each.scored],
        "chosen": [each.key for each in (*(each.entrant for each in comparison.systems), *comparison.absent)],
        "troubled": [each for each in standings if each.problem or (each.outdated and not each.scored)],
        "stale": comparison.counts.unscored or any(each.outdated for each in standings),
        "verdicts": _verdicts(comparison),
        "labels": [
            row
            for row in zip(*(each.labels for each in comparison.ranked), strict=True)
            if any(each.gold_links or each.system_links for each in row)
        ],
        "batches": [
            (each, [figures[comparison.measure.headline] for figures in each.figures]) for each in comparison.by_batch
        ],
        "matrix": _matrix(comparison),
    }
    return render(request, "systems/systems.html", context)


def _verdicts(comparison: Comparison) -> list[dict[str, Any]]:
    """For each figure of the paired test, the system that is better beyond noise, if one is."""
    if (test := comparison.test) is None:
        return []
    return [
        {"name": name, "gap": gap, "better": gap.p < LEVEL and (test.first if gain > 0 else test.second)}
        for name, gap in test.gaps.items()
        for gain in [comparison.measure.gain(name, gap.difference.value)]
    ]


def _matrix(comparison: Comparison) -> list[dict[str, Any]]:
    """By rows. Only mistakes are shaded, the commonest darkest."""
    if comparison.confused is None:
        return []
    names, links = headings(comparison.project.scheme), comparison.confused.results.sheet.confusion().tolist()
    shown = shown_places(names, links)
    most = max(1, *(links[row][column] for row in shown for column in shown if row != column))
    return [
        {
            "place": row,
            "label": names[row],
            "cells": [
                (column, names[column], links[row][column], (row != column) * -(-_SHADES * links[row][column] // most))
                for column in shown
            ],
        }
        for row in shown
    ]


@require_POST
def score(request: HttpRequest, project_id: int) -> HttpResponse:
    project = project_for(request, project_id, Role.MANAGER)
    if "forget" in request.POST:
        scoring.forget(
            project=project, key=parameters(SystemKeySerializer, {"system": request.POST["forget"]})["system"]
        )
        messages.success(request, "Its results are forgotten. Score it again to have them back.")
    else:
        scoring.request_scoring(project=project, user=signed_in(request), keys=request.POST.getlist("systems"))
    return redirect(reverse("systems", args=[project_id]))


@require_GET
def confused_pairs(request: HttpRequest, project_id: int) -> HttpResponse:
    comparison, cell = access.cell_for(request, project_id)
    page = Paginator(cell.places, PER_PAGE).get_page(request.GET.get("page"))
    examples = cell.show(user=signed_in(request), places=list(page))
    context = {
        "project": comparison.project,
        "cell": cell,
        "page": page,
        "outdated": comparison.standings[cell.entrant.key].outdated,
        "withheld": len(page) - len(examples),
        "examples": [(each, _words(each), *_drawings(each, cell.scheme, cell.entrant.name)) for each in examples],
    }
    return render(request, "systems/cell.html", context)


def _words(example: Example) -> list[tuple[str, str]]:
    """Those of the links in question, which a long pair would make one search for."""
    links = (link for match in example.matches if (link := match.gold or match.system))
    return [
        (words_of(example.gold.tokens1, link.source), words_of(example.gold.tokens2, link.target)) for link in links
    ]


def _drawings(example: Example, scheme: Scheme, system: str) -> list[SafeString]:
    """`draw` escapes all text."""
    sides = (example.gold, "The gold's"), (example.said, f"{system}'s")
    return [
        SafeString(
            draw(
                pair,
                scheme,
                emphasised=[link for match in example.matches if (link := match[side])],
                title=f"{whose} links for pair {example.pair.key}",
                width=_DRAWING_WIDTH,
            )
        )
        for side, (pair, whose) in enumerate(sides)
    ]


@require_GET
def download(request: HttpRequest, project_id: int) -> HttpResponse:
    return access.table_for(request, project_id)
