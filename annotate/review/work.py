"""A person's chunks and links, and the rules that they must keep."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from annotate.errors import Refused
from annotate.projects.models import Alignment, Pair
from ists.chunks import Chunks, are_valid, spans, with_leftovers
from ists.links import SCORES, Link, meanings


@dataclass(frozen=True)
class Work:
    """Chunk boundaries and links, as a person sent them."""

    chunks1: Chunks
    chunks2: Chunks
    links: tuple[Link, ...]

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(tuple(data["chunks1"]), tuple(data["chunks2"]), tuple(map(Link.from_json, data["links"])))

    @classmethod
    def of(cls, alignment: Alignment) -> Self:
        return cls(tuple(alignment.chunks1), tuple(alignment.chunks2), tuple(map(Link.from_json, alignment.links)))

    def agrees_with(self, other: "Work") -> bool:
        """The same chunks and the same links, whatever their order."""
        chunks_agree = (self.chunks1, self.chunks2) == (other.chunks1, other.chunks2)
        return chunks_agree and meanings(self.links) == meanings(other.links)

    def completed(self, pair: Pair) -> "Work":
        """With a NOALI for all that is left over."""
        spans1, spans2 = spans(self.chunks1, len(pair.tokens1)), spans(self.chunks2, len(pair.tokens2))
        return Work(self.chunks1, self.chunks2, with_leftovers(self.links, spans1, spans2))

    def fields(self) -> dict[str, Any]:
        """As the fields of an `Alignment`."""
        links = [link.to_json() for link in self.links]
        return {"chunks1": list(self.chunks1), "chunks2": list(self.chunks2), "links": links}


def check_chunks(pair: Pair, chunks1: Sequence[int], chunks2: Sequence[int]) -> None:
    for number, (chunks, tokens) in enumerate(((chunks1, pair.tokens1), (chunks2, pair.tokens2)), 1):
        if not are_valid(chunks, len(tokens)):
            raise Refused(f"Sentence {number}'s chunks must start at token 0 and rise, staying below {len(tokens)}.")


def check(pair: Pair, work: Work, inherited: Iterable[Link] = ()) -> None:
    """Refuse work that breaks the task's rules. `inherited` links may be irregular until they are touched."""
    check_chunks(pair, work.chunks1, work.chunks2)
    untouched = {link.meaning for link in inherited}
    spans1, spans2 = spans(work.chunks1, len(pair.tokens1)), spans(work.chunks2, len(pair.tokens2))
    aligned1 = {token for link in work.links if link.aligned for token in link.source}
    aligned2 = {token for link in work.links if link.aligned for token in link.target}
    seen = set()
    for number, link in enumerate(work.links, 1):
        if link.meaning not in untouched:
            fault = _label_fault(link) or _side_fault(1, link.source, spans1) or _side_fault(2, link.target, spans2)
            if link.sides in seen:
                fault = "it joins the same words as an earlier link"
            if not link.aligned and (aligned1.intersection(link.source) or aligned2.intersection(link.target)):
                fault = fault or "it is NOALI, yet its words are in another link"
            if fault:
                raise Refused(f"Link {number} cannot be saved: {fault}.")
        seen.add(link.sides)


def _label_fault(link: Link) -> str:
    if len(set(link.modifiers)) < len(link.modifiers):
        return "it repeats FACT or POL"
    if link.type in SCORES:
        if not link.aligned:
            return f"{link.type} needs words from both sentences"
        if link.score not in SCORES[link.type]:
            return f"{link.type} takes a score of {', '.join(map(str, SCORES[link.type]))}"
    elif link.type != "NOALI" or link.aligned or not (link.source or link.target) or link.score is not None:
        return "a chunk with no counterpart is NOALI, with words from one sentence and no score"
    return ""


def _side_fault(sentence: int, side: Collection[int], chunks: Sequence[range]) -> str:
    chosen = set(side)
    whole = {token for chunk in chunks if chosen.issuperset(chunk) for token in chunk}
    if chosen != whole or len(chosen) < len(side):
        return f"its words in sentence {sentence} are not whole chunks of that sentence, each word once"
    return ""
