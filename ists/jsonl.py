"""JSON Lines: other people's records of raw text, and Ligature's own, which lose nothing."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import orjson

from ists.chunks import Chunks, are_valid
from ists.columns import Columns, find, needed
from ists.errors import Problems, quoted, refusal
from ists.filesets import Table
from ists.languages import Languages
from ists.limits import MAX_METADATA, TOO_MUCH_METADATA
from ists.links import Link
from ists.pairs import Pair
from ists.records import Record, texts_of
from ists.scheme import Scheme
from ists.suggestions import Suggestion, without_advice
from ists.tables import tokens_of
from ists.text import read_lines
from ists.wa import check_tokens

_OWN_KEYS = frozenset(
    {"id", "derived_chunks", "links", "metadata", "provenance"}
    | {name + side for name in ("sentence", "tokens", "chunks") for side in "12"}
)
_find = lru_cache(maxsize=64)(find)


def format_record(pair: Pair) -> bytes:
    return orjson.dumps(_record(pair), option=orjson.OPT_APPEND_NEWLINE)


def format_suggestion(pair: Pair, suggestion: Suggestion, scheme: Scheme) -> bytes:
    """A record whose links have their confidence and evidence. That of a leftover chunk's NOALI is not known."""
    applied = suggestion.applied_to(pair, scheme)
    record, links = _record(applied), [each.to_json() for each in suggestion.links]
    links += map(without_advice, (applied.links or ())[len(links) :])
    record |= {"chunks1": suggestion.chunks1, "chunks2": suggestion.chunks2, "derived_chunks": False}
    record |= {"links": links, "provenance": None}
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


def read_records(path: Path, problems: Problems) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(read_lines(path), 1):
        if not (line := line.strip()):
            continue
        if line in ("[", "{") or (number == 1 and line.startswith("[{")):
            raise refusal(path.name, "This is one JSON document. JSON Lines has one object on each line.", number)
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            problems.add(path.name, number, f"This is not valid JSON: {error.msg}, at column {error.colno}.")
            continue
        if not isinstance(record, dict):
            problems.add(path.name, number, "Expected a JSON object.")
        elif "\\u0000" in line.replace("\\\\", ""):
            problems.add(path.name, number, "The text holds a NUL character.")
        else:
            yield number, record


def read_jsonl(table: Table, columns: Columns, languages: Languages, problems: Problems) -> Iterator[tuple[int, Pair]]:
    name, any_read = table.path.name, False
    for number, record in read_records(table.path, problems):
        if not is_own(record) and not any_read and _find(tuple(record), columns) is None:
            raise needed(name, number, list(record), columns)
        any_read = True
        try:
            pair = _own_pair(record) if is_own(record) else _raw_pair(record, columns, languages)
            orjson.dumps([[[record]]])  # What is nested too deeply to be exported later is found now.
            if pair.metadata and len(orjson.dumps(pair.metadata).decode()) > MAX_METADATA:
                raise ValueError(TOO_MUCH_METADATA)
        except orjson.JSONEncodeError:
            problems.add(name, number, "The record is nested too deeply.")
        except ValueError as error:
            problems.add(name, number, str(error))
        else:
            yield number, pair


def is_own(record: Mapping[str, Any]) -> bool:
    return "tokens1" in record and "tokens2" in record


def _raw_pair(record: dict[str, Any], columns: Columns, languages: Languages) -> Pair:
    keys = tuple(record)
    places = _find(keys, columns)
    if places is None:
        raise ValueError(f"The record lacks a key that the first has. It has {', '.join(map(quoted, keys[:30]))}.")
    first, second = (
        _sentence(record, keys[place], language) for place, language in zip(places[:2], languages, strict=True)
    )
    pair_id = None if places.id is None else _id(record[keys[places.id]])
    metadata = {key: record[key] for i, key in enumerate(keys) if i not in places}
    texts = _text(record[keys[places.sentence1]], first), _text(record[keys[places.sentence2]], second)
    return Record(pair_id, first, second, metadata=metadata, texts=texts)


def _own_pair(record: dict[str, Any]) -> Pair:
    tokens1, tokens2 = _tokens(record, "tokens1"), _tokens(record, "tokens2")
    chunks1, chunks2 = _chunks(record, "chunks1", len(tokens1)), _chunks(record, "chunks2", len(tokens2))
    if (chunks1 is None) != (chunks2 is None):
        raise ValueError('Give both "chunks1" and "chunks2", or neither.')
    links = record.get("links")
    if links is not None:
        if not isinstance(links, list):
            raise ValueError('"links" must be a list.')
        links = tuple(_link(link, len(tokens1), len(tokens2)) for link in links)
    metadata = {**_object(record, "metadata"), **{key: record[key] for key in record if key not in _OWN_KEYS}}
    texts = _text(record.get("sentence1"), tokens1), _text(record.get("sentence2"), tokens2)
    if any(_letters([text]) != _letters(tokens) for text, tokens in zip(texts, (tokens1, tokens2), strict=True)):
        raise ValueError("A sentence differs from its tokens. Change both, or remove the tokens, chunks and links.")
    derived = None
    if record.get("derived_chunks") and chunks1 and chunks2:
        derived, chunks1, chunks2 = (chunks1, chunks2), None, None
    provenance = _object(record, "provenance") or None
    return Record(
        _id(record.get("id")), tokens1, tokens2, chunks1, chunks2, links, metadata, texts, provenance, derived
    )


def _text(value: object, tokens: tuple[str, ...]) -> str:
    return value if isinstance(value, str) else " ".join(tokens)


def _letters(words: Sequence[str]) -> str:
    return "".join("".join(words).split())


def _id(value: object) -> str | None:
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


def _sentence(record: dict[str, Any], key: str, language: str) -> tuple[str, ...]:
    value = record[key]
    if isinstance(value, dict | bool):
        raise ValueError(f"{quoted(key)} must be text or a list of tokens.")
    return _tokens(record, key) if isinstance(value, list) else tokens_of("" if value is None else str(value), language)


def _tokens(record: dict[str, Any], key: str) -> tuple[str, ...]:
    value = record[key]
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
