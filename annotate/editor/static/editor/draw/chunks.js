// One chunk, as the board and the matrix show it.
//
// A view is the editor's state, or just `{tokens, work}` to show work that cannot be edited. It may have
// `marked`, the links to point out, `region`, tokens to underline, and `open`, differences not yet decided.

import { currentChunk } from "../state/editor.js";
import { chunkForKey, keyOfChunk } from "../state/keys.js";
import { labelOf } from "../state/labels.js";
import { ENDS, isAligned, linksOn, overlap, sameChunk, tokensIn, wordsOf } from "../state/work.js";
import { button, el, kbd } from "./dom.js";

export const isEditable = (view) => "mode" in view;

function keyCap(view, chunk) {
  const key = keyOfChunk(chunk);
  const live = key && sameChunk(chunkForKey(view, key), chunk);
  return el("kbd", { class: [!key && "none", !live && "resting"] }, key ?? "·");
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

export function drawChunk(view, chunk) {
  const { work, tokens } = view;
  const inside = tokensIn(work, tokens, chunk);
  const links = linksOn(work, tokens, chunk);
  const aligned = links.filter(isAligned);
  const shown = aligned.includes(view.focus) ? view.focus : aligned[0];
  const classes = [
    "chunk",
    shown?.type ?? "free",
    links.includes(view.focus) && "focused",
    sameChunk(view.anchor, chunk) && "anchor",
    sameChunk(view.cursor, chunk) && "cursor",
    view.region && overlap(view.region[ENDS[chunk.side]], inside) && "at-stake",
  ];
  const attributes = { class: classes, "data-chunk": `${chunk.side} ${chunk.index}` };
  const open = view.open?.some((difference) => overlap(difference[ENDS[chunk.side]], inside));
  const tag = !shown && el("small", {}, links[0] ? labelOf(links[0]) : open ? "open" : "NOALI");
  const words = (content) => el("span", { class: "words", dir: "auto" }, content);
  const text = wordsOf(tokens[chunk.side], inside);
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
