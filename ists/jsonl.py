"""Ligature's own JSON records, which lose nothing."""

from collections.abc import Mapping, Sequence
from typing import Any

import orjson

from ists.chunks import Chunks, are_valid
from ists.errors import quoted
from ists.links import Link
from ists.pairs import Pair
from ists.records import Record, texts_of
from ists.scheme import Scheme
from ists.suggestions import Suggestion, without_advice
from ists.tokens import letters
from ists.wa import check_tokens

_OWN_KEYS = frozenset(
    {"id", "derived_chunks", "links", "confidence", "metadata", "provenance"}
    | {name + side for name in ("sentence", "tokens", "offsets", "chunks") for side in "12"}
)


def format_record(pair: Pair) -> bytes:
    return orjson.dumps(_record(pair), option=orjson.OPT_APPEND_NEWLINE)


def format_suggestion(
    pair: Pair, suggestion: Suggestion, scheme: Scheme, score: float, shares: Sequence[float]
) -> bytes:
    """A record whose links have their confidence, evidence and share of `score`. A NOALI's confidence is not known."""
    applied = suggestion.applied_to(pair, scheme)
    record, links = _record(applied), [each.to_json() for each in suggestion.links]
    links += map(without_advice, (applied.links or ())[len(links) :])
    record |= {"chunks1": suggestion.chunks1, "chunks2": suggestion.chunks2, "derived_chunks": False}
    links = [{**link, "share": share} for link, share in zip(links, shares, strict=True)]
    record |= {"links": links, "provenance": None, "score": score}
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


def _record(pair: Pair) -> dict[str, Any]:
    text1, text2 = texts_of(pair)
    provenance, derived = (pair.provenance, pair.derived_chunks) if isinstance(pair, Record) else (None, None)
    chunks1, chunks2 = derived or (pair.chunks1, pair.chunks2)
    return {
        "id": pair.id,
        "sentence1": text1,
        "sentence2": text2,
        "tokens1": pair.tokens1,
        "tokens2": pair.tokens2,
        "chunks1": chunks1,
        "chunks2": chunks2,
        "derived_chunks": derived is not None,
        "links": None if pair.links is None else [link.to_json() for link in pair.links],
        "metadata": pair.metadata,
        "provenance": provenance,
    }


def is_own(record: Mapping[str, Any]) -> bool:
    """Another system's record may leave the tokens out: its links then count the words of its sentences."""
    if "tokens1" in record and "tokens2" in record:
        return True
    links = record.get("links")
    linked = isinstance(links, list) and all(isinstance(link, dict) and "source" in link for link in links)
    return linked and isinstance(record.get("sentence1"), str) and isinstance(record.get("sentence2"), str)


def own_pair(record: dict[str, Any]) -> Pair:
    tokens1, tokens2 = (
        tokens_from(record[key], key)
        if (key := f"tokens{side}") in record
        else tuple(record[f"sentence{side}"].split())
        for side in "12"
    )
    chunks1, chunks2 = _chunks(record, "chunks1", len(tokens1)), _chunks(record, "chunks2", len(tokens2))
    if (chunks1 is None) != (chunks2 is None):
        raise ValueError('Give both "chunks1" and "chunks2", or neither.')
    given = record.get("links")
    if not (given is None or isinstance(given, list)):
        raise ValueError('"links" must be a list.')
    links = None if given is None else tuple([_link(link, len(tokens1), len(tokens2)) for link in given])
    confidences = tuple(
        (link.source, link.target, confidence)
        for link, data in zip(links or (), given or (), strict=True)
        if (confidence := _confidence(data)) is not None
    )
    # A score that `align` made from its links is no column of the pair, and must not replace one of that name.
    scored = links is not None and "provenance" in record and all("share" in link for link in record["links"])
    own = _OWN_KEYS | {"score"} if scored else _OWN_KEYS
    metadata = {**_object(record, "metadata"), **{key: record[key] for key in record if key not in own}}
    texts = _text(record.get("sentence1"), tokens1), _text(record.get("sentence2"), tokens2)
    if any(letters(text) != letters("".join(tokens)) for text, tokens in zip(texts, (tokens1, tokens2), strict=True)):
        raise ValueError("A sentence differs from its tokens. Change both, or remove the tokens, chunks and links.")
    derived = None
    if record.get("derived_chunks") and chunks1 and chunks2:
        derived, chunks1, chunks2 = (chunks1, chunks2), None, None
    provenance = _object(record, "provenance") or None
    known = (texts, provenance, derived, "", confidences, _confidence(record))
    return Record(id_from(record.get("id")), tokens1, tokens2, chunks1, chunks2, links, metadata, *known)


def _confidence(data: Mapping[str, Any]) -> float | None:
    value = data.get("confidence")
    if value is not None and (type(value) not in (int, float) or not 0 <= value <= 1):
        raise ValueError(f"A confidence is a number from 0 to 1, not {quoted(value)}.")
    return value


def _text(value: object, tokens: tuple[str, ...]) -> str:
    return value if isinstance(value, str) else " ".join(tokens)


def id_from(value: object) -> str | None:
    if isinstance(value, list | dict | bool):
        raise ValueError("The id must be a number or text.")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None else str(value).strip() or None


def _object(record: dict[str, Any], key: str) -> dict[str, Any]:
    value = record.get(key) or {}
    if not isinstance(value, dict):
        raise ValueError(f'"{key}" must be an object.')
    return value


def tokens_from(value: object, key: str) -> tuple[str, ...]:
    if not (isinstance(value, list) and {*map(type, value)} <= {str} and all(value)):
        raise ValueError(f"{quoted(key)} must be a list of tokens, none of them empty.")
    return tuple(value)


def _chunks(record: dict[str, Any], key: str, length: int) -> Chunks | None:
    value = record.get(key)
    if value is None:
        return None
    if not _are_indices(value) or not are_valid(value, length):
        raise ValueError(f'"{key}" must list the token that starts each chunk, in order, from 0.')
    return tuple(value)


def _link(data: object, length1: int, length2: int) -> Link:
    if not isinstance(data, dict) or not (_are_indices(data.get("source")) and _are_indices(data.get("target"))):
        raise ValueError('A link needs "source" and "target": lists of token indices, from 0.')
    modifiers = data.get("modifiers") or []
    if not isinstance(modifiers, list) or not (data["source"] or data["target"]):
        raise ValueError('A link needs tokens on at least one side, and its "modifiers" are a list.')
    name, *tags = ("" if tag is None else str(tag).strip() for tag in (data.get("type"), *modifiers))
    link = Link(tuple(data["source"]), tuple(data["target"]), name, _score(data.get("score")), tuple(tags))
    check_tokens(link, length1, length2)
    return link


def _score(value: object) -> float | None:
    if value in (None, "NIL"):
        return None
    try:
        score = float(str(value))
    except ValueError:
        raise ValueError(f"The score must be a number from 0 to 5, or null, not {quoted(value)}.") from None
    return int(score) if score.is_integer() else score


def _are_indices(value: object) -> bool:
    return isinstance(value, list) and {*map(type, value)} <= {int} and min(value or [0]) >= 0
