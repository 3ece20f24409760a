// The panel for the focused link: its label, the runners-up, and what supports it.

import { confidenceIn, evidenceFor, isDoubtful } from "../state/suggestion.js";
import { COMMANDS, TYPE_KEYS, offers } from "../state/keys.js";
import { MODIFIERS, TYPES, allows, labelOf } from "../state/labels.js";
import { isAligned, sidesOf, wordsOf } from "../state/work.js";
import { button, el, kbd, percent } from "./dom.js";

const MODES = {
  group: "Pick chunks to add them to the selected link, or to drop them from it. Esc when done.",
  share: "Pick a chunk in each sentence. Both stay in the links that they have.",
  chunks:
    "Pick a chunk, then a digit to split it there. ⌫ merges it with the one before, Delete with the next. Esc when done.",
};

export const command = (action, attributes, ...content) =>
  button(action, { title: COMMANDS[action].does, ...attributes }, ...content, kbd(COMMANDS[action].keys[0]));

export const pill = (link) => el("span", { class: ["link", link.type] }, labelOf(link));

export function phrase(tokens, link) {
  const [one, other] = [link.source, link.target].map(
    (end, side) => end.length > 0 && el("bdi", {}, wordsOf(tokens[side], end)),
  );
  return el("span", { class: "phrase" }, one, one && " ", pill(link), other && " ", other);
}

/** What the next pick will do. */
export function guidance({ hint, mode, anchor, focus, cursor }) {
  if (hint || mode !== "link") return hint || MODES[mode];
  if (cursor) return "Space picks the chunk under the cursor, and Shift+Space adds it to the link or drops it.";
  if (!anchor) return "";
  const other = `sentence ${2 - anchor.side}`;
  if (!focus || !isAligned(focus)) return `Pick a chunk of ${other} to link it.`;
  return `Give a type or score, or pick a chunk of ${other}: a free one joins this link, and a linked one makes a new link.`;
}

function palette(link) {
  const choices = Object.entries(TYPES).map(([type, { meaning, scores }]) => {
    const chosen = link?.type === type;
    const name = { class: "type", "aria-pressed": `${chosen}`, disabled: !link };
    const score = (value) => {
      const attributes = {
        "aria-label": `${type} ${value}`,
        "aria-pressed": `${chosen && link.score === value}`,
        disabled: !link,
      };
      return button(`label ${type} ${value}`, attributes, value);
    };
    return el(
      "div",
      { class: ["choice", type, chosen && "chosen"] },
      button(`type ${type}`, name, el("b", {}, type), kbd(TYPE_KEYS[type]), el("small", {}, meaning)),
      el("div", { class: "scores" }, scores.map(score)),
    );
  });
  return el("div", { class: "palette", role: "group", "aria-label": "Type and score" }, choices);
}

function standing({ suggested, focus }) {
  const confidence = confidenceIn(suggested, focus);
  if (isAligned(focus) && !allows(focus.type, focus.score))
    return el("span", { class: "badge" }, "Irregular: kept until you change it");
  if (confidence === undefined) return suggested.length > 0 && el("span", { class: "badge" }, "Yours");
  const doubtful = isDoubtful(suggested, focus);
  return el(
    "span",
    { class: ["badge", doubtful && "warning"] },
    `${doubtful ? "Doubtful" : "Suggested"}: ${percent(confidence)} sure`,
  );
}

function runnersUp(state) {
  const offer = ({ type, score, key }) =>
    button(`label ${type} ${score}`, { class: ["offer", type] }, `${type} ${score}`, kbd(key));
  return el("div", { class: "row offers" }, el("span", { class: "caption" }, "Runners-up"), offers(state).map(offer));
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
  const suggestedType = suggested.find((each) => sidesOf(each) === sidesOf(focus))?.type;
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
  const link = focus && isAligned(focus) ? focus : null;
  const modifier = ([name, meaning]) => {
    const on = focus?.modifiers.includes(name) ?? false;
    return command(
      `modify ${name}`,
      { "aria-pressed": `${on}`, title: `The sides ${meaning}`, disabled: !focus && !anchor },
      name,
    );
  };
  const about = focus
    ? [
        el("div", { class: "row" }, phrase(tokens, focus), standing(state)),
        evidence(state, offered),
        link && withOffers && runnersUp(state),
      ]
    : el("p", { class: "muted" }, "To make a link, pick a chunk in each sentence: click it, or press its key.");
  return [
    el("div", { class: "about" }, about),
    el(
      "div",
      { class: "labelling" },
      palette(link),
      el(
        "div",
        { class: "row tools" },
        Object.entries(MODIFIERS).map(modifier),
        command("mode group", { "aria-pressed": `${mode === "group"}` }, "Regroup"),
        command("mode share", { "aria-pressed": `${mode === "share"}` }, "Second link"),
        command("remove", { disabled: !focus }, "Remove"),
      ),
    ),
  ];
}
