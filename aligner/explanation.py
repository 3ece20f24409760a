"""A suggestion put into words: what each link says, its reasons, and its share of the score. Imports no torch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from aligner.lexical import is_punctuation
from aligner.similarity import Share, similarity
from ists.drawing import words_of
from ists.languages import ENGLISH, Languages
from ists.links import Link
from ists.pairs import Pair
from ists.records import texts_of
from ists.scheme import Scheme
from ists.scheme_files import SEMEVAL
from ists.suggestions import Evidence, Suggestion
from ists.tokens import letters

#: The summary names so many differences, and so many phrases in a list.
_MOST = 4
#: The least score for each, after the scale that the STS tasks gave their annotators.
_VERDICTS = (
    (4.5, "The sentences mean much the same."),
    (3.5, "The sentences mostly agree, and differ in details."),
    (2.5, "The sentences roughly agree, but something important differs or is missing."),
    (1.5, "The sentences say different things, but share some details."),
    (0.5, "The sentences say different things, perhaps on one topic."),
    (0.0, "The sentences have little or nothing in common."),
)
#: What a label says, if it starts from just one SemEval type.
_CLAIMS = {
    "EQUI": "{0} means the same as {1}",
    "OPPO": "{0} is the opposite of {1}",
    "SPE1": "{0} is more specific than {1}",
    "SPE2": "{1} is more specific than {0}",
    "SIMI": "{0} and {1} are of one kind, but differ",
    "REL": "{0} is related to {1}",
}
_EFFECTS = {"decided": "decides the label", "weighed": "but more differs", "overruled": "overruled by the model"}


def explain(
    pair: Pair, suggestion: Suggestion, scheme: Scheme = SEMEVAL, languages: Languages = ENGLISH
) -> dict[str, Any]:
    """As JSON. `links` are the suggestion's, and `rest` holds the other words, except for punctuation on its own."""
    scored = similarity(replace(pair, links=tuple(each.link for each in suggestion.links)), scheme, languages)
    rest = [
        replace(share, link=_trimmed(pair, share.link))
        for share in scored.rest
        if share.points or share.lost or _has_words(pair, share.link)
    ]
    links = [
        {
            **suggested.to_json(),
            **_told(pair, share, _claim(pair, share.link, scheme)),
            "reasons": [_reason(each, share.link) for each in suggested.evidence],
        }
        for suggested, share in zip(suggestion.links, scored.links, strict=True)
    ]
    verdict = next(words for least, words in _VERDICTS if scored.score >= least)
    return {
        **dict(zip(("text1", "text2"), texts_of(pair), strict=True)),
        "tokens1": list(pair.tokens1),
        "tokens2": list(pair.tokens2),
        "chunks1": list(suggestion.chunks1),
        "chunks2": list(suggestion.chunks2),
        "links": links,
        "rest": [
            {"source": list(share.link.source), "target": list(share.link.target)}
            | _told(pair, share, "The rest is unchanged." if share.link.aligned else _only(pair, [share.link]))
            for share in rest
        ],
        "summary": [verdict, *_summary(pair, scored.links, rest, scheme)],
        "score": scored.score,
    }


def _told(pair: Pair, share: Share, sentence: str) -> dict[str, Any]:
    first, second = _sides(pair, share.link)
    return {"words1": first, "words2": second, "sentence": sentence, "share": share.points, "lost": share.lost}


def _summary(pair: Pair, linked: Sequence[Share], rest: Sequence[Share], scheme: Scheme) -> Iterator[str]:
    """What both say, the links that cost most, and what only one says."""
    worded = [share for share in linked if _has_words(pair, share.link)]
    same = [share for share in worded if _is_identical(pair, share.link) and not share.lost]
    if same:
        yield f"Both have {_listed([_sides(pair, share.link)[0] for share in same])}."
    differing = sorted((share for share in worded if share not in same), key=lambda each: (-each.lost, -each.points))
    yield from (_claim(pair, share.link, scheme) for share in differing[:_MOST])
    for side in (0, 1):
        if alone := [share.link for share in rest if not share.link.sides[1 - side]]:
            yield _only(pair, alone)


def _claim(pair: Pair, link: Link, scheme: Scheme) -> str:
    first, second = (f"“{words}”" for words in _sides(pair, link))
    types, label = scheme.semeval_types_of(link.type), scheme.offered.get(link.type)
    notes = [each.description or each.name for each in scheme.modifiers if each.name in link.modifiers]
    if link.aligned and len(types) == 1:
        identical = types == ["EQUI"] and _is_identical(pair, link)
        claim = f"Both have {first}" if identical else _CLAIMS[types[0]].format(first, second)
    else:
        claim = f"{first} answers to {second}" if link.aligned else _only(pair, [link]).removesuffix(".")
        if label and label.name != scheme.default:
            notes.insert(0, ": ".join(filter(None, (label.name, label.description))))
    return f"{claim} ({'; '.join(notes)})." if notes else f"{claim}."


def _only(pair: Pair, links: Sequence[Link]) -> str:
    side = 0 if links[0].source else 1
    return f"Only sentence {side + 1} has {_listed([_sides(pair, link)[side] for link in links])}."


def _reason(evidence: Evidence, link: Link) -> str:
    """Evidence never stands silently beside a label that it speaks against."""
    against = f"implies {evidence.implies}" if evidence.implies not in ("", link.type) else ""
    effect = _EFFECTS.get(evidence.effect) if against or evidence.effect == "decided" else ""
    notes = "; ".join(filter(None, (evidence.source, ", ".join(filter(None, (against, effect))))))
    return f"{evidence.text} ({notes})" if notes else evidence.text


def _listed(phrases: Sequence[str]) -> str:
    quoted = [f"“{phrase}”" for phrase in dict.fromkeys(phrases)]
    if len(quoted) > _MOST + 1:
        quoted[_MOST:] = [f"{len(quoted) - _MOST} more"]
    return " and ".join(filter(None, (", ".join(quoted[:-1]), quoted[-1])))


def _trimmed(pair: Pair, link: Link) -> Link:
    """Without the punctuation at its ends, unless that is all it has."""
    sides = []
    for tokens, places in ((pair.tokens1, link.source), (pair.tokens2, link.target)):
        worded = [place for place in places if not is_punctuation(tokens[place])] or places
        sides.append(tuple(place for place in places if worded[0] <= place <= worded[-1]))
    return replace(link, source=sides[0], target=sides[1])


def _sides(pair: Pair, link: Link) -> tuple[str, str]:
    return words_of(pair.tokens1, link.source), words_of(pair.tokens2, link.target)


def _is_identical(pair: Pair, link: Link) -> bool:
    first, second = _sides(pair, link)
    return letters(first).casefold() == letters(second).casefold()


def _has_words(pair: Pair, link: Link) -> bool:
    return not is_punctuation("".join(_sides(pair, link)))
