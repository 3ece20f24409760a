"""What a new installation is given: an administrator, and a project to try."""

import secrets
from importlib.resources import files

from django.contrib.auth.models import User
from django.db import transaction

from annotate.projects.models import Pair, Project
from annotate.projects.services import create_project
from annotate.suggestions.services import request_suggestions

ADMINISTRATOR = "admin"
SAMPLE = "Sample"


@transaction.atomic
def set_up() -> str | None:
    """The first administrator's password, or None if the installation has had its first start."""
    if User.objects.filter(is_superuser=True).exists() or User.objects.filter(username=ADMINISTRATOR).exists():
        return None
    password = secrets.token_hex(10)
    administrator = User.objects.create_superuser(ADMINISTRATOR, password=password)
    if not Project.objects.filter(name=SAMPLE).exists():
        _create_sample(administrator)
    return password


def _create_sample(manager: User) -> None:
    project = create_project(manager=manager, name=SAMPLE, blind_percent=0)
    rows = [line.split("\t") for line in files(__package__).joinpath("sample.tsv").read_text("utf-8").splitlines()]
    Pair.objects.bulk_create(
        Pair(
            project=project,
            position=position,
            key=str(position),
            text1=text1,
            text2=text2,
            tokens1=text1.split(),
            tokens2=text2.split(),
        )
        for position, (text1, text2) in enumerate(rows, 1)
    )
    project.size = len(rows)
    project.save(update_fields=["size"])
    request_suggestions(project=project)
