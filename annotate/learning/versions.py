"""Adding a version, putting one live, and rolling it back."""

import shutil
import tempfile
from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from aligner.catalog import PARTS, check_serves, model_folder, scheme_of
from aligner.errors import ModelError
from annotate.errors import Conflict, Refused
from annotate.projects.models import Project
from annotate.suggestions import archives
from annotate.suggestions.live import LiveModel, live_model, standing_promotions
from annotate.suggestions.models import Promotion, Version
from annotate.suggestions.suggestions import request_suggestions
from ists.scheme_files import is_semeval

#: What a model folder is made of. Whatever else lies in a user's folder stays out of the version.
_MODEL_FILES = (".json", ".safetensors", ".skops", ".md")


@transaction.atomic
def promote(*, version: Version, user: User | None) -> None:
    """Put a version live, whatever the gate said. The project's aligner becomes the version's."""
    project = locked(version.project)
    if live_model(project).version == version:
        raise Conflict(f"{version} is already live.")
    go_live(project, version, user=user)


@transaction.atomic
def roll_back(*, version: Version, user: User | None) -> LiveModel:
    """Return from the live version to the model that was live before it."""
    project = locked(version.project)
    if live_model(project).version != version:
        raise Conflict(f"{version} is not live, so it cannot be rolled back.")
    standing_promotions(project).filter(version=version).update(rolled_back=timezone.now(), rolled_back_by=user)
    request_suggestions(project=project)
    return live_model(project)


def add_model(*, project: Project, folder: Path) -> Version:
    """Put a model that was trained elsewhere live. Retraining starts from it from then on."""
    from aligner.loading import load_aligner  # Brings in torch, which the web process must do without.

    folder = model_folder(folder)
    config, own = load_aligner(folder).config, scheme_of(folder)
    check_serves(config["method"], project.scheme, project.languages)
    strange = [name for name in own.offered if project.scheme.current(name) not in project.scheme.offered]
    if "scheme" in config and (own.links != project.scheme.links or (strange and not is_semeval(own))):
        raise Refused(f"{folder} was trained for the scheme {own.name}, which is not that of {project}.")
    with tempfile.TemporaryDirectory() as scratch, transaction.atomic():
        copy = shutil.copytree(folder, Path(scratch, "model"), ignore=_foreign_files)
        project = locked(project)
        version = Version(project=project, number=next_number(project), method=config["method"], added=True)
        archives.store(version, copy)
        version.save()
        go_live(project, version)
    return version


def _foreign_files(folder: str, names: list[str]) -> list[str]:
    return [name for name in names if name not in PARTS and not name.endswith(_MODEL_FILES)]


def locked(project: Project) -> Project:
    """The project afresh. Until the transaction ends, no one else adds a version or changes the live one."""
    return Project.objects.select_for_update(no_key=True).get(pk=project.pk)


def next_number(project: Project) -> int:
    highest: int = project.versions.aggregate(highest=Max("number", default=0))["highest"]
    return highest + 1


def go_live(project: Project, version: Version, *, user: User | None = None, by_gate: bool = False) -> None:
    """`project` is `locked`."""
    try:
        check_serves(version.method, project.scheme, project.languages)
    except ModelError as error:
        raise Refused(str(error)) from None
    Promotion.objects.create(version=version, user=user, by_gate=by_gate)
    project.aligner = version.method
    project.save(update_fields=["aligner"])
    request_suggestions(project=project)
