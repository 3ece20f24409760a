"""Which model suggests for a project."""

from dataclasses import dataclass
from pathlib import Path

from aligner.catalog import model_folder
from annotate.projects.models import Project


@dataclass(frozen=True)
class LiveModel:
    name: str

    def folder(self) -> Path:
        return model_folder(self.name)


def live_model(project: Project) -> LiveModel:
    return LiveModel(project.aligner)
