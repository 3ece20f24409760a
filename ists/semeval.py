"""The files of one SemEval data set, read side by side."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from ists.chunks import Chunks
from ists.errors import Problems, quoted
from ists.filesets import SemEvalSet
from ists.languages import UNSPACED, Languages
from ists.lines import chunks_on, is_derived, parse_chunked, parse_sentence
from ists.pairs import Pair
from ists.records import Record
from ists.tables import tokens_of
from ists.text import read_lines
from ists.wa import read_wa


def read_set(files: SemEvalSet, languages: Languages, problems: Problems) -> Iterator[tuple[int, Pair]]:
    """Each pair with its line in the `.wa` file, or else in the others."""
    marked: set[int] = set()
    blocks = read_wa(files.wa, problems, derived=marked) if files.wa else iter(())
    paths = (*files.sentences, *files.chunks)
    if not paths:
        yield from blocks
        return
    for row, block in zip_longest(_rows(paths, problems), blocks):
        if files.wa and (row is None or block is None):
            if row is None:
                problems.add(files.wa.name, block[0], f"The file has more pairs than {paths[0].name} has sentences.")
            else:
                problems.add(paths[0].name, row[0], f"The file has more sentences than {files.wa.name} has pairs.")
            return
        number, lines = row
        if lines is None:
            continue
        start, given = block or (number, Pair(None, (), ()))
        tokens1, chunks1 = _side(files, 0, given.tokens1, number, lines, problems)
        tokens2, chunks2 = _side(files, 1, given.tokens2, number, lines, problems)
        if chunks1 and chunks2 and (start in marked or any(map(is_derived, lines[-2:]))):
            yield start, Record(given.id, tokens1, tokens2, links=given.links, derived_chunks=(chunks1, chunks2))
        elif not (files.wa or files.chunks or files.links) and any(map(_is_raw, (tokens1, tokens2), languages)):
            texts = lines[0].strip(), lines[1].strip()
            tokens1, tokens2 = map(tokens_of, texts, languages)
            yield start, Record(None, tokens1, tokens2, texts=texts)
        else:
            yield start, Pair(given.id, tokens1, tokens2, chunks1, chunks2, given.links)


def _is_raw(tokens: tuple[str, ...], language: str) -> bool:
    """A sentence file's tokens are as given, unless its language has no spaces and no one has put any in."""
    return language in UNSPACED and sum(map(len, tokens)) > UNSPACED[language] * len(tokens)


def _rows(paths: tuple[Path, ...], problems: Problems) -> Iterator[tuple[int, tuple[str, ...] | None]]:
    """Each line number with that line of every file, or with None where only some files have one."""
    for number, lines in enumerate(zip_longest(*map(read_lines, paths), fillvalue=""), 1):
        filled = [bool(line.strip()) for line in lines]
        if all(filled):
            yield number, lines
        elif any(filled):
            lacking, other = filled.index(False), paths[filled.index(True)].name
            if lines[lacking]:
                problems.add(paths[lacking].name, number, f"The line is blank, but {other} has a sentence there.")
                yield number, None
            else:
                problems.add(paths[lacking].name, number, f"The file ends before this line, but {other} goes on.")
                return


def _side(
    files: SemEvalSet, side: int, tokens: tuple[str, ...], number: int, lines: tuple[str, ...], problems: Problems
) -> tuple[tuple[str, ...], Chunks | None]:
    """One sentence's tokens and chunks. The `.wa` file has the true tokens, and after it the sentence file."""
    if files.sentences:
        if not files.wa:
            tokens = parse_sentence(lines[side])
        elif " ".join(parse_sentence(lines[side])).split() != " ".join(tokens).split():
            problems.add(files.sentences[side].name, number, _differs(files.wa, tokens))
    if not files.chunks:
        return tokens, None
    line = lines[side - 2]
    if not files.wa and not files.sentences:
        return parse_chunked(line)
    chunks = chunks_on(line, tokens)
    if chunks is None:
        problems.add(files.chunks[side].name, number, _differs(files.wa or files.sentences[side], tokens))
    return tokens, chunks


def _differs(authority: Path, tokens: tuple[str, ...]) -> str:
    return f"This is not the sentence that {authority.name} has in its place, {quoted(' '.join(tokens))}."
