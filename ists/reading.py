"""The one reader behind uploads, the API and every command."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ists.errors import InputError, Problems, quoted
from ists.filesets import SemEvalSet, recognise
from ists.ids import MAX_ID_LENGTH, Ids
from ists.pairs import MAX_TOKENS, Pair
from ists.semeval import read_set

MAX_CHARACTERS = 5000


def read_pairs(paths: Sequence[Path]) -> Iterator[Pair]:
    """Stream the pairs of any accepted files.

    After the first problem no more pairs come, but reading goes on, to end in an `InputError` that lists them
    all. So keep nothing for good until the iterator is exhausted.
    """
    problems = Problems()
    for files in recognise(paths):
        assert isinstance(files, SemEvalSet)
        name = (files.wa or (*files.sentences, *files.chunks)[0]).name
        ids, empty = Ids(), True
        try:
            for line, pair in read_set(files, problems):
                empty = False
                for cause in _faults(pair, ids):
                    problems.add(name, line, cause)
                if not problems:
                    yield pair
        except InputError as error:
            for problem in error.problems:
                problems.add(problem.file, problem.line, problem.cause)
        if empty and not problems:
            problems.add(name, None, "The file holds no pairs.")
    problems.raise_any()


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
