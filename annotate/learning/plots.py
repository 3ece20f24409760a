"""A run's loss, and the versions' quality over time."""

from collections.abc import Iterable

from django.utils.safestring import SafeString

from annotate.charts import Line, line_chart
from annotate.learning.models import Retraining
from annotate.suggestions.models import Version
from ists.metric import figure_names
from ists.scheme import Scheme


def loss_plot(retraining: Retraining, *, width: int) -> SafeString:
    lines = [Line(curve["stage"], [(100 * x, y) for x, y in curve["points"]]) for curve in retraining.losses]
    return line_chart("Loss", lines, x_format="{:.0f}%".format, x_label="Loss, by share of the stage done", width=width)


def quality_plots(versions: Iterable[Version], scheme: Scheme) -> dict[str, SafeString]:
    """The held-out set grows, so each version is drawn beside the model that was live, on the same pairs."""
    scored = {version.number: version.verdict.scores for version in versions if version.verdict}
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
