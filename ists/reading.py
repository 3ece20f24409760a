"""The one reader behind uploads, the API and every command."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ists.bitext import read_bitext
from ists.columns import USUAL, Columns, ColumnsNeeded
from ists.errors import InputError, Problems, quoted
from ists.filesets import Kind, SemEvalSet, Table, recognise
from ists.ids import Ids
from ists.jsonl import read_jsonl
from ists.limits import MAX_CHARACTERS, MAX_ID_LENGTH
from ists.pairs import MAX_TOKENS, Pair
from ists.semeval import read_set
from ists.tables import read_table


def read_pairs(paths: Sequence[Path], columns: Columns = USUAL) -> Iterator[Pair]:
    """Stream the pairs of any accepted files.

    After the first problem no more pairs come, but reading goes on, to end in an `InputError` that lists them
    all. So keep nothing for good until the iterator is exhausted.
    """
    problems = Problems()
    for files in recognise(paths):
        name, located = _open(files, columns, problems)
        ids, empty = Ids(), True
        try:
            for line, pair in located:
                empty = False
                for cause in _faults(pair, ids):
                    problems.add(name, line, cause)
                if not problems:
                    yield pair
        except ColumnsNeeded:
            raise
        except InputError as error:
            for problem in error.problems:
                problems.add(problem.file, problem.line, problem.cause)
        if empty and not problems:
            problems.add(name, None, "The file holds no pairs.")
    problems.raise_any()


def _open(files: Table | SemEvalSet, columns: Columns, problems: Problems) -> tuple[str, Iterator[tuple[int, Pair]]]:
    """The file that line numbers refer to, and the pairs with their lines."""
    if isinstance(files, SemEvalSet):
        return (files.wa or (*files.sentences, *files.chunks)[0]).name, read_set(files, problems)
    if files.kind == Kind.BITEXT:
        return files.path.name, read_bitext(files.path, problems)
    read = read_jsonl if files.kind == Kind.JSONL else read_table
    return files.path.name, read(files, columns, problems)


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
