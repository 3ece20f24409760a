"""Which model suggests for a project."""

from dataclasses import dataclass
from pathlib import Path

from django.db.models import QuerySet

from aligner.catalog import model_folder
from annotate.learning import archives
from annotate.learning.models import Promotion, Version
from annotate.projects.models import Project


@dataclass(frozen=True)
class LiveModel:
    """One of the project's versions or, without one, the shipped model."""

    method: str
    version: Version | None = None

    @property
    def name(self) -> str:
        return self.version.name if self.version else self.method

    def folder(self) -> Path:
        return archives.fetch(self.version) if self.version else model_folder(self.method)

    def base(self) -> "LiveModel":
        """Where retraining starts. It never builds on an earlier run, so gold corrected since leaves no trace."""
        return LiveModel(self.method, self.version.base) if self.version and not self.version.added else self


def live_model(project: Project) -> LiveModel:
    promotion = standing_promotions(project).select_related("version").first()
    return LiveModel(project.aligner, promotion.version if promotion else None)


def standing_promotions(project: Project) -> QuerySet[Promotion]:
    """Newest first. Each aligner has its own live version, to which a project returns with that aligner."""
    return Promotion.objects.filter(version__project=project, version__method=project.aligner, rolled_back=None)
