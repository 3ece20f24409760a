"""Gold pairs that are drawn in the guidelines. Pinning one shows its answer to everyone in the project."""

from collections.abc import Collection, Mapping
from typing import Any, TypedDict

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

import ists.pairs
from annotate.errors import Refused
from annotate.guidelines.markdown import pinned
from annotate.projects.models import Pair, Project, State, renamed
from annotate.review.access import work_in_hand
from annotate.review.gold import gold_of
from ists.drawing import draw
from ists.links import Link
from ists.scheme import Scheme

MAX_EXAMPLES = 20
#: The room that a drawing has in the editor's dialog, in pixels.
_WIDTH = 700


class Example(TypedDict):
    pair: int
    tokens1: list[str]
    tokens2: list[str]
    chunks1: list[int]
    chunks2: list[int]
    links: list[dict[str, Any]]


def examples_for(project: Project, text: str, earlier: Mapping[str, Example]) -> dict[str, Example]:
    """The pairs that `text` pins, with their gold as it is now. One without gold stays as it was `earlier`."""
    keys = pinned(text)
    if len(keys) > MAX_EXAMPLES:
        raise Refused(f"The guidelines draw {len(keys):,} pairs, and can hold {MAX_EXAMPLES}.")
    now = _as_settled(project, keys)
    for key in keys:
        if key not in now and key not in earlier:
            state = project.pairs.filter(key=key).values_list("state", flat=True).first()
            cause = f"Pair {key} is {state}" if state else f"{project} has no pair “{key}”"
            raise Refused(f"{cause}, and only a gold pair can be an example.")
    _refuse_if_awaited(project, [each for key, each in now.items() if each != earlier.get(key)])
    return {key: now.get(key) or earlier[key] for key in keys}


def outdated(project: Project, examples: Mapping[str, Example]) -> list[str]:
    """The keys of those that no longer show their pair's gold."""
    now = _as_settled(project, examples)
    return [key for key, example in examples.items() if now.get(key) != example]


def given_away(project: Project, examples: Collection[Example]) -> QuerySet[Pair]:
    """The examples' own pairs, and any others with the same sentences."""
    digests = Pair.objects.filter(pk__in=[example["pair"] for example in examples]).values("digest")
    return project.all_pairs.filter(digest__in=digests)


def _as_settled(project: Project, keys: Collection[str]) -> dict[str, Example]:
    pairs = project.all_pairs.filter(key__in=keys, position__isnull=False).values_list("pk", flat=True)
    return {
        gold.pair.key: Example(
            pair=gold.pair_id,
            tokens1=gold.pair.tokens1,
            tokens2=gold.pair.tokens2,
            chunks1=gold.chunks1,
            chunks2=gold.chunks2,
            links=gold.links,
        )
        for gold in gold_of(project).filter(pair__in=list(pairs)).order_by()
    }


def _refuse_if_awaited(project: Project, examples: Collection[Example]) -> None:
    """No one is shown the answer to a pair that they are working on, or that the queue has yet to give out."""
    held = Exists(work_in_hand().filter(pair=OuterRef("pk"), user__memberships__project=project))
    keys = {example["pair"] for example in examples}
    for pk, key, state, in_hand in given_away(project, examples).values_list("pk", "key", "state", held):
        if state == State.OPEN or (in_hand and state in (State.GOLD, State.DISPUTED)):
            twin = "" if pk in keys else ", which has the same sentences as an example,"
            raise Refused(
                f"Pair {key}{twin} is still being annotated or practised on, and the example would give its answer "
                "away. Wait for that, or pin another pair."
            )


def drawing(key: str, example: Example, scheme: Scheme) -> SafeString:
    pair = ists.pairs.Pair(
        key,
        tuple(example["tokens1"]),
        tuple(example["tokens2"]),
        tuple(example["chunks1"]),
        tuple(example["chunks2"]),
        links=tuple(map(Link.from_json, renamed(example["links"], scheme))),
    )
    return format_html(
        '<figure class="example"><figcaption>Example: pair {}</figcaption>'
        '<div class="scroll" tabindex="0">{}</div></figure>',
        key,
        mark_safe(draw(pair, scheme, width=_WIDTH)),  # It escapes all its text.
    )
