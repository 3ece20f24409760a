"""What an aligner says of a pair: links with their confidence, runners-up and evidence."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from ists.chunks import Chunks, with_leftovers
from ists.links import Link
from ists.pairs import Pair
from ists.scheme import Scheme
from ists.scheme_files import SEMEVAL


@dataclass(frozen=True, slots=True)
class Evidence:
    """One reason for a link, as a sentence for annotators: "Waziristan is part of Pakistan".

    `source` is the name to credit ("ConceptNet"), and is empty where no resource was used.
    Evidence from the graph names its `edges`, each as (start, relation, end), says whether they are the project's
    `own`, and which type it `implies`. Its `effect` on the label is "decided", "weighed" (along with what else
    differs), "agrees" or "overruled".
    """

    rule: str
    text: str
    source: str = ""
    edges: tuple[tuple[str, str, str], ...] = ()
    own: bool = False
    implies: str = ""
    effect: str = ""

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "edges": [list(edge) for edge in self.edges]}


@dataclass(frozen=True, slots=True)
class Alternative:
    """A runner-up type for a link, with its likeliest score."""

    type: str
    score: int | None
    probability: float


@dataclass(frozen=True, slots=True)
class SuggestedLink:
    """`confidence` is the probability that tokens, type and score are all right, and `sides` that the tokens are."""

    link: Link
    confidence: float
    alternatives: tuple[Alternative, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    sides: float = 1.0

    def to_json(self) -> dict[str, Any]:
        return {
            **self.link.to_json(),
            "confidence": round(self.confidence, 3),
            "alternatives": [asdict(alternative) for alternative in self.alternatives],
            "evidence": [evidence.to_json() for evidence in self.evidence],
        }


@dataclass(frozen=True, slots=True)
class Suggestion:
    """The links of one pair, without the NOALI of the chunks that are left over.

    `confidence` is the probability that the whole pair needs no correction.
    """

    chunks1: Chunks
    chunks2: Chunks
    links: tuple[SuggestedLink, ...]
    confidence: float

    def applied_to(self, pair: Pair, scheme: Scheme = SEMEVAL) -> Pair:
        """`pair` with these chunks and links. Where the scheme has NOALI, every token is covered."""
        pair = replace(pair, chunks1=self.chunks1, chunks2=self.chunks2)
        links = tuple(suggested.link for suggested in self.links)
        return replace(pair, links=with_leftovers(links, pair.spans1, pair.spans2) if scheme.noali else links)


def without_advice(link: Link) -> dict[str, Any]:
    """A link as a suggestion's JSON has it, where nothing is known of how sure it is."""
    return {**link.to_json(), "confidence": None, "alternatives": [], "evidence": []}
