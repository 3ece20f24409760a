"""The one reader behind uploads, the API and every command."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Literal

from ists import pharaoh
from ists.bitext import read_bitext
from ists.columns import USUAL, Columns, ColumnsNeeded
from ists.errors import InputError, Problems, quoted
from ists.filesets import Kind, SemEvalSet, Table, recognise
from ists.ids import Ids
from ists.jsonl import read_jsonl
from ists.languages import ENGLISH, Languages
from ists.limits import MAX_CHARACTERS, MAX_ID_LENGTH
from ists.link_rules import translated
from ists.pairs import MAX_TOKENS, Pair
from ists.records import Record
from ists.scheme import Scheme
from ists.scheme_files import SEMEVAL, is_semeval
from ists.semeval import read_set
from ists.tables import read_table


@dataclass(frozen=True, slots=True)
class ReadAs:
    """What the files are taken for. `count_from` is the number of a sentence's first word in a Pharaoh file.

    As "gold", every link needs one of the scheme's labels, and as "suggestions" it may have none. Where the links are
    "spare", those of a pair that do not fit the scheme are left out, and its `misfit` says why.
    """

    scheme: Scheme = SEMEVAL
    languages: Languages = ENGLISH
    links: Literal["gold", "suggestions", "spare"] = "gold"
    count_from: int | None = None


SEMEVAL_GOLD = ReadAs()


def read_pairs(paths: Sequence[Path], columns: Columns = USUAL, read_as: ReadAs = SEMEVAL_GOLD) -> Iterator[Pair]:
    """Stream the pairs of any accepted files.

    After the first problem no more pairs come, but reading goes on, to end in an `InputError` that lists them
    all. So keep nothing for good until the iterator is exhausted.
    """
    problems = Problems()
    for files in recognise(paths):
        name, located = _open(files, columns, read_as.languages, problems)
        ids, empty = Ids(), True
        # What a .wa or Pharaoh file says is in its own scheme's terms already.
        native = bool(files.links) or (isinstance(files, SemEvalSet) and is_semeval(read_as.scheme))
        try:
            for line, pair in _with_word_links(located, files.links, read_as, problems) if files.links else located:
                empty = False
                try:
                    pair = _fitted(pair, read_as, native=native)
                except ValueError as error:
                    problems.add(name, line, str(error))
                for cause in _faults(pair, ids):
                    problems.add(name, line, cause)
                if not problems:
                    yield pair
        except (ColumnsNeeded, pharaoh.CountingNeeded):
            raise
        except InputError as error:
            for problem in error.problems:
                problems.add(problem.file, problem.line, problem.cause)
        if empty and not problems:
            problems.add(name, None, "The file holds no pairs.")
    problems.raise_any()


Located = Iterator[tuple[int, Pair]]


def _open(files: Table | SemEvalSet, columns: Columns, languages: Languages, problems: Problems) -> tuple[str, Located]:
    """The file that line numbers refer to, and the pairs with their lines."""
    if isinstance(files, SemEvalSet):
        return (files.wa or (*files.sentences, *files.chunks)[0]).name, read_set(files, languages, problems)
    if files.kind == Kind.BITEXT:
        return files.path.name, read_bitext(files.path, problems)
    read = read_jsonl if files.kind == Kind.JSONL else read_table
    return files.path.name, read(files, columns, languages, problems)


def _with_word_links(located: Located, path: Path, read_as: ReadAs, problems: Problems) -> Located:
    pharaoh.check_scheme(path, read_as.scheme)
    pairs = list(located)
    return iter(pairs) if problems else pharaoh.Pharaoh(path).beside(pairs, read_as.scheme, read_as.count_from)


def _fitted(pair: Pair, read_as: ReadAs, *, native: bool) -> Pair:
    if not read_as.scheme.chunked:
        pair = (replace(pair, derived_chunks=None) if isinstance(pair, Record) else pair).by_word()
    if pair.links is None or native:
        return pair
    try:
        return replace(pair, links=translated(pair.links, read_as.scheme, labelled=read_as.links == "gold"))
    except ValueError as error:
        if read_as.links != "spare":
            raise
        given = {field.name: getattr(pair, field.name) for field in fields(pair)}
        return replace(Record(**given), links=None, misfit=str(error))


def _faults(pair: Pair, ids: Ids) -> Iterator[str]:
    for side, tokens in ((1, pair.tokens1), (2, pair.tokens2)):
        if not tokens:
            yield f"Sentence {side} is empty."
        elif len(tokens) > MAX_TOKENS:
            yield f"Sentence {side} has {len(tokens):,} tokens. The limit is {MAX_TOKENS}."
        elif sum(map(len, tokens)) > MAX_CHARACTERS:
            yield f"Sentence {side} has more than {MAX_CHARACTERS:,} characters."
    if pair.id is not None:
        if len(pair.id) > MAX_ID_LENGTH:
            yield f"The id {quoted(pair.id)} is longer than {MAX_ID_LENGTH} characters."
        elif not ids.take(pair.id):
            yield f"An earlier pair in this file has the id {quoted(pair.id)} too."
