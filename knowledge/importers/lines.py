"""Streaming the lines of a gzipped or plain file, and saying what is wrong with one."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

#: Told how many bytes of how many are read.
OnRead = Callable[[int, int], None]

#: A longer line arrives in pieces, which no reader accepts, so a file without line ends cannot fill the memory.
_MAX_LINE = 1 << 20
_BATCH = 100


class BadSource(Exception):
    """A file is missing, cut short, or not what it was said to be. The message names the file, line and cause."""


def read_lines(path: Path, on_read: OnRead) -> Iterator[bytes]:
    try:
        size = path.stat().st_size
        with path.open("rb") as raw:
            stream = io.BufferedReader(gzip.GzipFile(fileobj=raw), 1 << 20) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
            lines = iter(partial(stream.readline, _MAX_LINE), b"")
            reported = 0
            while batch := list(islice(lines, _BATCH)):
                yield from batch
                if (position := raw.tell()) - reported > 1 << 18:
                    on_read(reported := position, size)
    except EOFError as error:
        raise BadSource(f"{path} is truncated: its compressed data stops early. Download it again.") from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise BadSource(f"{path} is damaged ({error}). Download it again.") from error
    except OSError as error:
        raise BadSource(f"{path} cannot be read: {error.strerror}.") from error


def bad_line(path: Path, number: int, line: bytes, name: str, expected: str) -> BadSource:
    """The error for a line that does not parse. A last line without its end means that the file was cut."""
    if number > 1 and not line.endswith(b"\n") and len(line) < _MAX_LINE:
        return BadSource(f"{path} is truncated: it stops in the middle of line {number}. Download it again.")
    return BadSource(f"{path}, line {number}: this is not a {name} file. Expected {expected}.")
