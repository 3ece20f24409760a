"""A run's loss, and over time the versions' quality and people's corrections."""

from django.db.models import QuerySet
from django.utils.safestring import SafeString

from annotate.charts import Event, Line, line_chart
from annotate.learning.corrections import Corrections
from annotate.learning.models import Retraining
from annotate.suggestions.models import Cause, Version
from ists.metric import figure_names
from ists.scheme import Scheme

PLOTTED_VERSIONS = 100


def loss_plot(retraining: Retraining, *, width: int) -> SafeString:
    lines = [Line(curve["stage"], [(100 * x, y) for x, y in curve["points"]]) for curve in retraining.losses]
    return line_chart("Loss", lines, x_format="{:.0f}%".format, x_label="Loss, by share of the stage done", width=width)


def quality_plots(versions: QuerySet[Version], scheme: Scheme) -> dict[str, SafeString]:
    """The held-out set grows, so each version is drawn beside the model that was live, on the same pairs."""
    scored = {version.number: version.verdict.scores for version in versions[:PLOTTED_VERSIONS] if version.verdict}
    points = [(number, scores) for number, scores in sorted(scored.items()) if scores]
    plots = {}
    for title, figure in ((figure_names(scheme)["type_score"], "type_score"), ("Alignment", "ali")) if points else ():
        lines = [
            Line("The version", [(number, getattr(scores.candidate, figure)) for number, scores in points]),
            Line("The model live before it", [(number, getattr(scores.live, figure)) for number, scores in points]),
        ]
        plots[title] = line_chart(
            f"{title} F1", lines, x_format="v{:.0f}".format, y_format="{:.3f}".format, from_zero=False, width=480
        )
    return plots


def corrections_plot(corrections: Corrections, *, width: int) -> SafeString:
    """Pairs lie evenly in the order of their submission, so that nights and weekends take no room."""
    if len(spells := corrections.spells) < 2:
        return SafeString("")
    events = [
        Event(
            change.pairs,
            change.name.removeprefix(f"{change.method}-"),
            f"{change.name}: {Cause(change.cause).label}, {change.created:%Y-%m-%d %H:%M} UTC",
            minor=change.cause == Cause.GATE,
        )
        for change in corrections.changes
    ]
    return line_chart(
        "Corrections per pair",
        [Line("Corrections per pair", [(spell.last, spell.per_pair) for spell in spells])],
        x_format="{:,.0f}".format,
        x_label="Suggested pairs submitted so far",
        events=events,
        width=width,
        height=260,
    )
