"""Keeping people's names out of a release: pseudonyms on their work, and a blank wherever text names them."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q

from annotate.exchange.exports import by_name
from annotate.exchange.models import Provenance
from annotate.projects.models import Project
from annotate.publishing.models import Pseudonym
from annotate.review.models import Comment, Gold

BLANK = "[name]"
#: The letters of the scripts that have case. In most others a name need not stand between spaces.
_LETTER = r"[A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0370-\u052f\u1e00-\u1eff]"
_HUMP = "(?<=[a-z])(?=[A-Z])"
#: A name of so many characters is seldom part of another word, so in a file's name it counts wherever it stands.
_DISTINCT = 5


class Pseudonyms:
    """People are numbered as their work first comes up, which says nothing of their names."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.new: list[Pseudonym] = []
        self._given = list(project.pseudonyms.all())
        self._by_username: dict[str, str] = {}

    def of(self, username: str) -> str:
        if username not in self._by_username:
            user = User.objects.get(username=username)
            pseudonym = next((each for each in self._given if each.user_id == user.pk), None)
            if pseudonym is None:
                pseudonym = Pseudonym(project=self.project, number=len(self._given) + 1, user=user)
                self._given.append(pseudonym)
                self.new.append(pseudonym)
            self._by_username[username] = str(pseudonym)
        return self._by_username[username]


class Redaction:
    """Finds names in any case, as words or as parts of `anna_2.csv` and `AnnaPilot`."""

    def __init__(self, names: Collection[str]) -> None:
        #: Where names were taken out, each with the names as they stood there.
        self.found: dict[str, set[str]] = {}
        longest_first = sorted(names, key=lambda name: (-len(name), name))
        words = f"(?:(?<!{_LETTER})|{_HUMP})(?:{'|'.join(map(_bounded, longest_first)) or '(?!)'})"
        parts = (f"(?i:{_spelling(name)})" for name in longest_first if len(name) >= _DISTINCT)
        self._in_prose, self._in_title = re.compile(words), re.compile("|".join([words, *parts]))

    def prose(self, text: str, where: str) -> str:
        return self._blanked(self._in_prose, text, where)

    def title(self, text: str, where: str) -> str:
        """For what a file, a batch or a system is called, in which words run together."""
        return self._blanked(self._in_title, text, where)

    def names_someone(self, text: str) -> bool:
        return self._in_prose.search(text) is not None

    def _blanked(self, pattern: re.Pattern[str], text: str, where: str) -> str:
        if found := pattern.findall(text):
            self.found.setdefault(where, set()).update(found)
        return pattern.sub(BLANK, text) if found else text


def _spelling(name: str) -> str:
    """Markdown may have a backslash before each sign."""
    return "".join(each if each.isalnum() else rf"\\?{re.escape(each)}" for each in name)


def _bounded(name: str) -> str:
    before, after = (r"(?<!\d)" if name[0].isdigit() else ""), (r"(?!\d)" if name[-1].isdigit() else "")
    return f"{before}(?i:{_spelling(name)}){after}(?:(?!{_LETTER})|{_HUMP})"


def names_in(project: Project) -> set[str]:
    """All that the project's people are called, past and present, and those whom its imported gold names."""
    having_a_part = (
        project.memberships.values("user"),
        project.invitations.values("used_by"),
        project.invitations.values("invited_by"),
        project.annotations.values("user"),
        project.batches.values("user"),
        project.pseudonyms.values("user"),
        Gold.objects.filter(pair__project=project, adjudicator__isnull=False).values("adjudicator"),
        Comment.objects.filter(annotation__project=project).values("author"),
    )
    people = User.objects.filter(Q(*(Q(pk__in=each) for each in having_a_part), is_superuser=True, _connector=Q.OR))
    usernames, others = set(), set()
    for username, *more in people.values_list("username", "first_name", "last_name", "email"):
        usernames.add(username)
        others.update(more)
    for told in Provenance.objects.filter(gold__pair__project=project).values_list("record", flat=True).iterator(500):
        usernames.update(told_values(told, "annotator"), told_values(told, "adjudicator"))
    forms = {form for name in usernames for form in (name, name.partition("@")[0], by_name(name).removeprefix("by-"))}
    return {name.strip() for name in forms | others} - {""}


def told_values(told: Mapping[str, Any], key: str) -> Iterator[str]:
    """The text under `key` in provenance from a file, and in each of its annotations."""
    annotations = told.get("annotations")
    for each in (told, *(annotations if isinstance(annotations, list) else ())):
        if isinstance(each, Mapping) and isinstance(value := each.get(key), str) and value:
            yield value[:150]
