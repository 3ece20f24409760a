// Several versions of a pair's work side by side, with their differences marked.

import { differences } from "../state/differences.js";
import { drawBoard } from "./board.js";
import { el, fill } from "./dom.js";
import { phrase } from "./inspector.js";
import { reveal } from "./scrolling.js";

/** What one version says of a difference. */
export function sideInWords(tokens, { links, chunks }, number) {
  const linked = links[number].map((link) => phrase(tokens, link));
  const none = linked.length === 0 && links.flat().length > 0 && el("span", { class: "phrase muted" }, "No link");
  const cut = chunks[number].map((words) => [" [", el("bdi", {}, words), "]"]);
  return [
    linked,
    none,
    cut.length > 0 && el("span", { class: "phrase" }, el("span", { class: "muted" }, "Chunks:"), cut),
  ];
}

/** Each version is `{heading, work}`, and may have a `footer`. `region` is the difference to point out. */
export function drawVersions(container, tokens, versions, region = null) {
  const works = versions.map((version) => version.work).filter(Boolean);
  const disputed = works.length > 1 ? differences(works, tokens).flatMap(({ links }) => links.flat()) : [];
  const marked = disputed.length ? disputed : null;
  const boards = versions.map(({ work }) => work && el("div"));
  fill(
    container,
    versions.map(({ heading, footer }, at) => el("section", { class: "card version" }, heading, boards[at], footer)),
  );
  versions.forEach(({ work }, at) => work && drawBoard(boards[at], { tokens, work, marked, region }));
  boards.filter(Boolean).forEach(reveal);
}

/** A row for each difference, and a column for each name. */
export function differenceTable(names, rows) {
  const head = el(
    "thead",
    {},
    el(
      "tr",
      {},
      names.map((name) => el("th", { scope: "col" }, name)),
    ),
  );
  return el("table", { class: "differences", "aria-label": "Differences" }, head, el("tbody", {}, rows));
}

/** Two versions of a pair, by name: `card(found, table)` makes the card that goes above their drawings. */
export function drawTwo(container, tokens, works, card) {
  const found = differences(Object.values(works), tokens);
  const cells = (difference) => [0, 1].map((number) => el("td", {}, sideInWords(tokens, difference, number)));
  const rows = found.map((difference) => el("tr", {}, cells(difference)));
  const drawings = el("div", { class: "versions" });
  const table = found.length > 0 && differenceTable(Object.keys(works), rows);
  fill(container, el("section", { class: "card stack" }, card(found, table)), drawings);
  const versions = Object.entries(works).map(([name, work]) => ({ heading: el("h2", {}, name), work }));
  drawVersions(drawings, tokens, versions);
}
