"""A pair and its links as one SVG, for a page or a paper.

It has no style, script or id, so it passes the pages' CSP and can stand on a page many times. Its background is clear
and its text is `currentColor`: the page's colour when it is inlined, and black in a file of its own.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from statistics import fmean

from ists.chunks import derive, spans, words
from ists.lettering import FONTS, joined, runs_leftwards, width_of, wrapped
from ists.links import Link
from ists.pairs import Pair
from ists.scheme import Scheme, Unit
from ists.scheme_files import SEMEVAL

#: A scheme's colours, each in a shade that stands out from both white and the dark pages.
HUES = {
    "green": "#2a9660",
    "blue": "#5b78e8",
    "violet": "#9a62e0",
    "red": "#d95050",
    "teal": "#1592a2",
    "amber": "#b87800",
    "pink": "#d0529b",
    "olive": "#838c14",
    "brown": "#a8704c",
    "grey": "#80848f",
}
#: Where links have no labels on them, these tell the labels apart in a paper without colour.
_DASHES = ("none", "6 4", "2 3", "9 3 2 3", "12 4")
_WORDS, _LABELS, _LEADING = 16, 12, 20  # The two font sizes, and the height of a line.
_PADDING, _GAP, _MARGIN = 9, 6, 3
#: The depth of the band that lines cross, on either side of the labels.
_BAND = 46
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass
class _Box:
    """A chunk, or a link's label. Its middle is `along` the sentences, and it starts `across` them."""

    text: str
    size: int
    links: list[Link]
    tokens: Sequence[int] = ()
    leftwards: bool = False
    lines: list[str] = field(default_factory=list)
    width: float = 0
    height: float = 0
    along: float = 0
    across: float = 0

    def fit(self, room: float) -> None:
        self.lines = wrapped(self.text, self.size, room - 2 * _PADDING)
        bold = 1.1 if self.size == _LABELS else 1
        self.width = bold * max(width_of(line, self.size) for line in self.lines) + 2 * _PADDING
        self.height = _LEADING * len(self.lines) + (0 if self.size == _LABELS else 10)


def draw(
    pair: Pair, scheme: Scheme = SEMEVAL, *, emphasised: Collection[Link] = (), title: str = "", width: int = 960
) -> str:
    """The SVG, with all text escaped. Its class is `drawing`, and `title` is its name for a screen reader.

    The sentences lie one above the other if they fit in `width` pixels, and otherwise stand side by side as columns.
    Links that mean the same as one in `emphasised` are drawn heavily, and the rest then faintly.
    """
    drawing = _Drawing(pair, scheme, emphasised, width)
    shapes = "".join((*drawing.links(), *drawing.chunks(), *drawing.key()))
    first, second = joined(pair.tokens1), joined(pair.tokens2)
    name = _text(title or f"The links between “{first}” and “{second}”")
    told = " ".join(f"{drawing.told(link)}." for link in drawing.drawn) or "There are no links."
    right, bottom = round(drawing.width + 2 * _MARGIN), round(drawing.height + 2 * _MARGIN)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="drawing" role="img" aria-label="{name}" width="{right}" '
        f'height="{bottom}" viewBox="{-_MARGIN} {-_MARGIN} {right} {bottom}" font-family="{FONTS}" direction="ltr" '
        f'fill="currentColor" text-anchor="middle"><title>{name}</title><desc>{_text(told)}</desc>{shapes}</svg>'
    )


def label_of(link: Link, scheme: Scheme) -> str:
    """As people read it, such as "SPE1 4 FACT"."""
    score = f"{link.score:g}" if link.score else ""
    return " ".join(filter(None, (scheme.current(link.type), score, *link.modifiers)))


def words_of(tokens: Sequence[str], places: Sequence[int]) -> str:
    """One side of a link, with an ellipsis where it skips words."""
    ordered = sorted(places)
    starts = [n for n, place in enumerate(ordered) if n == 0 or ordered[n - 1] != place - 1]
    return " … ".join(joined(tokens[ordered[n]] for n in run) for run in spans(starts, len(ordered)))


class _Drawing:
    """Lines run from each sentence to one rank of labels between the two, and so never cross a label."""

    def __init__(self, pair: Pair, scheme: Scheme, emphasised: Collection[Link], room: int) -> None:
        self.pair, self.scheme = pair, scheme
        links = list(dict.fromkeys(map(self._current, pair.links or ())))
        meant = {self._current(link).meaning for link in emphasised}
        self.heavy = {link for link in links if link.meaning in meant}
        self.drawn = [link for link in links if any(link.sides) and (link.counts_in(scheme) or link.modifiers)]
        self.sentences = self._boxes(0, links), self._boxes(1, links)
        # Word links are too many for a label each, so a key stands in where a name is all that there is to say.
        self.keyed = scheme.links == Unit.WORDS and all(
            link.aligned and link.type and not link.score and not link.modifiers for link in self.drawn
        )
        self.labels = [_Box(label_of(link, scheme) or "?", _LABELS, [link]) for link in self.drawn if not self.keyed]
        self.ends: dict[Link, tuple[list[_Box], list[_Box]]] = {link: ([], []) for link in links}
        for side, boxes in enumerate(self.sentences):
            for box in boxes:
                for link in box.links:
                    self.ends[link][side].append(box)
        self._lay_out(max(room, 320) - 2 * _MARGIN)

    def _current(self, link: Link) -> Link:
        return replace(link, type=self.scheme.current(link.type))

    def _boxes(self, side: int, links: list[Link]) -> list[_Box]:
        """The sentence's chunks, cut further wherever a link holds only part of one."""
        tokens, chunks = ((self.pair.tokens1, self.pair.chunks1), (self.pair.tokens2, self.pair.chunks2))[side]
        given = {Unit.CHUNKS: chunks or (), Unit.WORDS: words(len(tokens)), Unit.RUNS: ()}[self.scheme.links]
        sides = [(link.source, link.target)[side] for link in links]
        on: list[list[Link]] = [[] for _ in tokens]
        for link, places in zip(links, sides, strict=True):
            for place in places:
                on[place].append(link)
        leftwards = runs_leftwards("".join(tokens))
        pieces = spans(sorted({*given, *derive(sides, len(tokens))}), len(tokens))
        return [_Box(words_of(tokens, piece), _WORDS, on[piece[0]], piece, leftwards) for piece in pieces]

    def _lay_out(self, room: float) -> None:
        ranks = self.sentences[0], self.labels, self.sentences[1]
        for box in (box for rank in ranks for box in rank):
            box.fit(room)
        self.upright = any(sum(box.width + _GAP for box in rank) - _GAP > room for rank in ranks)
        band = min(_BAND * 1.5, room / 16) if self.upright else _BAND
        if self.upright:
            for label in self.labels:
                label.fit(room / 4)
            column = (room - 2 * band - max((label.width for label in self.labels), default=2 * band)) / 2
            for boxes in self.sentences:
                for box in boxes:
                    box.fit(column)
                widest = max((box.width for box in boxes), default=0)
                for box in boxes:
                    box.width = widest
        lengths = [sum(self._length(box) + _GAP for box in rank) - _GAP for rank in ranks]
        length = max(*lengths, 0)
        for boxes, own in zip(self.sentences, lengths[::2], strict=True):
            backwards = not self.upright and any(box.leftwards for box in boxes)
            self._line_up(boxes[::-1] if backwards else boxes, (length - own) / 2)
        self._spread_labels(length)
        across = 0.0
        for rank in ranks:
            depth = max(map(self._depth, rank), default=2 * band if self.upright else 0)
            for box in rank:
                box.across = across + (depth - self._depth(box)) / 2
            if rank is self.labels:
                self.middle = across, across + depth
            across += depth + band
        self.width, self.height = self._point(length, across - band)

    def _line_up(self, boxes: Sequence[_Box], start: float) -> None:
        for box in boxes:
            box.along = start + self._length(box) / 2
            start += self._length(box) + _GAP

    def _spread_labels(self, length: float) -> None:
        """Each label goes as near to halfway between its ends as its neighbours let it."""
        for label in self.labels:
            label.along = fmean(fmean(box.along for box in end) for end in self.ends[label.links[0]] if end)
        # A run of labels that touch: its members, its length with a gap after each, and the sum of their wanted starts.
        runs: list[tuple[list[_Box], float, float]] = []

        def start(members: list[_Box], size: float, wanted: float) -> float:
            return max(0, min(wanted / len(members), length - size + _GAP))

        for label in sorted(self.labels, key=lambda label: label.along):
            run = [label], self._length(label) + _GAP, label.along - self._length(label) / 2
            while runs and start(*runs[-1]) + runs[-1][1] > start(*run):
                members, size, wanted = runs.pop()
                run = members + run[0], size + run[1], wanted + run[2] - size * len(run[0])
            runs.append(run)
        for run in runs:
            self._line_up(run[0], start(*run))

    def _length(self, box: _Box) -> float:
        return box.height if self.upright else box.width

    def _depth(self, box: _Box) -> float:
        return box.width if self.upright else box.height

    def _point(self, along: float, across: float) -> tuple[float, float]:
        return (across, along) if self.upright else (along, across)

    def told(self, link: Link) -> str:
        sides = words_of(self.pair.tokens1, link.source), words_of(self.pair.tokens2, link.target)
        ends = " ↔ ".join(side or "nothing" for side in sides)
        return f"{ends}: {label_of(link, self.scheme) or 'no label'}{', marked' * (link in self.heavy)}"

    def links(self) -> Iterator[str]:
        labels = {label.links[0]: label for label in self.labels}
        for link in self.drawn:
            first = [(box.along, box.across + self._depth(box)) for box in self.ends[link][0]]
            second = [(box.along, box.across) for box in self.ends[link][1]]
            if label := labels.get(link):
                near, far = (f"{x:.1f} {y:.1f}" for x, y in self._edges(label))
                path = "".join(f"{self._curve(end, (label.along, self.middle[0]))}L{near}" for end in first)
                path += "".join(f"{self._curve(end, (label.along, self.middle[1]))}L{far}" for end in second)
            else:
                path = "".join(self._curve(start, end) for start in first for end in second)
            stroke = self._stroke(link.type, [link], 1.6)
            line = f'<path d="{path}" fill="none" {stroke} stroke-dasharray="{self._dashes(link.type)}"/>'
            shape = self._box(label, f"{self._tint(link.type, [link])} {stroke}") if label else ""
            yield f"<g><title>{_text(self.told(link))}</title>{line}{shape}</g>"

    def chunks(self) -> Iterator[str]:
        drawn = set(self.drawn)
        for box in (*self.sentences[0], *self.sentences[1]):
            if linked := [link for link in box.links if link in drawn]:
                name = max(linked, key=self.heavy.__contains__).type
                yield self._box(box, f"{self._tint(name, linked)} {self._stroke(name, box.links, 1)}")
            else:
                yield self._box(box, f'fill="none" {self._stroke("", box.links, 1)} stroke-dasharray="4 3"')

    def key(self) -> Iterator[str]:
        """It goes beneath the rest, and the drawing grows to hold it."""
        x = 0.0
        for name in sorted({link.type for link in self.drawn if self.keyed}, key=self._rank):
            length = 34 + width_of(name, _LABELS)
            if x == 0 or x + length > self.width:
                x, self.height = 0, self.height + _LEADING + _GAP
            y = self.height - _GAP
            yield (
                f'<path d="M{x:.1f} {y:.1f}h28" stroke="{self._hue(name)}" stroke-width="1.6" '
                f'stroke-dasharray="{self._dashes(name)}"/><text x="{x + 34:.1f}" y="{y + 4:.1f}" '
                f'font-size="{_LABELS}" text-anchor="start">{_text(name)}</text>'
            )
            self.width = max(self.width, x + length)
            x += length + 3 * _GAP

    def _edges(self, box: _Box) -> list[tuple[float, float]]:
        return [self._point(box.along, box.across + depth) for depth in (0, self._depth(box))]

    def _curve(self, start: tuple[float, float], end: tuple[float, float]) -> str:
        halfway = (start[1] + end[1]) / 2
        points = (self._point(*each) for each in (start, (start[0], halfway), (end[0], halfway), end))
        return "M{}C{} {} {}".format(*(f"{x:.1f} {y:.1f}" for x, y in points))

    def _box(self, box: _Box, paint: str) -> str:
        left, top = self._point(box.along - self._length(box) / 2, box.across)
        baseline = top + (box.height - _LEADING * (len(box.lines) - 1)) / 2 + 0.35 * box.size
        label = box.size == _LABELS
        manner = ' font-weight="bold"' * label + ' direction="rtl" unicode-bidi="embed"' * box.leftwards
        lines = (
            f'<text x="{left + box.width / 2:.1f}" y="{baseline + _LEADING * row:.1f}" font-size="{box.size}"{manner}>'
            f"{_text(line)}</text>"
            for row, line in enumerate(box.lines)
        )
        return (
            f'<rect x="{left:.1f}" y="{top:.1f}" width="{box.width:.1f}" height="{box.height:.1f}" '
            f'rx="{10 if label else 6}" {paint}/>{"".join(lines)}'
        )

    def _hue(self, name: str) -> str:
        label = self.scheme.offered.get(name)
        return HUES.get(label.colour if label else "", HUES["grey"])

    def _rank(self, name: str) -> int:
        return [*self.scheme.offered, name].index(name)

    def _dashes(self, name: str) -> str:
        return _DASHES[self._rank(name) % len(_DASHES) if self.keyed else 0]

    def _faint(self, links: list[Link]) -> bool:
        return bool(self.heavy) and self.heavy.isdisjoint(links)

    def _tint(self, name: str, links: list[Link]) -> str:
        return f'fill="{self._hue(name)}" fill-opacity="{0.04 if self._faint(links) else 0.16}"'

    def _stroke(self, name: str, links: list[Link], width: float) -> str:
        width += 0 if self.heavy.isdisjoint(links) else 1.5
        return f'stroke="{self._hue(name)}" stroke-width="{width:g}"' + ' stroke-opacity="0.4"' * self._faint(links)


def _text(text: str) -> str:
    """XML has no way to write most control characters, even escaped."""
    return escape(_NOT_XML.sub("\ufffd", text))
