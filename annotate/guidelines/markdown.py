"""Markdown as HTML that is safe on a page, and that leaves plain text reading as it was typed.

There is no HTML, image or inline style, and a link leads only to the web or to mail. A line end is kept, a list keeps
the numbers that were typed, and a line such as "[a dog]: a chunk" is text and no link's definition.
"""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

_PIN = re.compile(r"\[\[pair (.{1,200})\]\]", re.IGNORECASE)
_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)
#: The text's own headings lie below this level, which is that of the heading that it stands under.
_OUTER_HEADING = 2


def pin(key: str) -> str:
    """The line that draws a pair."""
    return f"[[pair {key}]]"


def pinned(text: str) -> list[str]:
    """The keys of the pairs that the text draws, in order."""
    return [key for _, key in _sections(text) if key]


def render(text: str, drawings: Mapping[str, SafeString]) -> SafeString:
    """A pin that has no drawing stays as it was typed."""
    parts = (
        html + (drawings.get(key) or format_html("<p>{}</p>", pin(key)) if key else "") for html, key in _sections(text)
    )
    return mark_safe("".join(parts))


@lru_cache(maxsize=32)
def _sections(text: str) -> tuple[tuple[str, str], ...]:
    """The HTML up to each pin, with that pin's key, and then the rest with none."""
    parser = _parser()
    tokens = parser.parse(text)
    levels = sorted({token.tag for token in tokens if token.type == "heading_open"})
    for token in tokens:
        _fit(token, levels)
    ends = [at for at, token in enumerate(tokens) if token.type == "pin"]
    return tuple(
        (
            parser.renderer.render(tokens[start + 1 : end], parser.options, {}),
            tokens[end].content if end in ends else "",
        )
        for start, end in zip([-1, *ends], [*ends, len(tokens)], strict=True)
    )


def _fit(token: "Token", levels: list[str]) -> None:
    if token.type in ("heading_open", "heading_close"):
        token.tag = f"h{min(_OUTER_HEADING + 1 + levels.index(token.tag), 6)}"
    elif token.type == "list_item_open" and token.info:
        token.attrSet("value", token.info)
    elif style := token.attrs.pop("style", None):  # A table's alignment, which the CSP would drop.
        token.attrSet("class", str(style).replace("text-align:", "align-"))
    for child in token.children or ():
        if child.type == "link_open":
            child.attrs |= {"target": "_blank", "rel": "noopener noreferrer"}


def _read_pin(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
    found = _PIN.fullmatch(state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip())
    if not found or not found[1].strip() or state.is_code_block(line):
        return False
    if not silent:
        state.push("pin", "", 0).content = found[1].strip()
        state.line = line + 1
    return True


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # Commands start sooner without it.

    parser = MarkdownIt("commonmark", {"html": False, "xhtmlOut": False})
    parser.enable(["table", "strikethrough"]).disable(["image", "reference"])
    parser.validateLink = lambda url: _ADDRESS.match(url) is not None  # type: ignore[method-assign]
    parser.block.ruler.before("table", "pin", _read_pin, {"alt": ["paragraph", "blockquote"]})
    fixed = {
        "softbreak": "<br>",
        "hardbreak": "<br>",
        "table_open": '<div class="scroll" tabindex="0"><table>',
        "table_close": "</table></div>",
    }
    for name, html in fixed.items():
        parser.add_render_rule(name, lambda *_, html=html: html)
    return parser
