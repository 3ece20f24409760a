"""The F1 figures that say something under a project's scheme."""

from django import template

from ists.metric import Figures, figure_names
from ists.scheme import Scheme

register = template.Library()


@register.filter
def names(scheme: Scheme) -> dict[str, str]:
    return figure_names(scheme)


@register.filter
def under(figures: Figures | None, scheme: Scheme) -> list[float]:
    return [getattr(figures, field) for field in figure_names(scheme)] if figures else []
