"""Quick learning's state, for its card on the Models page."""

from django import template

from annotate.learning.quick import Standing, standing_of
from annotate.projects.models import Project

register = template.Library()


@register.simple_tag
def quick_standing(project: Project) -> Standing:
    return standing_of(project)
