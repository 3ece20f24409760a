// The panel for the focused link: its label, the runners-up, and what supports it.

import { applies, toLabel } from "../state/editor.js";
import { commands, labelling, offers } from "../state/keys.js";
import { admits, allows, asWord, colourOf, labelOf, labels, linksWords, scheme, unit } from "../state/labels.js";
import { confidenceIn, evidenceFor, isDoubtful, originOf } from "../state/suggestion.js";
import { isAligned, isLink, wordsOf } from "../state/work.js";
import { button, el, kbd, percent } from "./dom.js";

const MODES = {
  group: "What you pick is added to the selected link, or dropped from it. Esc when done.",
  share: "Pick a chunk in each sentence. Both stay in the links that they have.",
  chunks:
    "Pick a chunk, then a digit to split it there. ⌫ merges it with the one before, Delete with the next. Esc when done.",
};

export function command(action, attributes, ...content) {
  const { does, keys } = commands()[action];
  return button(action, { title: does, ...attributes }, ...content, kbd(keys[0]));
}

export const pill = (link) => el("span", { class: ["link", colourOf(link)] }, labelOf(link));

export function phrase(tokens, link) {
  const [one, other] = [link.source, link.target].map(
    (end, side) => end.length > 0 && el("bdi", {}, wordsOf(tokens[side], end)),
  );
  return el("span", { class: "phrase" }, one, one && " ", pill(link), other && " ", other);
}

/** What the next pick will do. */
export function guidance(state) {
  const { hint, mode, anchor, focus, cursor, prefix } = state;
  if (prefix) return `Press the ${unit()}’s second key.`;
  if (hint || mode !== "link") return hint || MODES[mode];
  if (cursor) return `Space picks the ${unit()} under the cursor, and Shift+Space adds it to the link or drops it.`;
  if (!anchor) return focus && !focus.type ? "Choose a label for this link." : "";
  const other = `a ${unit()} of sentence ${2 - anchor.side}`;
  if (linksWords()) return `Pick ${other} to link or unlink it.`;
  if (focus && isAligned(focus))
    return `Give a label, or pick ${other}: a free one joins this link, and a linked one makes a new link.`;
  return `${toLabel(state) ? "Give these words a label, or pick" : "Pick"} ${other} to link it.`;
}

/** The labels that have a key and the link's own, or `all`. */
export function palette(link, { all = false } = {}) {
  const shown = labels.filter(({ key, name }) => all || key || name === link?.type);
  const choices = shown.map((label) => {
    const { name: type, description, scores, key } = label;
    const [chosen, disabled] = [link?.type === type, !link || !admits(label, link)];
    const name = { class: "type", title: description, "aria-pressed": `${chosen}`, disabled };
    const score = (value) => {
      const attributes = {
        "aria-label": `${type} ${value}`,
        "aria-pressed": `${chosen && link.score === value}`,
        disabled,
      };
      return button(labelling({ type, score: value }), attributes, value);
    };
    return el(
      "div",
      { class: ["choice", colourOf({ type }), chosen && "chosen"] },
      button(`type ${asWord(type)}`, name, el("b", {}, type), kbd(key), el("small", {}, description)),
      scores.length > 0 && el("div", { class: "scores" }, scores.map(score)),
    );
  });
  const more =
    shown.length < labels.length &&
    command("labels", { class: "more", disabled: !link }, `All ${labels.length} labels`);
  return el("div", { class: "palette", role: "group", "aria-label": "Type and score" }, choices, more);
}

function standing({ suggested, focus }) {
  const confidence = confidenceIn(suggested, focus);
  const badge = (text, tone) => el("span", { class: ["badge", tone] }, text);
  if (!focus.type) return badge("Needs a label", "warning");
  if (isAligned(focus) && !allows(focus.type, focus.score)) return badge("Irregular: kept until you change it");
  if (confidence === undefined) return suggested.length > 0 && badge("Yours");
  if (confidence === null) return badge("Suggested");
  const doubtful = isDoubtful(suggested, focus);
  return badge(`${doubtful ? "Doubtful" : "Suggested"}: ${percent(confidence)} sure`, doubtful && "warning");
}

function runnersUp(state) {
  const offer = (label) =>
    button(labelling(label), { class: ["offer", colourOf(label)] }, labelOf(label), kbd(label.key));
  const offered = offers(state).map(offer);
  // A system whose predictions came from a file named no others, and neither did anyone for a link of one's own.
  const caption = originOf(state.suggested, state.focus)?.alternatives.length ? "Runners-up" : "Other labels";
  return offered.length > 0 && el("div", { class: "row offers" }, el("span", { class: "caption" }, caption), offered);
}

/** Evidence never stands silently beside a label that it speaks against. */
function bearing({ implies, effect }, link, suggestedType) {
  if (!implies) return null;
  if (implies === link.type) return effect === "decided" && el("span", { class: "badge done" }, "Decides");
  const fate = { overruled: "overruled by the model", weighed: "but more differs" }[
    link.type === suggestedType && effect
  ];
  return el("span", { class: "badge warning" }, `Implies ${implies}${fate ? `, ${fate}` : ""}`);
}

function evidence({ suggested, focus }, offered) {
  const suggestedType = originOf(suggested, focus)?.type;
  const reason = (given, at) => {
    const { text, source, own, edges = [] } = given;
    const mutable = offered("mute") && !own && edges.length > 0;
    const mute = mutable && button(`mute ${at}`, { class: "quiet", "aria-label": `Mute: ${text}` }, "Mute");
    const credit = source && el("span", { class: "muted" }, ` (${source})`);
    return el("li", {}, text, credit, " ", bearing(given, focus, suggestedType), mute);
  };
  const reasons = evidenceFor(suggested, focus);
  return reasons.length > 0 && el("ul", { class: "evidence", "aria-label": "Evidence" }, reasons.map(reason));
}

/**
 * `withOffers` is false where the runners-up keys take an annotator's side instead.
 * `offered(action)` says whether the page has a command.
 */
export function drawInspector(state, withOffers, offered) {
  const { focus, anchor, tokens, mode } = state;
  const modifier = ({ name, description }) => {
    const on = focus?.modifiers.includes(name) ?? false;
    return command(
      `modify ${asWord(name)}`,
      { "aria-pressed": `${on}`, title: description, disabled: !focus && !anchor },
      name,
    );
  };
  const about = focus
    ? [
        el("div", { class: "row" }, phrase(tokens, focus), standing(state)),
        evidence(state, offered),
        isLink(focus) && withOffers && runnersUp(state),
      ]
    : el(
        "p",
        { class: "muted" },
        `To make a link, pick a ${unit()} in each sentence: click it, or press its key. Drag to pick several.`,
      );
  return [
    el("div", { class: "about" }, about),
    el(
      "div",
      { class: "labelling" },
      palette(toLabel(state)),
      el(
        "div",
        { class: "row tools" },
        scheme.modifiers.map(modifier),
        command("mode group", { "aria-pressed": `${mode === "group"}` }, "Regroup"),
        applies("mode share") && command("mode share", { "aria-pressed": `${mode === "share"}` }, "Second link"),
        command("remove", { disabled: !focus }, "Remove"),
      ),
    ),
  ];
}
