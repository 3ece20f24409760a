// A pair as running text, for sentences too long for lines between them. Each chunk has its counterpart beneath it.

import { foldsOf, sameChunks } from "../state/folds.js";
import { codesOf } from "../state/keys.js";
import { labelOf, linksRuns, linksWords, scheme } from "../state/labels.js";
import { ENDS, SIDES, ascending, chunksOf, isLink, linksOn, tokensIn, within, wordsOf } from "../state/work.js";
import { drawChunk, isEditable, sentenceAttributes } from "./chunks.js";
import { button, el, fill, kbd, plural } from "./dom.js";
import { drawSign, linkClasses } from "./links.js";

/** A word shows the words that it is linked to. A longer link has its label, under its first chunk on each side. */
function captionOf(view, chunk) {
  const { work, tokens } = view;
  const [own, other] = [ENDS[chunk.side], ENDS[1 - chunk.side]];
  const links = linksOn(work, tokens, chunk).filter(isLink);
  const begun = links.filter((link) => tokensIn(work, tokens, chunk).includes(link[own][0]));
  const named = begun.filter((link) => !linksWords() || link.type !== scheme.default || link.modifiers.length > 0);
  const classes = begun.flatMap((link) => linkClasses(view, link));
  const gloss = !linksRuns() && wordsOf(tokens[1 - chunk.side], ascending(begun.flatMap((link) => link[other])));
  const names = [...new Set(named.map(labelOf))].join(", ");
  const content = [drawSign(classes), names && el("b", {}, names), gloss && el("bdi", {}, gloss)];
  return { caption: el("span", { class: "caption" }, content), tone: classes.includes("doubtful") && "doubtful" };
}

function drawFold(view, run) {
  const words = tokensIn(view.work, view.tokens, run);
  const text = `… ${plural(words.length, "identical word")} …`;
  const attributes = { class: "fold", dir: "ltr", title: wordsOf(view.tokens[run.side], words) };
  if (!isEditable(view)) return el("span", attributes, text);
  const keys = new Set(
    codesOf(view.work, run.side)
      .slice(run.index, run.last + 1)
      .map((code) => code[0]),
  );
  return button("unfold", attributes, el("span", {}, [...keys].map(kbd)), text);
}

export function drawText(board, view) {
  const { work, tokens, prefix } = view;
  const same = sameChunks(view);
  const folds = foldsOf(view, same, ({ side, index }) => codesOf(work, side)[index][0] === prefix?.key);
  const sentences = SIDES.map((side) => {
    const unchanged = new Set(same.map((cell) => cell[side]));
    const parts = chunksOf(work, side).map((chunk) => {
      const fold = folds[side].find((run) => within(run, chunk));
      if (fold) return fold.index === chunk.index && drawFold(view, fold);
      const { caption, tone } = captionOf(view, chunk);
      return drawChunk(view, chunk, { caption, tone: tone || (linksRuns() && unchanged.has(chunk.index) && "same") });
    });
    // A pane that scrolls must be within reach of the keyboard.
    return el("div", { ...sentenceAttributes(tokens, side), tabindex: !isEditable(view) && 0 }, parts);
  });
  board.className = `board text of-${scheme.links}`;
  fill(board, sentences);
}
