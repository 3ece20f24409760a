"""Changing a project's scheme after work has begun, so that no stored link loses its meaning."""

import hashlib
from dataclasses import replace

from django.db.models import Count

from annotate.errors import Conflict, Refused
from annotate.learning.versions import choosing_aligner
from annotate.projects.models import Project, parted, scheme_as_text
from annotate.projects.projects import checked
from annotate.review.relabelling import check_work_fits, request_resettling
from annotate.suggestions.suggestions import request_suggestions
from ists.errors import InputError
from ists.scheme import Label, Scheme
from ists.scheme_files import scheme_from


def version(project: Project) -> str:
    return hashlib.blake2b(project.scheme_text.encode(), digest_size=8).hexdigest()


def uses(project: Project) -> dict[str, int]:
    """How many pairs have each label, in their gold or else in submitted work."""
    counts = dict.fromkeys(project.scheme.offered, 0)
    for tags, count in project.pairs.exclude(link_types="").values_list("link_types").annotate(Count("pk")):
        for name in counts.keys() & map(project.scheme.current, parted(tags)):
            counts[name] += count
    return counts


def with_history(project: Project, scheme: Scheme) -> Scheme:
    """`scheme` with the earlier names and the merged labels that stored links rely on, which a file may lack."""
    if not project.size:
        return scheme
    if scheme.links != project.scheme.links:
        raise Refused(f"{project} has pairs, so it goes on linking {project.scheme.links}. Make a new project.")
    labels = {label.name: label for label in scheme.labels}
    successors = {}
    for old in project.scheme.labels:
        if new := _successor(old, scheme):
            formerly = dict.fromkeys((*labels[new.name].formerly, *old.formerly, old.name))
            labels[new.name] = replace(new, formerly=tuple(name for name in formerly if name != new.name))
            successors[old.name] = new.merged_into or new.name
    for old in project.scheme.labels:
        if old.name not in successors and old.merged_into in successors:
            labels[old.name] = replace(old, merged_into=successors[old.merged_into])
    try:
        return scheme_from(replace(scheme, labels=tuple(labels.values())).json)
    except InputError as error:
        raise Refused(" ".join(error.lines)) from None


def change_scheme(*, project: Project, scheme: Scheme, base: str | None = None) -> None:
    """`base` is the `version` that the person began from."""
    clash = Conflict("Someone else has changed the scheme since you opened it. Look at it again.")
    old, stored = project.scheme, project.scheme_text
    scheme = with_history(project, scheme)
    if scheme == old:
        return
    if base is not None and base != version(project):
        raise clash
    kept = {name: _rules(scheme, scheme.current(name)) == _rules(old, name) for name in old.offered}
    same_rules = all(kept.values()) and (scheme.noali, scheme.modifier_names) == (old.noali, old.modifier_names)
    if not same_rules or not all(scheme.current(name) in scheme.offered for name in old.aliases):
        check_work_fits(project, scheme)
    project.scheme_text = scheme_as_text(scheme)
    if not project.size and scheme.links != old.links:
        project.aligner = "default"
    with choosing_aligner(project, user=None):
        changed = {"scheme_text": project.scheme_text, "aligner": checked(project).aligner}
        if not Project.objects.filter(pk=project.pk, scheme_text=stored).update(**changed):
            raise clash
        if _groups(old, old) != _groups(scheme, old):
            request_resettling(project=project)
        heeded = (
            same_rules and len(scheme.offered) == len(old.offered) and scheme.current(old.default) == scheme.default
        )
        if project.size and not heeded:
            request_suggestions(project=project, afresh=True)


def _successor(old: Label, scheme: Scheme) -> Label | None:
    """The label that it has become, perhaps by taking an earlier name again."""
    by_name = {name: label for label in scheme.labels for name in (label.name, *label.formerly)}
    return next((by_name[name] for name in (old.name, *old.formerly) if name in by_name), None)


def _rules(scheme: Scheme, name: str) -> object:
    label = scheme.offered.get(name)
    return label and (label.sides, label.scores, sorted(scheme.semeval_types_of(name)))


def _groups(scheme: Scheme, old: Scheme) -> set[frozenset[str]]:
    """The labels of `old` that count as one under `scheme`."""
    names = [label.name for label in old.labels]
    groups = {frozenset(other for other in names if scheme.current(other) == scheme.current(name)) for name in names}
    return {group for group in groups if len(group) > 1}
