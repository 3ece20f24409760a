// Keeping what is being worked on in view, in a board whose parts scroll on their own.

const WANTED = [".chunk:has(.awaited)", ".chunk.cursor", ".chunk.anchor", ".chunk.focused", ".chunk.at-stake"];
const MARGIN = 50;

/** The parts that may scroll. They are made afresh by each drawing, but for the board itself. */
const panesOf = (board) => [board, ...board.querySelectorAll(".text > .sentence")];

export const placesIn = (board) => panesOf(board).map(({ scrollLeft: left, scrollTop: top }) => ({ left, top }));

export function restorePlaces(board, places) {
  panesOf(board).forEach((pane, at) => pane.scrollTo(places[at] ?? { left: 0, top: 0 }));
}

/** How far to scroll for a stretch to lie within a frame. */
function shortfall([start, end], [from, to]) {
  const margin = Math.max(0, Math.min(MARGIN, (to - from - end + start) / 2));
  return Math.min(0, start - from - margin) || Math.max(0, end - to + margin);
}

export const wantedIn = (sentence) => WANTED.reduce((found, wanted) => found ?? sentence.querySelector(wanted), null);

/** Scroll each sentence to what is selected in it. The matrix's headings hide a part of its frame. */
export function reveal(board) {
  const corner = board.querySelector(".corner")?.getBoundingClientRect();
  board.querySelectorAll(".sentence").forEach((sentence) => {
    const box = wantedIn(sentence)?.getBoundingClientRect();
    if (!box) return;
    const pane = board.matches(".text") ? sentence : board;
    const frame = pane.getBoundingClientRect();
    if (corner && sentence.matches(".sentence-2"))
      pane.scrollLeft += shortfall([box.left, box.right], [corner.right, frame.left + pane.clientWidth]);
    else
      pane.scrollTop += shortfall([box.top, box.bottom], [corner?.bottom ?? frame.top, frame.top + pane.clientHeight]);
  });
}
