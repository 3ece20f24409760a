"""What the card on the project's page shows."""

from django import template

from annotate.learning.runs import count_gold, run_under_way
from annotate.projects.models import Project
from annotate.suggestions.live import live_model

register = template.Library()


@register.simple_tag
def learning_state(project: Project) -> dict[str, object]:
    return {"live": live_model(project), "gold": count_gold(project), "busy": run_under_way(project) is not None}
