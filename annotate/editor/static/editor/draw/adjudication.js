// What adjudicators and managers see of a pair: its standing, each person's work, and the differences to decide.

import { follows, isOpen, openOnes } from "../state/dispute.js";
import { CHOICE_KEYS } from "../state/keys.js";
import { loadWork } from "../state/work.js";
import { drawComments } from "./comments.js";
import { differenceTable, sideInWords } from "./comparison.js";
import { button, el, kbd, notice, plural, when } from "./dom.js";

const CONDITIONS = {
  assisted: "with a suggestion",
  model_chunks: "on the model’s chunks",
  blind: "without a suggestion",
};

const badge = (text, tone = text.toLowerCase()) => el("span", { class: ["badge", tone] }, text);
const capital = (word) => word[0].toUpperCase() + word.slice(1);
const pairLink = (id, text) => el("a", { href: `/pairs/${id}/` }, text);

export const isWithdrawn = ({ state }) => state === "excluded" || state === "replaced";

const originOf = ({ origin, adjudicator }) =>
  ({
    sole: "one annotation",
    agreed: "all agreed",
    imported: "imported",
    adjudicated: `by ${adjudicator}`,
    majority: `the majority, accepted by ${adjudicator}`,
  })[origin];

export function drawStanding({ state, gold, blind }) {
  return [badge(state === "gold" ? `Gold: ${originOf(gold)}` : capital(state), state), blind && badge("Blind")];
}

/** The pair's golds as versions to draw, the present one first. */
export function goldsOf(inspection) {
  const version = (gold) => {
    const present = gold === inspection.gold;
    const restore = !present && !isWithdrawn(inspection) && button(`restore ${gold.id}`, {}, "Restore");
    const made = el("span", { class: "muted small grow" }, `${capital(originOf(gold))}, ${when(gold.created)}`);
    const heading = el("div", { class: "row tools" }, el("h2", {}, present ? "Now" : "Earlier"), made, restore);
    return { heading, work: loadWork(gold) };
  };
  return [inspection.gold, ...inspection.earlier_golds].filter(Boolean).map(version);
}

export function pairNotices({ state, revised, replaces, replaced_by: successor }) {
  return [
    state === "excluded" && notice("warning", "This pair is excluded: it is not served, exported or trained on."),
    revised &&
      notice(
        "warning",
        el(
          "span",
          { class: "grow" },
          "Work that differs has come in since this gold was settled. The gold stands unless you change it.",
        ),
        button("keep", {}, "Keep the gold"),
      ),
    state === "open" &&
      notice(
        "",
        "This pair is still being annotated. Saving gold closes it, and work that comes later is kept as extra.",
      ),
    successor &&
      notice(
        "warning",
        "This text has been corrected since. The work here is history.",
        pairLink(successor, "Open the current pair"),
      ),
    replaces && notice("", "This pair’s text was corrected.", pairLink(replaces, "See the old text and its work")),
  ];
}

function personVersion(annotation, inspection, manages) {
  const { id, user, kind, status, flagged, condition, after_gold: since, seconds, work, comments } = annotation;
  const returnable = manages && kind === "planned" && status === "submitted" && !isWithdrawn(inspection);
  const outdated = annotation.guidelines && annotation.guidelines < inspection.current_guidelines;
  const heading = el(
    "div",
    { class: "row tools" },
    el("h2", {}, user),
    status !== "submitted" && badge(capital(status)),
    kind === "extra" && badge("Extra"),
    flagged && badge("Flagged"),
    since && badge("Edited since", "warning"),
    outdated && badge(`Guidelines version ${annotation.guidelines}`, "warning"),
    el("span", { class: "muted small grow" }, work && `${CONDITIONS[condition]}, ${Math.round(seconds)} s`),
    flagged && button(`unflag ${id}`, { class: "quiet" }, "Clear flag"),
    button(`comment ${id}`, { class: "quiet" }, "Comment"),
    returnable && button(`return ${id}`, { class: "quiet" }, "Send back"),
  );
  return { heading, work: work && loadWork(work), footer: drawComments(comments) };
}

export function versionsOf(inspection, manages) {
  const people = inspection.annotations.map((annotation) => personVersion(annotation, inspection, manages));
  if (!isWithdrawn(inspection)) return people;
  const text = {
    heading: el("h2", {}, inspection.gold ? "Gold" : "The text"),
    work: loadWork(inspection.gold ?? inspection.blank),
  };
  return inspection.gold || !people.some(({ work }) => work) ? [text, ...people] : people;
}

export function drawDispute({ work, tokens }, dispute, names, current) {
  const row = (difference, at) => {
    const side = (_, number) => {
      const attributes = { class: "side", "aria-pressed": `${follows(work, dispute, at, number)}` };
      const key = at === current && kbd(CHOICE_KEYS[number]);
      return el(
        "td",
        {},
        button(
          `take ${at} ${number}`,
          attributes,
          el("span", { class: "grow" }, sideInWords(tokens, difference, number)),
          key,
        ),
      );
    };
    const standing = isOpen(work, dispute, at) ? badge("Open", "warning") : badge("Decided", "done");
    return el(
      "tr",
      { "aria-current": at === current && "true" },
      el("th", { scope: "row" }, standing),
      difference.links.map(side),
    );
  };
  const open = openOnes(work, dispute).length;
  return differenceTable(
    [`${open} of ${plural(dispute.found.length, "difference")} open`, ...names],
    dispute.found.map(row),
  );
}
