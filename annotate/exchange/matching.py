"""Which of an import's rows a project has already, and what they would change in those pairs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import orjson

from annotate.exchange.spool import Row, Spool, suggestion_of
from annotate.projects.models import Pair, Project
from annotate.review.models import Gold
from annotate.review.replacing import worked_on
from annotate.suggestions.models import Suggestion
from ists.links import Link, meanings
from ists.records import Record, as_record
from ists.splitting import on_tokens
from ists.tokens import letters

#: Text is nearly the same if each sentence keeps this much of its letters, and the two together that much.
_ALIKE_EACH, _ALIKE_BOTH = 80, 90
_EXAMPLES = 5


@dataclass
class Counts:
    """Each good row is `added`, `already_there`, `changed` or `held_back`."""

    added: int = 0
    already_there: int = 0
    changed: int = 0
    #: It would change a pair that people have worked on.
    held_back: int = 0
    bad: int = 0
    #: The rest count some of those again. Rows that repeat an earlier row's sentences:
    repeated: int = 0
    #: Rows with a known id and nearly its pair's text, and those of them whose pair people have worked on.
    similar: int = 0
    similar_worked_on: int = 0
    #: Of the added pairs.
    gold: int = 0
    suggested: int = 0
    renumbered: int = 0
    #: Of the changed pairs: they got a system's predictions.
    predicted: int = 0


class Change(NamedTuple):
    """What a row does to a pair that is there."""

    pair: int
    row: Row
    #: A new pair with the row's text and tokens takes its place.
    replaces: bool = False
    chunks: bool = False
    gold: bool = False
    #: The columns of a `Suggestion` row, on the pair's own tokens.
    suggestion: dict[str, Any] | None = None

    @property
    def overwrites(self) -> bool:
        return self.replaces or self.chunks or self.gold


class Similar(NamedTuple):
    id: str
    old: tuple[str, str]
    new: tuple[str, str]


class Matched(NamedTuple):
    new: list[Row]
    changes: list[Change]
    #: Those of the new rows' ids that other pairs have.
    taken: set[str]


@dataclass
class Matcher:
    """A pair is known by its sentences. The nth row with them is the nth such pair, or the one with its id."""

    project: Project
    spool: Spool
    counts: Counts = field(default_factory=Counts)
    examples: list[Similar] = field(default_factory=list)

    def __post_init__(self) -> None:
        import numpy as np

        self._digests, times = np.unique(np.frombuffer(self.spool.digests, np.int64), return_counts=True)
        self._repeated = set(self._digests[times > 1].tolist())
        #: For sentences that the files repeat: the pairs that no row has claimed yet.
        self._unclaimed: dict[int, dict[str, int | None]] = {}
        self._replaced: set[int] = set()
        self.counts.repeated = self.spool.count - len(self._digests)
        self.counts.bad = len(self.spool.findings.problems)

    def slices(self) -> Iterator[Matched]:
        for rows in self.spool.slices():
            new, known = self._known(rows) if self.project.last_position else (rows, {})
            self.counts.already_there += len(rows) - len(new)
            changes = list(self._changes(known))
            self.counts.already_there -= len(changes)
            taken, similar = self._namesakes(new)
            if self.spool.options.replace and similar:
                replacing = {id(change.row) for change in similar}
                new, changes = [row for row in new if id(row) not in replacing], changes + similar
            self.counts.added += len(new)
            yield Matched(new, self._allowed(changes), taken)

    def _known(self, rows: list[Row]) -> tuple[list[Row], dict[int, Row]]:
        """The new rows, and the others by their pairs' ids, as far as they could change them."""
        found = self._pairs_with({row.digest for row in rows} - self._unclaimed.keys())
        self._unclaimed |= {digest: pairs for digest, pairs in found.items() if digest in self._repeated}
        new, known = [], {}
        for row in rows:
            if not (pairs := self._unclaimed.get(row.digest) or found.get(row.digest)):
                new.append(row)
                continue
            pair = pairs.pop(row.id) if row.id in pairs else pairs.popitem()[1]
            if pair and (row.gold or row.suggestion or (row.chunks1 and self.project.scheme.chunked)):
                known[pair] = row
        return new, known

    def _pairs_with(self, digests: set[int]) -> dict[int, dict[str, int | None]]:
        """By digest and then by key, last first. A pair whose text has been corrected since is known, as None."""
        # Asked in the terms of the index on digests; a range of positions would have SQLite scan the project.
        rows = self.project.all_pairs.filter(digest__in=digests).values_list("pk", "digest", "key", "position")
        found: dict[int, dict[str, int | None]] = defaultdict(dict)
        for pk, digest, key, position in sorted(rows, key=lambda row: (row[3] is None, -(row[3] or 0))):
            if position is None:
                found[digest].setdefault(key, None)
            elif position <= self.project.last_position:
                found[digest][key] = pk
        return found

    def _changes(self, known: dict[int, Row]) -> Iterator[Change]:
        if not known:
            return
        scheme = self.project.scheme
        golds = {gold.pair_id: gold for gold in Gold.objects.filter(pair__in=known, current=True)}
        theirs = Suggestion.objects.filter(pair__in=known, system__name=self.spool.options.suggestions)
        predicted = {each.pair_id: each for each in theirs.order_by("pk")}
        for pair in Pair.objects.filter(pk__in=known).only("tokens1", "tokens2", "chunks1", "chunks2"):
            row, gold = known[pair.pk], golds.get(pair.pk)
            alike = _loaded(row.tokens1, row.tokens2) == [pair.tokens1, pair.tokens2]
            if row.suggestion:  # A system's chunks are part of its prediction, and correct nothing.
                said = row.suggestion if alike else suggestion_of(_moved(row, pair), scheme)
                old = predicted.get(pair.pk)
                parts = _loaded(said["chunks1"], said["chunks2"], said["links"])
                if not old or parts != [old.chunks1, old.chunks2, old.links_under(scheme)]:
                    yield Change(pair.pk, row, suggestion=said)
                continue
            given = _loaded(row.chunks1, row.chunks2) if row.chunks1 and row.chunks2 else None
            standing = (
                [gold.chunks1, gold.chunks2] if gold and not gold.derived_chunks else [pair.chunks1, pair.chunks2]
            )
            chunks = given not in (None, standing) and (bool(row.gold) or given != [pair.chunks1, pair.chunks2])
            links = row.gold and map(Link.from_json, orjson.loads(row.gold["links"]))
            other_gold = bool(links) and (
                not gold or chunks or meanings(links or (), scheme) != meanings(gold.ists_links(scheme), scheme)
            )
            if not alike or chunks or other_gold:
                yield Change(pair.pk, row, not alike, chunks, other_gold or (not alike and bool(row.gold)))

    def _namesakes(self, new: Sequence[Row]) -> tuple[set[str], list[Change]]:
        """The ids that are taken, and the replacements that would mend a pair whose text has changed a little."""
        if not (by_id := {row.id: row for row in new if row.id}):
            return set(), []
        pairs = self.project.all_pairs.filter(key__in=by_id, position__isnull=False)
        taken, similar = set(), []
        for pk, key, position, digest, *old in pairs.values_list("pk", "key", "position", "digest", "text1", "text2"):
            taken.add(key)
            row = by_id[key]
            if (
                (position or 0) <= self.project.last_position
                and self._mends(row, digest, old)
                and pk not in self._replaced
            ):
                self._replaced.add(pk)
                similar.append(Change(pk, row, True, bool(row.chunks1), bool(row.gold), row.suggestion))
                if len(self.examples) < _EXAMPLES:
                    self.examples.append(Similar(key, (old[0], old[1]), (row.text1, row.text2)))
        self.counts.similar += len(similar)
        self.counts.similar_worked_on += len(_worked_on(similar))
        return taken, similar

    def _mends(self, row: Row, digest: int, old: Sequence[str]) -> bool:
        """A pair that the files still have, under another id, has only been renumbered."""
        from rapidfuzz.fuzz import ratio

        sides = [(letters(one), letters(two)) for one, two in zip(old, (row.text1, row.text2), strict=True)]
        if (
            any(ratio(*side) < _ALIKE_EACH for side in sides)
            or ratio(*map("".join, zip(*sides, strict=True))) < _ALIKE_BOTH
        ):
            return False
        return digest not in self._digests[self._digests.searchsorted(digest) :][:1]

    def _allowed(self, changes: list[Change]) -> list[Change]:
        self.counts.changed += len(changes)
        self.counts.predicted += sum(bool(change.suggestion) for change in changes)
        return changes if self.spool.options.overwrite else spared(changes, self.counts)


def spared(changes: Sequence[Change], counts: Counts) -> list[Change]:
    """The changes that overwrite no one's work. The others are counted as held back."""
    worked = _worked_on([change for change in changes if change.overwrites])
    counts.changed -= len(worked)
    counts.held_back += len(worked)
    counts.predicted -= sum(bool(change.suggestion) for change in changes if change.pair in worked)
    return [change for change in changes if change.pair not in worked]


def _worked_on(changes: Sequence[Change]) -> set[int]:
    ids = [change.pair for change in changes]
    return set(Pair.objects.filter(worked_on(), pk__in=ids).values_list("pk", flat=True)) if ids else set()


def _loaded(*columns: str) -> list[Any]:
    return [*map(orjson.loads, columns)]


def _moved(row: Row, pair: Pair) -> Record:
    """A row's suggestion on the tokens that the project has, which are not the file's."""
    assert row.suggestion is not None
    parts = _loaded(row.tokens1, row.tokens2, row.suggestion["chunks1"], row.suggestion["chunks2"])
    tokens1, tokens2, chunks1, chunks2 = map(tuple, parts)
    links = [(Link.from_json(link), link["confidence"]) for link in orjson.loads(row.suggestion["links"])]
    record = Record(None, tokens1, tokens2, chunks1, chunks2, tuple(link for link, _ in links))
    sure = tuple((link.source, link.target, confidence) for link, confidence in links if confidence is not None)
    record = replace(record, confidences=sure, confidence=row.suggestion["confidence"])
    return as_record(on_tokens(record, pair.tokens1, pair.tokens2))
