"""Writing Markdown in which people's text stays text."""

import re
from collections.abc import Iterable, Sequence

#: An underscore between two letters or digits is no markup.
_MARKUP = re.compile(r"[\\`*\[\]<>|&#~$]|(?<![^\W_])_|_(?![^\W_])")
_LINE_END = re.compile(r"\r\n|\r|\n")


def plain(text: str) -> str:
    """For the inside of a sentence, a heading or a cell."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = ([f"{cell:,}" if isinstance(cell, int) else plain(str(cell)) for cell in row] for row in (header, *rows))
    heading, *lines = (f"| {' | '.join(row)} |" for row in cells)
    return "\n".join([heading, "| --- " * len(header) + "|", *lines])


def quotation(markdown: str) -> str:
    """Someone's own Markdown, which nothing left open in it can outlast.

    It is shown as typed if a viewer would run or fetch part of it, or hide a line such as "[a dog]: chunk".
    """
    from markdown_it import MarkdownIt  # Only a worker needs it.

    lines = _LINE_END.split(markdown.strip("\r\n"))
    quoted = "\n".join(f"> {line}" if line else ">" for line in lines)
    definitions: dict[str, object] = {}
    blocks = MarkdownIt("commonmark").enable("table").parse(quoted, definitions)
    kinds = {token.type for block in blocks for token in (block, *(block.children or ()))}
    if not (definitions or kinds & {"html_block", "html_inline", "image"}):
        return quoted
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", markdown))])
    return "\n".join([f"{fence}text", *lines, fence])
