"""Schemes as TOML files or as the same data in JSON: reading and writing them, and the presets."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from enum import StrEnum
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import Any, TypeVar

from ists.errors import Problems, quoted, refusal
from ists.scheme import Label, Modifier, Scheme, Sides, Unit
from ists.scheme_rules import COLOURS, MAX_DESCRIPTION, MAX_LABELS, MAX_NAME, MODIFIER_KEYS, faults, label_keys
from ists.text import read_lines

PRESETS = ("semeval", "words", "edits", "nli")
MAX_BYTES = 200_000

Value = TypeVar("Value")
Keyed = TypeVar("Keyed", Label, Modifier)
Readers = Mapping[str, Callable[[Any], object]]


@cache
def preset(name: str) -> Scheme:
    text = (Path(__file__).with_name("presets") / f"{name}.toml").read_text(encoding="utf-8")
    return parse_scheme(text, f"{name}.toml")


def scheme_named(name_or_file: str | Path) -> Scheme:
    if str(name_or_file).lower() in PRESETS:
        return preset(str(name_or_file).lower())
    if not (path := Path(name_or_file)).is_file():
        raise refusal(str(path), f"This is not a scheme. Give {', '.join(PRESETS)} or a TOML file.")
    return read_scheme(path)


def read_scheme(path: Path) -> Scheme:
    if path.stat().st_size > MAX_BYTES:
        raise refusal(path.name, f"A scheme's file may have at most {MAX_BYTES // 1000} KB.")
    return parse_scheme("".join(read_lines(path)), path.name)


def parse_scheme(text: str, file: str) -> Scheme:
    try:
        data = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        place = re.search(r" \(at line (\d+), column \d+\)", str(error))
        cause = str(error).replace(place[0], "") if place else str(error)
        raise refusal(file, f"This is not valid TOML: {cause}.", int(place[1]) if place else None) from None
    lines = [number for number, line in enumerate(text.split("\n"), 1) if re.match(r"(?i)\s*\[\[\s*labels", line)]
    return scheme_from({"name": Path(file).stem[:MAX_NAME], **data}, file, dict(enumerate(lines)))


def scheme_from(data: object, file: str = "", lines: Mapping[int, int] | None = None) -> Scheme:
    """Raises InputError with every fault. `lines` has the line of each label's heading, by its place in the list."""
    problems = Problems()

    def table(given: object, readers: Readers, what: str, line: int | None = None) -> dict[str, Any]:
        read, causes = _table(given, readers)
        for cause in causes:
            problems.add(file, line, f"{what}: {cause}")
        return read

    whole = table(data, _SCHEME, "The scheme")
    labels = [
        table(each, _LABEL, f"Label {place + 1}", (lines or {}).get(place))
        for place, each in enumerate(whole.pop("labels", ()))
    ]
    modifiers = [table(each, _MODIFIER, f"Modifier {n}") for n, each in enumerate(whole.pop("modifiers", ()), 1)]
    problems.raise_any()
    scheme = Scheme(
        **{"links": Unit.CHUNKS, **whole},
        labels=tuple(Label(**each) for each in labels),
        modifiers=tuple(Modifier(**each) for each in modifiers),
    )
    for place, cause in faults(scheme):
        problems.add(file, None if place is None else (lines or {}).get(place), cause)
    problems.raise_any()
    return _completed(scheme)


def format_scheme(scheme: Scheme) -> str:
    import tomlkit

    def said(value: Scheme | Label | Modifier) -> dict[str, Any]:
        given = ((field, getattr(value, field.name)) for field in fields(value))
        return {field.name: each for field, each in given if each != field.default and each != ()}

    whole = said(scheme)
    for name in {"labels", "modifiers"} & whole.keys():
        whole[name] = [said(each) for each in whole[name]]
    return tomlkit.dumps(whole)


def _completed(scheme: Scheme) -> Scheme:
    """The free keys go to the first labels that have none, every label has a colour, and a mirror holds both ways."""
    mirrors = {scheme.current(label.mirror): label.name for label in scheme.offered.values() if label.mirror}
    colours = cycle([each for each in COLOURS if all(label.colour != each for label in scheme.labels)] or COLOURS)
    offered = [
        replace(label, colour=label.colour or next(colours), mirror=label.mirror or mirrors.get(label.name, ""))
        for label in scheme.offered.values()
    ]
    keyed = {label.name: label for label in _with_keys(offered, label_keys(scheme))}
    labels = tuple(keyed.get(label.name) or replace(label, key="") for label in scheme.labels)
    modifiers = tuple(_with_keys(list(scheme.modifiers), MODIFIER_KEYS))
    return replace(scheme, labels=labels, modifiers=modifiers, default=scheme.current(scheme.default))


def _with_keys(items: list[Keyed], keys: str) -> list[Keyed]:
    free = (key for key in keys if all(item.key != key for item in items))
    return [replace(item, key=item.key or next(free, "")) for item in items]


def _table(given: object, readers: Readers) -> tuple[dict[str, Any], list[str]]:
    if not isinstance(given, Mapping):
        return {}, ["Expected a table of settings, with a name."]
    read, causes = {}, []
    for written, value in given.items():
        key = re.sub(r"[ -]", "_", str(written).lower()).replace("color", "colour")
        try:
            if key not in readers:
                raise ValueError(f"is not a setting. The settings are {', '.join(readers)}")
            read[key] = readers[key](value)
        except ValueError as error:
            causes.append(f"{quoted(written)} {error}.")
    return read, causes or ([] if read.get("name") else ["It needs a name."])


def _text(most: int, change: Callable[[str], str] = str) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if type(value) not in (str, int):
            raise ValueError("must be text")
        text = unicodedata.normalize("NFC", " ".join(str(value).split()))
        if len(text) > most or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
            raise ValueError(f"must have at most {most} characters, and no control character")
        return change(text)

    return read


def _choice(choices: type[StrEnum]) -> Callable[[Any], StrEnum]:
    def read(value: Any) -> StrEnum:
        if (text := str(value).strip().lower()) not in list(choices):
            raise ValueError(f"must be one of {', '.join(choices)}, not {quoted(value)}")
        return choices(text)

    return read


def _typed(what: str, *types: type) -> Callable[[Any], Any]:
    def read(value: Any) -> Any:
        if type(value) not in types:
            raise ValueError(f"must be {what}, not {quoted(value)}")
        return value

    return read


def _several(read: Callable[[Any], Value], most: int) -> Callable[[Any], tuple[Value, ...]]:
    def read_all(value: Any) -> tuple[Value, ...]:
        values = value if isinstance(value, list | tuple) else [value]
        if len(values) > most:
            raise ValueError(f"has {len(values):,} entries, and the limit is {most}")
        return tuple(map(read, values))

    return read_all


_name = _text(MAX_NAME)
_MODIFIER: Readers = {"name": _name, "description": _text(MAX_DESCRIPTION), "key": _text(MAX_NAME, str.upper)}
_LABEL: Readers = {
    **_MODIFIER,
    "colour": _text(MAX_NAME, str.lower),
    "sides": _choice(Sides),
    "mirror": _name,
    "scores": _several(_typed("whole numbers", int), 5),
    "frequencies": _several(_typed("numbers", int, float), 5),
    "starts_from": _several(_text(MAX_NAME, str.upper), 6),
    "formerly": _several(_name, 100),
    "merged_into": _name,
}
_SCHEME: Readers = {
    "name": _name,
    "links": _choice(Unit),
    "labels": _several(lambda each: each, 3 * MAX_LABELS),
    "modifiers": _several(lambda each: each, len(MODIFIER_KEYS)),
    "default": _name,
    "noali": _typed("true or false", bool),
}

SEMEVAL = preset("semeval")


def is_semeval(scheme: Scheme) -> bool:
    """Whether it is the task's own, whatever its name, descriptions, keys and colours."""
    return scheme is SEMEVAL or scheme.rules == SEMEVAL.rules
