// The page on which a manager edits the scheme, beside an example that follows each change.

import { reporting } from "./commands.js";
import { watchDrags } from "./dragging.js";
import { drawBoard } from "./draw/board.js";
import { byId, el, fill } from "./draw/dom.js";
import { drawLabel, drawModifier, drawWhole } from "./draw/draft.js";
import { guidance, palette } from "./draw/inspector.js";
import { draftOf, keysByUse, newLabel, offeredIn, schemeOf } from "./state/draft.js";
import { act, begin, isEdit, toLabel } from "./state/editor.js";
import { example } from "./state/example.js";
import { useScheme } from "./state/labels.js";
import { Api } from "./sync/api.js";

const TRIAL_MS = 250;

const given = JSON.parse(byId("scheme-config").textContent);
const config = { ...given, uses: new Map(Object.entries(given.uses)) };
const api = new Api(config);
const route = `projects/${config.project}/scheme/`;
let draft = draftOf(config.scheme, config.scheme);
let state;
let trial;

const wanted = () => schemeOf(draft, config.begun);
const isChanged = () =>
  JSON.stringify(wanted()) !== JSON.stringify(schemeOf(draftOf(config.scheme, config.scheme), config.begun));
const say = (text, tone = "muted") => fill(byId("outcome"), text && el("span", { class: tone }, text));

function drawExample(next = state) {
  state = next;
  drawBoard(byId("board"), state);
  byId("guidance").textContent = guidance(state);
  fill(byId("palette"), palette(toLabel(state), { all: true }));
}

function exemplify(scheme) {
  useScheme(scheme);
  drawExample(begin(example()));
}

function drawButtons() {
  byId("save").disabled = byId("discard").disabled = !isChanged();
  byId("add-label").disabled = offeredIn(draft).length >= config.most;
  byId("commonest").hidden = !offeredIn(draft).some((label) => !label.key && config.uses.get(label.stored));
}

function drawForm() {
  const focused = document.activeElement.id;
  fill(byId("whole"), drawWhole(page, draft, config));
  fill(
    byId("label-rows"),
    draft.labels.map((label) => drawLabel(page, draft, label, config)),
  );
  fill(
    byId("modifier-rows"),
    draft.modifiers.map((modifier) => drawModifier(page, draft, modifier)),
  );
  drawButtons();
  byId(focused)?.focus();
}

/** The server says what is wrong with a scheme, and gives it the keys and colours that it lacks. */
async function tryOut() {
  const asked = wanted();
  const answer = await api.post(`${route}trial/`, { scheme: asked }).catch((failure) => ({ failure }));
  if (JSON.stringify(asked) !== JSON.stringify(wanted())) return;
  if (answer.failure) return say(answer.failure.message, "danger");
  exemplify(answer.scheme);
  if (isChanged()) say("Not saved yet.");
}

const page = {
  open: new Set(),
  changed() {
    drawButtons();
    say("");
    clearTimeout(trial);
    trial = setTimeout(tryOut, TRIAL_MS);
  },
  redraw() {
    drawForm();
    page.changed();
  },
};

const startFrom = (scheme) => page.redraw((draft = draftOf(scheme, config.scheme)));

const { save, upload } = reporting((failure) => failure && say(failure.message, "danger"), {
  async save() {
    clearTimeout(trial);
    const sent = draft;
    const { scheme, version, uses } = await api.put(route, { scheme: wanted(), version: config.version });
    Object.assign(config, { scheme, version, uses: new Map(Object.entries(uses)) });
    if (draft === sent) draft = draftOf(scheme, scheme);
    drawForm();
    exemplify(scheme);
    say("Saved. Annotators get it with their next pair.");
  },
  async upload() {
    const body = new FormData();
    body.append("file", byId("file").files[0]);
    byId("file").value = "";
    startFrom((await api.post(`${route}trial/`, body)).scheme);
  },
});

function add(list, item, kind) {
  page.redraw(list.push(item));
  clearTimeout(trial);
  byId(`${kind}-${list.length}-name`).focus();
}

byId("scheme").addEventListener("submit", (event) => save(event.preventDefault()));
byId("file").addEventListener("change", upload);
byId("preset").addEventListener("change", ({ target }) => {
  startFrom(config.presets[target.selectedIndex - 1]);
  target.selectedIndex = 0;
});
byId("discard").addEventListener("click", () => startFrom(config.scheme));
byId("add-label").addEventListener("click", () => {
  add(draft.labels, { ...newLabel(), sides: draft.links === "runs" ? "any" : "both" }, "label");
});
byId("add-modifier").addEventListener("click", () =>
  add(draft.modifiers, { name: "", description: "", key: "" }, "modifier"),
);
byId("commonest").addEventListener("click", () => page.redraw(keysByUse(draft, config.uses)));
document.querySelector(".example").addEventListener("click", ({ target, shiftKey }) => {
  const action = target.closest("[data-do]")?.dataset.do.replace(/^pick/, shiftKey ? "group" : "click");
  if (action && isEdit(action)) drawExample(act(state, action));
});
watchDrags(byId("board"), (action) => drawExample(act(state, action)));
addEventListener("resize", () => drawExample());
addEventListener("beforeunload", (event) => isChanged() && event.preventDefault());
drawForm();
exemplify(config.scheme);
