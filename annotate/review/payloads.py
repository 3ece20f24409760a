"""Annotations and pairs as the editor receives them. `serializers` describes these shapes."""

import json
from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User

from annotate.projects.models import Alignment, Pair, State
from annotate.review.gold import version
from annotate.review.models import Annotation, Comment, Condition, Gold, Kind, Revision, Status, Thread
from annotate.review.sightings import note_inspection
from annotate.review.state import WITHDRAWN, current_gold
from annotate.suggestions.models import Suggestion, newest_suggestion
from ists.metric import figures
from ists.scheme import Scheme

Json = dict[str, Any]


def task(annotation: Annotation) -> Json:
    """All that its author may know of an annotation."""
    pair, scheme = annotation.pair, annotation.pair.project.scheme
    practice = annotation.kind == Kind.PRACTICE
    gold = current_gold(pair) if annotation.status == Status.SUBMITTED and pair.state == State.GOLD else None
    suggested = annotation.resuggestion or annotation.suggestion
    start = annotation.latest or suggested
    return {
        "id": annotation.pk,
        "project": annotation.project_id,
        "kind": annotation.kind,
        "status": annotation.status,
        "revision": annotation.revision_number,
        "flagged": annotation.flagged,
        "blind": pair.blind and not practice,
        "withdrawn": withdrawn(pair),
        "scheme": scheme.json,
        "guidelines": annotation.latest and annotation.latest.guidelines,
        "current_guidelines": pair.project.guidelines_version,
        "pair": _pair(pair),
        **(
            _alignment(start, scheme)
            if start
            else _blank(pair, practice or annotation.condition == Condition.MODEL_CHUNKS)
        ),
        "suggestion": suggestion(suggested, scheme),
        "gold": gold and {"origin": gold.origin, **_alignment(gold, scheme)},
        "practice": _practice(annotation) if practice else None,
        "comments": [] if annotation.new else [*map(comment, annotation.comments.select_related("author"))],
    }


def withdrawn(pair: Pair) -> str | None:
    return pair.state if pair.state in WITHDRAWN else None


def inspection(pair: Pair, viewer: User, *, manages: bool = False) -> Json:
    """Everyone's work on a pair, for an adjudicator. Only someone who `manages` gets its hidden columns."""
    scheme, shown = pair.project.scheme, pair.project.shown_columns
    metadata = {name: value for name, value in pair.metadata.items() if manages or name in shown}
    note_inspection(user=viewer, pairs=Pair.objects.filter(pk=pair.pk))
    annotations = (
        pair.annotations.filter(unseen=False)
        .exclude(kind=Kind.PRACTICE)
        .select_related("user", "latest")
        .order_by("pk")
    )
    golds = list(pair.golds.select_related("adjudicator").order_by("-pk"))
    draft = pair.gold_drafts.filter(user=viewer).first()
    successor = Pair.objects.filter(replaces=pair).values_list("pk", flat=True).first()
    return {
        "scheme": scheme.json,
        "pair": _pair(pair),
        "project": pair.project_id,
        "state": pair.state,
        "planned": pair.planned,
        "blind": pair.blind,
        "metadata": metadata,
        "hidden_columns": _columns(pair, (name for name in metadata if name not in shown)),
        "current_guidelines": pair.project.guidelines_version,
        "replaces": pair.replaces_id,
        "replaced_by": successor,
        "version": version(pair),
        "revised": pair.revised,
        "blank": _blank(pair, not pair.wholly_blind),
        "gold": next((_gold(gold, scheme) for gold in golds if gold.current), None),
        "earlier_golds": [_gold(gold, scheme) for gold in golds if not gold.current],
        "draft": draft and {"base": draft.base, "decided": draft.decided, **_alignment(draft, scheme)},
        "annotations": [_work(annotation, pair) for annotation in annotations.prefetch_related("comments__author")],
    }


def suggestion(suggested: Suggestion | None, scheme: Scheme) -> Json | None:
    return (
        None if suggested is None else {"id": suggested.pk, "model": suggested.model, **_alignment(suggested, scheme)}
    )


def revision(saved: Revision, scheme: Scheme) -> Json:
    fields = ("number", "submitted", "created", "guidelines")
    return {**{name: getattr(saved, name) for name in fields}, **_alignment(saved, scheme)}


def comment(written: Comment) -> Json:
    fields = ("text", "occasion", "created")
    return {"author": written.author.username, **{name: getattr(written, name) for name in fields}}


def thread(raised: Thread) -> Json:
    return {
        "resolved": raised.resolved_by is not None,
        "resolved_by": raised.resolved_by and raised.resolved_by.username,
        "flagged": raised.annotation.flagged,
        "comments": [*map(comment, raised.annotation.comments.select_related("author"))],
    }


def _pair(pair: Pair) -> Json:
    fields = ("id", "key", "position", "text1", "text2", "tokens1", "tokens2")
    return {**{name: getattr(pair, name) for name in fields}, "columns": _columns(pair, pair.project.shown_columns)}


def _columns(pair: Pair, names: Iterable[str]) -> list[Json]:
    """Those that the pair has a value for."""
    return [{"name": name, "text": text} for name in names if (text := _as_text(pair.metadata.get(name)))]


def _as_text(value: object) -> str:
    """A list has a line for each item, and an object for each key. Browsers would round a long number."""
    if isinstance(value, list):
        return "\n".join(map(_as_line, value))
    if isinstance(value, dict):
        return "\n".join(f"{name}: {_as_line(each)}" for name, each in value.items())
    return "" if value is None else _as_line(value).strip()


def _as_line(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _alignment(alignment: Alignment, scheme: Scheme) -> Json:
    return {"chunks1": alignment.chunks1, "chunks2": alignment.chunks2, "links": alignment.links_under(scheme)}


def _blank(pair: Pair, helped: bool) -> Json:
    """No links, on the file's chunks or, if `helped`, the model's or gold's. Else each sentence is one chunk to cut."""
    chunked = (newest_suggestion(pair) or current_gold(pair)) if helped and not pair.chunked else None
    return {
        "chunks1": pair.chunks1 or (chunked.chunks1 if chunked else [0]),
        "chunks2": pair.chunks2 or (chunked.chunks2 if chunked else [0]),
        "links": [],
    }


def _gold(gold: Gold, scheme: Scheme) -> Json:
    adjudicator = gold.adjudicator.username if gold.adjudicator else None
    return {
        "id": gold.pk,
        "origin": gold.origin,
        "adjudicator": adjudicator,
        "created": gold.created,
        **_alignment(gold, scheme),
    }


def _work(annotation: Annotation, pair: Pair) -> Json:
    return {
        "id": annotation.pk,
        "user": annotation.user.username,
        "kind": annotation.kind,
        "status": annotation.status,
        "flagged": annotation.flagged,
        "assisted": annotation.suggestion_id is not None,
        "condition": annotation.condition,
        "after_gold": pair.reviewed is not None and (annotation.latest_id or 0) > pair.reviewed,
        "seconds": annotation.seconds,
        "guidelines": annotation.latest and annotation.latest.guidelines,
        "work": annotation.latest and _alignment(annotation.latest, pair.project.scheme),
        "comments": [comment(each) for each in annotation.comments.all()],
    }


def _practice(annotation: Annotation) -> Json:
    practice = Annotation.objects.filter(project=annotation.project_id, user=annotation.user_id, kind=Kind.PRACTICE)
    tallies = [tally for tally in practice.values_list("tally", flat=True) if tally]
    membership = annotation.project.memberships.filter(user=annotation.user_id).first()
    return {
        "number": practice.filter(pk__lte=annotation.pk).count(),
        "of": membership.practice_pairs if membership else 0,
        "score": figures([annotation.tally]).type_score if annotation.tally else None,
        "round_score": figures(tallies).type_score if tallies else None,
    }
