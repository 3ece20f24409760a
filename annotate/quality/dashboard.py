"""All that the dashboard says of a project, as figures and as charts."""

from dataclasses import dataclass
from datetime import timedelta
from itertools import accumulate, groupby
from typing import NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.safestring import SafeString

from annotate.charts import Bars, Line, bar_chart, line_chart
from annotate.projects.models import Pair, Project
from annotate.quality.agreement import Agreement, Confusion, agreement
from annotate.quality.people import Effort, Person, people
from annotate.quality.progress import Progress, progress
from annotate.review.access import unfinished_work
from ists.metric import figure_names
from ists.scheme import Scheme

_LEGEND = {"assisted": "Assisted", "blind": "Blind", "model_chunks": "Blind links"}


@dataclass(frozen=True)
class Dashboard:
    progress: Progress
    people: list[Person]
    team: Effort
    agreement: list[Agreement]

    @property
    def by_assistance(self) -> list[Agreement]:
        """In the order of the charts' colours."""
        return sorted(self.agreement, key=lambda each: list(_LEGEND).index(each.condition))


def hidden_pairs(request: HttpRequest, project: Project) -> QuerySet[Pair]:
    """A manager who is annotating a pair must not read the others' types for it from the agreement figures."""
    return Pair.objects.filter(pk__in=unfinished_work(request, project).values("pair"))


def dashboard(request: HttpRequest, project: Project) -> Dashboard:
    return Dashboard(progress(project), *people(project), agreement(project, hidden=hidden_pairs(request, project)))


_FULL, _HALF = 1000, 480
_SHADES = 3


class Cell(NamedTuple):
    confusion: Confusion
    shade: int


def charts(board: Dashboard, scheme: Scheme) -> dict[str, SafeString]:
    working = [person for person in board.people if person.effort.submitted]
    names, efforts = [person.username for person in working], [person.effort for person in working]
    pace = [
        Bars("Assisted", [effort.assisted.seconds for effort in efforts]),
        Bars("Blind", [effort.blind.seconds for effort in efforts]),
    ]
    if board.team.model_chunks.pairs:
        pace.append(Bars(_LEGEND["model_chunks"], [effort.model_chunks.seconds for effort in efforts]))
    acceptance = [
        Bars("Links", [effort.acceptance.link_share for effort in efforts]),
        Bars("Whole pairs", [effort.acceptance.pair_share for effort in efforts]),
    ]
    shown = figure_names(scheme)
    f1 = [
        Bars(
            _LEGEND[each.condition],
            [*(each.f1 and getattr(each.f1, field) for field in shown), *[each.chunk_f1] * scheme.chunked],
        )
        for each in board.by_assistance
    ]
    figures = [*shown.values(), *["Chunks"] * scheme.chunked]
    return {
        "progress": _progress_chart(board.progress),
        "pace": bar_chart("Seconds a pair, by person", names, pace, value_format="{:.0f} s".format, width=_HALF),
        "acceptance": bar_chart(
            "Accepted as suggested, by person", names, acceptance, value_format="{:.0%}".format, width=_HALF
        ),
        "agreement": bar_chart("F1 between people", figures, f1, value_format="{:.3f}".format, width=_HALF),
    }


def matrix(agreement: Agreement) -> list[list[Cell]]:
    """The confusion matrix by rows. Only disagreements are shaded, the commonest darkest."""
    most = max([1, *(each.links for each in agreement.confusion if each.type != each.other)])
    return [
        [Cell(each, 0 if each.type == each.other else -(-_SHADES * each.links // most)) for each in row]
        for _, row in groupby(agreement.confusion, lambda each: each.type)
    ]


def _progress_chart(progress: Progress) -> SafeString:
    if not progress.days:
        return SafeString("")
    today = max(timezone.localdate(), progress.days[-1].date)
    eve = progress.days[0].date - timedelta(1)
    by_date = {day.date: day.submitted for day in progress.days}
    totals = accumulate(by_date.get(eve + timedelta(day), 0) for day in range((today - eve).days + 1))
    lines = [Line("Submitted", list(enumerate(totals)))]
    if progress.finish:
        end = (progress.finish - eve).days, progress.submitted + progress.remaining
        lines.append(Line("Forecast", [lines[0].points[-1], end]))
    last = progress.finish or today
    pattern = "j M" if (last - eve).days < 300 else "M Y"
    return line_chart(
        "Annotations submitted so far, by day",
        lines,
        x_format=lambda day: format_date(eve + timedelta(day), pattern),
        width=_FULL,
    )
