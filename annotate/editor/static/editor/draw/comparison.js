// Several versions of a pair's work side by side, with their differences marked.

import { differences } from "../state/differences.js";
import { drawBoard } from "./board.js";
import { el, fill } from "./dom.js";
import { phrase } from "./inspector.js";

export const linksInWords = (tokens, links) =>
  links.length ? links.map((link) => phrase(tokens, link)) : el("span", { class: "muted" }, "No link");

/** Each version is `{heading, work}`, and may have a `footer`. `region` is the difference to point out. */
export function drawVersions(container, tokens, versions, region = null) {
  const works = versions.map((version) => version.work).filter(Boolean);
  const disputed = works.length > 1 ? differences(works).flatMap((difference) => difference.links.flat()) : [];
  const marked = disputed.length ? disputed : null;
  const boards = versions.map(({ work }) => work && el("div"));
  fill(
    container,
    versions.map(({ heading, footer }, at) => el("section", { class: "card version" }, heading, boards[at], footer)),
  );
  versions.forEach(({ work }, at) => work && drawBoard(boards[at], { tokens, work, marked, region }));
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
