"""Which store is in use, what it holds, and what to do if that is nothing."""

from dataclasses import dataclass

from django.template.defaultfilters import pluralize

from annotate.graph.services import current_store
from knowledge.edges import RELATIONS
from knowledge.sources import SOURCES
from knowledge.store import StoreUnavailable

EMPTY = (
    "The knowledge graph is empty. Suggestions work without it, but cannot say that two words are related. "
    "An administrator can fill it with ConceptNet (a 500 MB download) under Admin, Knowledge imports, or with:"
)
COMMAND = "./run import_knowledge --download"
HOW_TO_FILL = f"{EMPTY} {COMMAND}"


@dataclass(frozen=True, slots=True)
class SourceCounts:
    source: str
    name: str
    credit: str
    url: str
    relations: dict[str, int]

    @property
    def edges(self) -> int:
        return sum(self.relations.values())


@dataclass(frozen=True, slots=True)
class Status:
    """`problem` says why the store cannot be reached, and `hint` how to fill an empty one."""

    store: str
    location: str
    sources: list[SourceCounts]
    problem: str = ""
    hint: str = ""

    @property
    def by_relation(self) -> dict[str, list[int]]:
        """Each relation's count in each of `sources`."""
        return {name: [source.relations.get(name, 0) for source in self.sources] for name in RELATIONS}


def status() -> Status:
    store = current_store()
    try:
        counts = store.counts()
    except StoreUnavailable as error:
        return Status(store.kind, store.location, [], problem=str(error))
    sources = [
        SourceCounts(key, source.name, source.credit, source.url, counts[key])
        for key, source in SOURCES.items()
        if key in counts
    ]
    return Status(store.kind, store.location, sources, hint="" if sources else HOW_TO_FILL)


def summary() -> str:
    """The state of the graph, for the start-up message. A store that is down is described, not raised."""
    state = status()
    if state.problem:
        return f"{state.problem} Annotation works; new suggestions wait until it is back."
    held = ", ".join(f"{each.edges:,} edge{pluralize(each.edges)} from {each.name}" for each in state.sources)
    return state.hint or f"The knowledge graph is in {state.store}, with {held}."
