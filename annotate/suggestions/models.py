"""A model's output for a pair. It is never gold, and never changes once written."""

from typing import Self

from django.db import models

import ists.suggestions
from annotate.projects.models import Alignment, Pair


class Suggestion(Alignment):
    """Its links carry `confidence`, `alternatives` and `evidence`."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="suggestions")
    model = models.CharField(max_length=80)
    confidence = models.FloatField()
    #: Made for one person's own chunk boundaries, and shown to no one else.
    on_request = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Suggestion by {self.model}"

    @classmethod
    def of(cls, pair: Pair, model: str, output: ists.suggestions.Suggestion, *, on_request: bool = False) -> Self:
        return cls(pair=pair, model=model, on_request=on_request, **as_json(output))


def as_json(output: ists.suggestions.Suggestion) -> dict[str, object]:
    return {
        "chunks1": list(output.chunks1),
        "chunks2": list(output.chunks2),
        "links": [link.to_json() for link in output.links],
        "confidence": output.confidence,
    }


def newest_suggestion(pair: Pair) -> Suggestion | None:
    return Suggestion.objects.filter(pair=pair, on_request=False).order_by("-pk").first()
