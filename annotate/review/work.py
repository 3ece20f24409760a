"""A person's chunks and links, and the rules that they must keep."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from annotate.errors import Refused
from annotate.projects.models import Alignment, Pair, renamed
from ists.chunks import Chunks, are_valid, spans, with_leftovers
from ists.link_rules import excess, fault, singled
from ists.links import Link, meanings
from ists.scheme import NOALI, Scheme


@dataclass(frozen=True)
class Work:
    """Chunk boundaries and links, as a person sent them, with the names that their labels have in `scheme`."""

    chunks1: Chunks
    chunks2: Chunks
    links: tuple[Link, ...]
    scheme: Scheme = field(compare=False)

    @classmethod
    def from_json(cls, data: dict[str, Any], scheme: Scheme) -> Self:
        links = [*map(Link.from_json, renamed(data["links"], scheme))]
        if cause := excess(links, scheme):
            raise Refused(cause)
        return cls(tuple(data["chunks1"]), tuple(data["chunks2"]), singled(links, scheme), scheme)

    @classmethod
    def of(cls, alignment: Alignment, scheme: Scheme) -> Self:
        return cls(tuple(alignment.chunks1), tuple(alignment.chunks2), alignment.ists_links(scheme), scheme)

    def agrees_with(self, other: "Work") -> bool:
        """The same chunks and the same links, whatever their order."""
        chunks_agree = (self.chunks1, self.chunks2) == (other.chunks1, other.chunks2)
        return chunks_agree and meanings(self.links, self.scheme) == meanings(other.links, self.scheme)

    def completed(self, pair: Pair) -> "Work":
        """With a NOALI for all that is left over, where the scheme has those."""
        if not self.scheme.noali:
            return self
        spans1, spans2 = spans(self.chunks1, len(pair.tokens1)), spans(self.chunks2, len(pair.tokens2))
        return replace(self, links=with_leftovers(self.links, spans1, spans2))

    def fields(self) -> dict[str, Any]:
        """As the fields of an `Alignment`."""
        links = [link.to_json() for link in self.links]
        return {"chunks1": list(self.chunks1), "chunks2": list(self.chunks2), "links": links}


def check_chunks(pair: Pair, chunks1: Sequence[int], chunks2: Sequence[int]) -> None:
    for number, (chunks, tokens) in enumerate(((chunks1, pair.tokens1), (chunks2, pair.tokens2)), 1):
        if not are_valid(chunks, len(tokens)):
            raise Refused(f"Sentence {number}'s chunks must start at token 0 and rise, staying below {len(tokens)}.")
        if len(chunks) < len(tokens) and not pair.project.scheme.chunked:
            raise Refused(f"This project links words, so each token of sentence {number} must start a chunk.")


def check(pair: Pair, work: Work, *, finished: bool, inherited: Iterable[Link] = ()) -> None:
    """Refuse work that breaks the scheme's rules. `inherited` links may be irregular until they are touched."""
    check_chunks(pair, work.chunks1, work.chunks2)
    untouched = {link.meaning for link in inherited}
    spans1, spans2 = spans(work.chunks1, len(pair.tokens1)), spans(work.chunks2, len(pair.tokens2))
    aligned1 = {token for link in work.links if link.aligned for token in link.source}
    aligned2 = {token for link in work.links if link.aligned for token in link.target}
    seen = set()
    for number, link in enumerate(work.links, 1):
        if link.meaning not in untouched:
            cause = (
                fault(link, work.scheme) or _side_fault(1, link.source, spans1) or _side_fault(2, link.target, spans2)
            )
            if link.sides in seen:
                cause = "it joins the same words as an earlier link"
            if not link.aligned and (aligned1.intersection(link.source) or aligned2.intersection(link.target)):
                cause = (
                    cause
                    or f"it {'is NOALI' if link.type == NOALI else 'has one side'}, yet its words are in another link"
                )
            if finished and not link.type:
                cause = cause or "it has no label yet"
            if cause:
                raise Refused(f"Link {number} cannot be saved: {cause}.")
        seen.add(link.sides)


def _side_fault(sentence: int, side: Collection[int], chunks: Sequence[range]) -> str:
    chosen = set(side)
    whole = {token for chunk in chunks if chunk.start in chosen and chosen.issuperset(chunk) for token in chunk}
    if chosen != whole or len(chosen) < len(side):
        return f"its words in sentence {sentence} are not whole chunks of that sentence, each word once"
    return ""
