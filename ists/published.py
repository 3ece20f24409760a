"""JSON Lines for publishing: Ligature's own records with character offsets, each key of one type throughout."""

from collections.abc import Iterable, Mapping
from typing import Any

import orjson

from ists.jsonl import format_record
from ists.offsets import side_spans, token_spans
from ists.pairs import Pair

#: A type as the `dataset_info` of a Hugging Face data card spells it.
Feature = Mapping[str, Any]

TEXT: Feature = {"dtype": "string"}
NUMBER: Feature = {"dtype": "int32"}
TRUTH: Feature = {"dtype": "bool"}
_TEXTS: Feature = {"list": "string"}
_INDICES: Feature = {"list": "int32"}
_SPANS: Feature = {"list": _INDICES}


def format_published(pair: Pair) -> bytes:
    """Raises ValueError if a sentence differs from its tokens."""
    record = orjson.loads(format_record(pair))
    first = record["offsets1"] = token_spans(record["sentence1"], pair.tokens1)
    second = record["offsets2"] = token_spans(record["sentence2"], pair.tokens2)
    for link in record["links"]:
        link["score"] = None if link["score"] is None else float(link["score"])
        link["source_spans"] = side_spans(link["source"], first)
        link["target_spans"] = side_spans(link["target"], second)
    if not record["metadata"]:  # Parquet, to which the hub converts data sets, cannot hold an object without keys.
        del record["metadata"]
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


def features(columns: Iterable[str], provenance: Mapping[str, Feature]) -> list[Feature]:
    """The records' types. A reader that guessed them from train would fail on a modifier that only test has."""
    link = {"source": _INDICES, "target": _INDICES, "type": TEXT, "score": {"dtype": "float64"}, "modifiers": _TEXTS}
    sides = {"sentence": TEXT, "tokens": _TEXTS, "offsets": _SPANS, "chunks": _INDICES}
    metadata = _named(dict.fromkeys(columns, TEXT))
    return _named(
        {
            "id": TEXT,
            **{name + side: feature for name, feature in sides.items() for side in "12"},
            "derived_chunks": TRUTH,
            "links": {"list": _named({**link, "source_spans": _SPANS, "target_spans": _SPANS})},
            **({"metadata": {"struct": metadata}} if metadata else {}),
            "provenance": {"struct": _named(provenance)},
        }
    )


def _named(features: Mapping[str, Feature]) -> list[Feature]:
    return [{"name": name, **feature} for name, feature in features.items()]
