// Runs of text that both sentences have and that need no look, which a long pair folds away.

import { labelNamed, linksRuns, scheme, startingFrom } from "./labels.js";
import { isDoubtful } from "./suggestion.js";
import { ENDS, SIDES, chunksIn, chunksOf, isAligned, linksOn, overlap, range, tokensIn, within } from "./work.js";

/** Only pairs with a sentence of more words are folded, and only runs of at least so many. */
const LONG = 40;
const LEAST_FOLDED = 5;
/** So many words stay in view at each end of a run. */
const CONTEXT = 2;

/** The longest series of cells `[i, j]`, rising on both sides, that `matches` accepts. */
function longestSeries(rows, columns, matches) {
  const best = range(0, rows + 1).map(() => new Uint16Array(columns + 1));
  for (let i = rows - 1; i >= 0; i--)
    for (let j = columns - 1; j >= 0; j--)
      best[i][j] = matches(i, j) ? best[i + 1][j + 1] + 1 : Math.max(best[i + 1][j], best[i][j + 1]);
  const cells = [];
  for (let i = 0, j = 0; i < rows && j < columns;) {
    if (matches(i, j)) cells.push([i++, j++]);
    else if (best[i + 1][j] >= best[i][j + 1]) i++;
    else j++;
  }
  return cells;
}

/** The chunks `[i, j]` that are the same text and are marked as that: by a plain, trusted link or, among edits, by none. */
export function sameChunks({ work, tokens, suggested = [] }) {
  const chunks = SIDES.map((side) =>
    chunksOf(work, side).map((chunk) => ({
      text: tokensIn(work, tokens, chunk)
        .map((token) => tokens[side][token])
        .join(" "),
      links: linksOn(work, tokens, chunk),
    })),
  );
  const [one, two] = chunks;
  if (linksRuns()) {
    const untouched = (i, j) => one[i].text === two[j].text && one[i].links.length + two[j].links.length === 0;
    return longestSeries(one.length, two.length, untouched);
  }
  const plain = (labelNamed(scheme.default) ?? startingFrom("EQUI"))?.name;
  return work.links
    .filter((link) => isAligned(link) && link.type === plain && !link.modifiers.length && !isDoubtful(suggested, link))
    .map((link) => SIDES.flatMap((side) => chunksIn(work, link, side).map(({ index }) => index)))
    .filter(
      ([i, j, more]) =>
        more === undefined && one[i].text === two[j].text && one[i].links.length + two[j].links.length === 2,
    )
    .sort(([a], [b]) => a - b);
}

/** For each sentence, the runs of chunks to fold. One that holds anything which is being worked on stays open. */
export function foldsOf(view, same, isWanted) {
  const { work, tokens, focus, anchor, cursor, region, marked } = view;
  if (view.unfolded || view.mode === "chunks" || tokens.every((sentence) => sentence.length <= LONG)) return [[], []];
  const series = [];
  same.forEach(([i, j], at) => {
    if (same[at - 1]?.[0] === i - 1 && same[at - 1][1] === j - 1) series.at(-1).push([i, j]);
    else series.push([[i, j]]);
  });
  const busy = [focus, region, ...(marked ?? [])].filter(Boolean);
  return SIDES.map((side) =>
    series.flatMap((cells) => {
      const whole = tokensIn(work, tokens, { side, index: cells[0][side], last: cells.at(-1)[side] });
      const inner = chunksOf(work, side).filter((chunk) => {
        const own = tokensIn(work, tokens, chunk);
        return own[0] >= whole[0] + CONTEXT && own.at(-1) <= whole.at(-1) - CONTEXT;
      });
      const run = inner.length > 0 && { side, index: inner[0].index, last: inner.at(-1).index };
      const hidden = run ? tokensIn(work, tokens, run) : [];
      const wanted = inner.some((chunk) => within(anchor, chunk) || within(cursor, chunk) || isWanted(chunk));
      const open = wanted || hidden.length < LEAST_FOLDED || busy.some((link) => overlap(link[ENDS[side]], hidden));
      return open ? [] : [run];
    }),
  );
}
