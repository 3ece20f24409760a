"""Publishing a version of the guidelines, reading one, and knowing who has seen what changed."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from annotate.errors import Conflict, Refused
from annotate.guidelines import markdown
from annotate.guidelines.examples import drawing, examples_for, given_away
from annotate.guidelines.models import Edition, Unread
from annotate.projects.models import Project
from annotate.review.sightings import note_example, note_inspection
from ists.scheme_files import is_semeval

MAX_VERSIONS = 1000


def edition(project: Project, number: int | None = None) -> Edition:
    """The version of that number, or the present one."""
    number = number or project.guidelines_version
    if number > project.guidelines_version:
        raise Refused(f"The guidelines have no version {number}. The newest is {project.guidelines_version}.")
    if project.guidelines_version == 1:
        return Edition(project=project, number=1, text=project.guidelines, created=project.created)
    return project.editions.select_related("author").get(number=number)


def editions_of(project: Project) -> list[Edition]:
    """The newest first. Their texts are left unread."""
    stored = project.editions.select_related("author").defer("text", "examples").order_by("-number")
    return list(stored) or [edition(project)]


def standard_text(project: Project) -> str:
    name = "guidelines/semeval.md" if is_semeval(project.scheme) else "guidelines/standard.md"
    return render_to_string(name, {"scheme": project.scheme}).strip()


def text_of(version: Edition) -> str:
    return _tidied(version.text) or standard_text(version.project)


def html_of(version: Edition) -> SafeString:
    scheme = version.project.scheme
    drawings = {key: drawing(key, example, scheme) for key, example in version.examples.items()}
    return markdown.render(text_of(version), drawings)


def _tidied(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def _following(last: Edition, text: str) -> Edition:
    project, text = last.project, _tidied(text)
    examples = examples_for(project, text, last.examples)
    own = "" if text == standard_text(project) else text
    return Edition(project=project, number=last.number + 1, text=own, examples=examples)


def preview(*, project: Project, user: User, text: str) -> Edition:
    """The version that `publish` would make, or its refusal."""
    version = _following(edition(project), text)
    note_inspection(user=user, pairs=given_away(project, version.examples.values()))
    return version


@transaction.atomic
def publish(*, project: Project, user: User | None, text: str, note: str = "", base: int | None = None) -> Edition:
    """Make `text` the project's guidelines. `base` is the version that the person began from.

    Examples are drawn from their gold as it is now. If neither they nor the text differ, no version is made.
    """
    stored = Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    last = edition(stored)
    version = _following(last, text)
    if (text_of(version), version.examples) == (text_of(last), last.examples):
        version = last
    elif base is not None and base != last.number:
        by = f" by {last.author}" if last.author else ""
        raise Conflict(f"Version {last.number} has been published{by} since you began.")
    elif version.number > MAX_VERSIONS:
        raise Refused(f"The guidelines keep at most {MAX_VERSIONS:,} versions.")
    else:
        if last.pk is None:
            last.save()
        version.author, version.note = user, note
        version.save()
        Project.objects.filter(pk=project.pk).update(guidelines=version.text, guidelines_version=version.number)
        note_example(given_away(stored, version.examples.values()))
        _announce(version)
    project.guidelines, project.guidelines_version = version.text, version.number
    return version


def _announce(version: Edition) -> None:
    """Someone who has missed a change already keeps the earlier version to compare with."""
    project = version.project
    members = project.memberships.values_list("user", flat=True)
    visitors = User.objects.filter(Exists(project.annotations.filter(user=OuterRef("pk"))), is_superuser=True)
    readers = {*members, *visitors.values_list("pk", flat=True)} - {version.author_id}
    unread = (Unread(project=project, user_id=reader, since=version.number - 1) for reader in readers)
    Unread.objects.bulk_create(unread, ignore_conflicts=True)


def unread_since(project: Project, user: User) -> int | None:
    """The last version that `user` knows, if there is a newer one."""
    if project.guidelines_version == 1:
        return None
    unread = Unread.objects.filter(project=project, user=user, since__lt=project.guidelines_version)
    return unread.values_list("since", flat=True).first()


def mark_read(*, project: Project, user: User, version: int) -> None:
    """They have seen the changes up to `version`. Those of a newer one still wait for them."""
    number = edition(project, version).number
    Unread.objects.filter(project=project, user=user, since__lt=number).update(since=number)
