from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command


@pytest.fixture(autouse=True)
def storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "storage"
    return settings.MEDIA_ROOT


@pytest.fixture
def command(db):
    def command(*arguments):
        output = StringIO()
        call_command(*map(str, arguments), stdout=output, stderr=output)
        return output.getvalue()

    return command


@pytest.fixture
def table(tmp_path):
    """Writes a CSV file of `count` different pairs, with ids if `first_id` is given."""

    def table(count, word="cat", first_id=None):
        rows = (f"{'' if first_id is None else first_id + n},A {word} {n}.,The {word}" for n in range(count))
        path = tmp_path / f"{word}.csv"
        path.write_text("\n".join(["id,sentence1,sentence2", *rows]))
        return path

    return table


@pytest.fixture
def send(manager, project):
    """Posts files, given as a mapping of names to content, to one of the project's routes."""

    def send(route, files, prefix="/api", **fields):
        uploads = [
            SimpleUploadedFile(name, text if isinstance(text, bytes) else text.encode()) for name, text in files.items()
        ]
        return manager.post(
            f"{prefix}/projects/{project.pk}/{route}/", {"files": uploads, **fields}, format="multipart"
        )

    return send
