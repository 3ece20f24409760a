"""What a new installation is given: an administrator, and a project to try."""

import secrets
from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction

from annotate.exchange.importing import import_files
from annotate.projects.models import Project
from annotate.projects.services import create_project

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
        project = create_project(manager=administrator, name=SAMPLE, blind_percent=0)
        import_files(project=project, paths=[Path(__file__).with_name("sample.tsv")], user=administrator)
    return password
