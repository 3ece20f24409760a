"""ConceptNet's assertions dump: edge URI, relation, start, end and JSON, with tabs between them."""

import math
from collections.abc import Iterator
from pathlib import Path

import orjson

from knowledge.edges import RELATIONS, Edge
from knowledge.importers.lines import OnRead, bad_line, read_lines
from knowledge.sources import CONCEPTNET

#: MannerOf is ConceptNet's IsA for verbs.
_KEPT = {f"/r/{name}".encode(): name for name in RELATIONS} | {b"/r/MannerOf": "IsA"}
_EXPECTED = "five tab-separated fields: edge URI, relation, start, end, and JSON with a weight"


def read(path: Path, on_read: OnRead) -> Iterator[Edge]:
    """The English-to-English edges of the known relations, without their sense tags."""
    for number, line in enumerate(read_lines(path, on_read), start=1):
        try:
            uri, relation, start, end, details = line.split(b"\t")
            if not (uri.startswith(b"/a/") and details.endswith((b"}\n", b"}\r\n"))):
                _check_unusual(uri, details)
            if start.startswith(b"/c/en/") and end.startswith(b"/c/en/") and relation in _KEPT:
                weight = float(orjson.loads(details)["weight"])
                if not math.isfinite(weight):
                    raise ValueError(weight)
                yield Edge.of(_text(start), _KEPT[relation], _text(end), CONCEPTNET, weight)
        except (ValueError, KeyError, TypeError) as error:
            if line.strip():
                raise bad_line(path, number, line, "ConceptNet", _EXPECTED) from error


def _check_unusual(uri: bytes, details: bytes) -> None:
    """A whole last row may lack its line end, but a cut one may also happen to stop at a brace."""
    orjson.loads(details)
    if not uri.startswith(b"/a/"):
        raise ValueError(uri)


def _text(uri: bytes) -> str:
    return uri.split(b"/", 4)[3].decode()
