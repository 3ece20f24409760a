"""Models' output for pairs, and the model versions that a project can put live."""

from functools import cached_property
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.db.models import F, Q, QuerySet
from django.utils import timezone

import ists.suggestions
from annotate.projects.models import Alignment, Pair, Project
from annotate.statements import prepared
from annotate.suggestions.verdict import Verdict
from ists.link_rules import fault
from ists.links import Link
from ists.scheme import UNLABELLED, Scheme
from ists.scheme_files import SEMEVAL

#: In place of a model's stamp, on a pair that the shown system has predicted. No model writes over it.
FROM_FILE = "file"


class System(models.Model):
    """Someone's aligner, whose predictions were imported from files as suggestions."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="systems", db_index=False)
    name = models.CharField(max_length=80)
    #: Annotators see its suggestions, and the project's aligner's only on the pairs that it lacks.
    shown = models.BooleanField(default=False)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_system_per_name"),
            models.UniqueConstraint(fields=["project"], condition=Q(shown=True), name="one_shown_system"),
        ]

    def __str__(self) -> str:
        return self.name


class Suggestion(Alignment):
    """Its links carry `confidence`, `alternatives` and `evidence`."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="suggestions")
    model = models.CharField(max_length=80)
    #: Whose predictions it was imported among; null for a model's. A pair's newest is that system's word on it.
    system = models.ForeignKey(System, models.SET_NULL, null=True, related_name="suggestions")
    #: Null, as for its links, where a file did not give it.
    confidence = models.FloatField(null=True)
    #: Made for one person's own chunk boundaries, and shown to no one else.
    on_request = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Suggestion by {self.model}"

    def links_under(self, scheme: Scheme) -> list[dict[str, Any]]:
        """A suggestion is no one's work, so the scheme may have dropped a label of it, which is then left to choose."""
        if scheme is SEMEVAL:
            return super().links_under(scheme)
        links = (_suggested_under(link, scheme) for link in super().links_under(scheme))
        return [link for link in links if not fault(Link.from_json(link), scheme)]

    @classmethod
    def of(cls, pair: Pair, model: str, output: ists.suggestions.Suggestion, *, on_request: bool = False) -> Self:
        return cls(pair=pair, model=model, on_request=on_request, **as_json(output))


def _suggested_under(link: dict[str, Any], scheme: Scheme) -> dict[str, Any]:
    others = ({**each, "type": scheme.current(each["type"])} for each in link["alternatives"])
    alternatives = [each for each in others if each["type"] in scheme.offered and each["type"] != link["type"]]
    evidence = [{**each, "implies": scheme.current(each.get("implies", ""))} for each in link["evidence"]]
    dropped: dict[str, Any] = (
        {"type": UNLABELLED, "score": None, "modifiers": []} if fault(Link.from_json(link), scheme) else {}
    )
    return {**link, "alternatives": alternatives, "evidence": evidence, **dropped}


def as_json(output: ists.suggestions.Suggestion) -> dict[str, object]:
    return {
        "chunks1": list(output.chunks1),
        "chunks2": list(output.chunks2),
        "links": [link.to_json() for link in output.links],
        "confidence": output.confidence,
    }


def newest_suggestion(pair: Pair) -> Suggestion | None:
    """What annotators are shown: the prediction of the project's chosen system, or else its aligner's."""
    return next(iter(_newest(pair=pair.pk)), None)


@prepared
def _newest(*, pair: int) -> QuerySet[Suggestion]:
    offered = Suggestion.objects.filter(Q(system=None) | Q(system__shown=True), pair=pair, on_request=False)
    return offered.order_by(F("system").desc(nulls_last=True), "-pk")[:1]


def model_name(method: str, number: int | None) -> str:
    """A version's name or, without a number, the shipped model's."""
    return method if number is None else f"{method}-v{number}"


class Version(models.Model):
    """A model folder, zipped into Django's storage. Neither the row nor the file ever changes."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    method = models.CharField(max_length=20)
    archive = models.FileField()
    sha256 = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField()
    #: It was trained elsewhere and added as a folder.
    added = models.BooleanField(default=False)
    #: Quick learning made it, by refitting the heads of the model that was live.
    quick = models.BooleanField(default=False)
    #: The added version that its training started from; null for the shipped model.
    base = models.ForeignKey("self", models.RESTRICT, null=True, related_name="+")
    training_pairs = models.PositiveIntegerField(default=0)
    #: The gate's `Verdict`; null for an added version.
    gate = models.JSONField(null=True)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        verbose_name = "model version"
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_version_per_number")]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return model_name(self.method, self.number)

    @cached_property
    def verdict(self) -> Verdict | None:
        return Verdict.from_json(self.gate) if self.gate else None


class Cause(models.TextChoices):
    """How a model came to be live."""

    START = "start", "The project began with it"
    GATE = "gate", "Promoted by the gate"
    MANAGER = "manager", "Promoted"
    ADDED = "added", "Added as a folder"
    SETTINGS = "settings", "Chosen in the settings"
    ROLL_BACK = "roll_back", "Restored in a roll back"
    UNRECORDED = "unrecorded", "Live by then, through a change that was not recorded"


class Promotion(models.Model):
    """A model going live, however that came about. A project's rows are its history, and the last is what is live.

    Those that have not been rolled back are the way back. A row outlives its version, so it holds the name itself.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="promotions")
    method = models.CharField(max_length=20)
    #: The version's number; null for a shipped model.
    number = models.PositiveIntegerField(null=True)
    #: Null for a shipped model, and once the version has been pruned.
    version = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="promotions")
    cause = models.CharField(max_length=10, choices=Cause)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    #: When a Roll back returned to a model from before it.
    rolled_back = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Promotion of {self.name}"

    @property
    def name(self) -> str:
        return model_name(self.method, self.number)

    @property
    def pruned(self) -> bool:
        return self.number is not None and self.version_id is None

    @property
    def how(self) -> str:
        """The cause in words, with who chose it."""
        words = self.get_cause_display()
        return f"{words} by {self.user}" if self.user else words
