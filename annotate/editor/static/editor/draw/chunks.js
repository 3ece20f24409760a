// One chunk, as the board and the matrix show it.
//
// A view is the editor's state, or just `{tokens, work}` to show work that cannot be edited. It may have
// `marked`, the links to point out, `region`, tokens to underline, and `open`, differences not yet decided.

import { currentChunk } from "../state/editor.js";
import { codesOf, sidesInTurn } from "../state/keys.js";
import { NOALI, colourOf, labelOf, scheme } from "../state/labels.js";
import {
  ENDS,
  directionOf,
  isAligned,
  isLink,
  linksOn,
  overlap,
  sameChunk,
  tokensIn,
  within,
  wordsOf,
} from "../state/work.js";
import { button, el, kbd } from "./dom.js";

export const isEditable = (view) => "mode" in view;

export const sentenceAttributes = (tokens, side) => ({
  class: `sentence sentence-${side + 1}`,
  dir: directionOf(tokens[side]),
  role: "group",
  "aria-label": `Sentence ${side + 1}`,
});

/** Once the first key of a code has been pressed, the chunks that it leads to show their second. */
function keyCap(view, { side, index }) {
  const { work, prefix } = view;
  const code = codesOf(work, side)[index];
  const awaited = prefix && code.length > 1 && code[0] === prefix.key;
  const taken = sidesInTurn(view)[0] !== side && code.length === 1 && codesOf(work, 1 - side).includes(code);
  return el("kbd", { class: [awaited ? "awaited" : (prefix || taken) && "resting"] }, awaited ? code[1] : code);
}

function cuttableWords(view, chunk, inside) {
  const current = sameChunk(currentChunk(view), chunk);
  const sentence = view.tokens[chunk.side];
  return inside.map((token, at) => [
    at > 0 &&
      button(
        `boundary ${chunk.side} ${token}`,
        { class: "cut", title: "Split here" },
        current && at < 10 ? kbd(`${at}`) : "¦",
        el("span", { class: "hidden-label" }, ` Split before “${sentence[token]}”`),
      ),
    sentence[token],
  ]);
}

/** `caption` goes under its words, in place of the note that says what a chunk in no link is. */
export function drawChunk(view, chunk, { caption, tone } = {}) {
  const { work, tokens } = view;
  const inside = tokensIn(work, tokens, chunk);
  const links = linksOn(work, tokens, chunk);
  const shown = links.includes(view.focus) && isLink(view.focus) ? view.focus : links.find(isLink);
  const near = view.anchor && view.anchor.side !== chunk.side && tokensIn(work, tokens, view.anchor);
  const classes = [
    "chunk",
    shown ? colourOf(shown) : "free",
    (links.includes(view.focus) || (near && links.some((link) => overlap(link[ENDS[1 - chunk.side]], near)))) &&
      "focused",
    within(view.anchor, chunk) && "anchor",
    sameChunk(view.cursor, chunk) && "cursor",
    view.region && overlap(view.region[ENDS[chunk.side]], inside) && "at-stake",
    tone,
  ];
  const text = wordsOf(tokens[chunk.side], inside);
  const attributes = { class: classes, "data-chunk": `${chunk.side} ${chunk.index}` };
  const open = view.open?.some((difference) => overlap(difference[ENDS[chunk.side]], inside));
  const note = links[0] ? labelOf(links[0]) : open ? "open" : scheme.noali && NOALI;
  const tag = caption ?? (!links.some(isAligned) && note && el("small", {}, note));
  const words = (content) => el("span", { class: "words", dir: "auto" }, content);
  if (!isEditable(view)) return el("div", attributes, words(text), tag);
  const action = `pick ${chunk.side} ${chunk.index}`;
  if (view.mode !== "chunks") return button(action, attributes, keyCap(view, chunk), words(text), tag);
  const merge = { class: "cut merge", "aria-label": `Merge “${text}” with the chunk before`, title: "Merge" };
  return el(
    "div",
    { ...attributes, "data-do": action },
    chunk.index > 0 && button(`boundary ${chunk.side} ${inside[0]}`, merge, "+"),
    keyCap(view, chunk),
    words(cuttableWords(view, chunk, inside)),
  );
}
