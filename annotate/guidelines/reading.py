"""A version of the guidelines as one person is shown it."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.models import User
from django.utils.safestring import SafeString

from annotate.guidelines.changes import changes_html
from annotate.guidelines.editions import edition, html_of, text_of, unread_since
from annotate.guidelines.examples import Example
from annotate.projects.models import Project


@dataclass(frozen=True)
class Reading:
    number: int
    note: str
    author: User | None
    created: datetime
    text: str
    html: SafeString
    examples: dict[str, Example]
    #: The version that `changes` begins from.
    since: int | None
    changes: SafeString | None


def reading(project: Project, user: User, version: int | None = None, since: int | None = None) -> Reading:
    """The newest version comes with what changed since the last that `user` has read, unless they name another."""
    shown = edition(project, version)
    if since is None and shown.number == project.guidelines_version:
        since = unread_since(project, user)
    changes = changes_html(edition(project, since), shown) if since else None
    about = shown.number, shown.note, shown.author, shown.created
    return Reading(*about, text_of(shown), html_of(shown), shown.examples, since, changes)
