"""Adding a version, putting one live, and rolling it back."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from aligner.catalog import PARTS, check_serves, model_folder, scheme_of
from aligner.errors import ModelError
from annotate.errors import Conflict, Refused
from annotate.learning import history
from annotate.projects.models import Project
from annotate.suggestions import archives
from annotate.suggestions.live import LiveModel, live_model
from annotate.suggestions.models import Cause, Version
from annotate.suggestions.suggestions import request_suggestions
from ists.scheme_files import is_semeval

#: What a model folder is made of. Whatever else lies in a user's folder stays out of the version.
_MODEL_FILES = (".json", ".safetensors", ".skops", ".md")


def promote(*, version: Version, user: User | None) -> None:
    """Put a version live, whatever the gate said. The project's aligner becomes the version's.

    Without a `user`, it is recorded as the gate's doing.
    """
    _check_file(LiveModel(version.method, version))  # It reads the whole file, so no one should wait for it.
    with transaction.atomic():
        project = locked(version.project)
        if not project.versions.filter(pk=version.pk).exists():
            raise Conflict(f"{version} has been pruned.")
        if live_model(project).version == version:
            raise Conflict(f"{version} is already live.")
        go_live(project, version, user=user, by_gate=user is None)
        if user:
            project.pause_quick_learning()


def roll_back(*, version: Version, user: User | None, to: str = "") -> LiveModel:
    """Return from the live version to the model that was live before it."""
    return step_back(project=version.project, user=user, leaving=version.name, to=to)


@transaction.atomic
def step_back(*, project: Project, user: User | None, leaving: str = "", to: str = "") -> LiveModel:
    """Go one step back in the history. `leaving` and `to` are the models that the person expects, by name.

    A version whose file is at fault is passed over only by naming the model behind it.
    """
    project = locked(project)
    live = live_model(project)
    if leaving and leaving != live.name:
        raise Conflict(f"{leaving} is not live, so it cannot be rolled back.")
    way = history.way_back(project, live, thorough=True)
    if way.step is None:
        raise Refused(" ".join([*way.faults, f"There is no earlier model to return to from {live.name}."]))
    if to and to != way.step.name:
        raise Conflict(f"Roll back would now return from {live.name} to {way.step.name}, and not to {to}.")
    if way.faults and not to:
        raise Refused(f"{' '.join(way.faults)} To go further back, name {way.step.name} as the target.")
    model = LiveModel(way.step.method, way.step.version)
    history.catch_up(project, live)
    project.promotions.filter(pk__gt=way.step.pk, rolled_back=None).update(rolled_back=timezone.now())
    _put_live(project, model, Cause.ROLL_BACK, user)
    project.pause_quick_learning()
    return model


@contextmanager
def choosing_aligner(project: Project, user: User | None) -> Iterator[None]:
    """A transaction that may change the project's aligner, and so its live model."""
    with transaction.atomic():
        stored = locked(project)
        before = live_model(stored)
        yield
        stored.refresh_from_db()
        # Until there are pairs or versions, the choice is only part of setting the project up.
        if (after := live_model(stored)) != before and (stored.size or stored.promotions.exists()):
            _check_file(after)
            history.catch_up(stored, before)
            history.record(stored, after, Cause.SETTINGS, user)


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
    """A name in the history is never another version's, though its own may have been pruned."""
    highest: int = max(
        rows.aggregate(highest=Max("number", default=0))["highest"] for rows in (project.versions, project.promotions)
    )
    return highest + 1


def go_live(project: Project, version: Version, *, user: User | None = None, by_gate: bool = False) -> None:
    """`project` is `locked`."""
    try:
        check_serves(version.method, project.scheme, project.languages)
    except ModelError as error:
        raise Refused(str(error)) from None
    history.catch_up(project, live_model(project))
    cause = Cause.GATE if by_gate else Cause.MANAGER if user else Cause.ADDED
    _put_live(project, LiveModel(version.method, version), cause, user)


def _put_live(project: Project, model: LiveModel, cause: Cause, user: User | None) -> None:
    history.record(project, model, cause, user)
    project.aligner = model.method
    project.save(update_fields=["aligner"])
    request_suggestions(project=project)


def _check_file(model: LiveModel) -> None:
    if model.version and (fault := history.file_fault(model.version, thorough=True)):
        raise Refused(f"{fault} It cannot go live until the file is restored.")
