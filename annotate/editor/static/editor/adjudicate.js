// One pair with everyone's work, for an adjudicator or a manager. With no pair named, it goes through the disputes.

import { reporting, sendWith } from "./commands.js";
import { drawComments } from "./draw/comments.js";
import { drawVersions } from "./draw/comparison.js";
import { button, byId, el, fill, notice, plural } from "./draw/dom.js";
import { drawDispute, drawStanding, isWithdrawn, pairNotices, versionsOf } from "./draw/adjudication.js";
import { signInLink } from "./draw/status.js";
import { decide, disputeOf, openOnes, undecided } from "./state/dispute.js";
import { linksAtStake } from "./state/differences.js";
import { begin } from "./state/editor.js";
import { CHOICE_KEYS } from "./state/keys.js";
import { loadWork } from "./state/work.js";
import { Api } from "./sync/api.js";
import { Workbench } from "./workbench.js";

const config = JSON.parse(byId("editor-config").textContent);
const api = new Api(config);
const skipped = new Set();
let inspection = null;
let dispute = disputeOf([]);
let names = [];
/** The difference that the keys decide. */
let current = 0;
let message = null;
let commenting = null;

const unsaved = () => workbench.state?.past.length > 0;
const region = () => (workbench.state?.work.decided ? dispute.found[current] : null);
const marks = () => ({
  region: region(),
  open: openOnes(workbench.state.work, dispute).map((at) => dispute.found[at]),
});

/** `keepEdits` leaves the editor as it is, for changes around the pair that do not touch anyone's links. */
function show(inspected, keepEdits = false) {
  const edits = keepEdits && unsaved() && workbench.state;
  inspection = edits ? { ...inspected, version: inspection.version } : inspected;
  if (edits && !isWithdrawn(inspected)) return workbench.show(edits);
  const submitted = inspected.annotations.filter((each) => each.status === "submitted");
  dispute = disputeOf(submitted.map((each) => loadWork(each.work)));
  names = submitted.map((each) => each.user);
  current = 0;
  const state = begin({ pair: inspected.pair, ...(inspected.gold ?? submitted[0]?.work ?? inspected.blank) });
  const deciding = !inspected.gold && dispute.found.length > 0;
  workbench.show(
    isWithdrawn(inspected) ? null : deciding ? { ...state, work: undecided(dispute), focus: null } : state,
  );
}

function drawn() {
  const { state } = workbench;
  byId("editor").dataset.pair = inspection?.pair.key ?? "";
  byId("pair-name").textContent = inspection ? `Pair ${inspection.pair.key}` : "Adjudicate";
  byId("toolbar").classList.toggle("idle", !state);
  fill(
    byId("standing"),
    inspection && drawStanding(inspection),
    unsaved() && el("span", { class: "badge warning" }, "Not saved yet"),
  );
  fill(byId("notices"), message, inspection && pairNotices(inspection));
  for (const control of document.querySelectorAll(".for-managing"))
    control.hidden = !inspection || inspection.state === "replaced";
  if (config.manages) byId("exclude").textContent = inspection?.state === "excluded" ? "Include again" : "Exclude";
  byId("dispute").hidden = !state || dispute.found.length === 0;
  if (state) fill(byId("dispute"), drawDispute(state, dispute, names, current));
  const row = byId("dispute").querySelector("[aria-current]");
  if (row) byId("dispute").scrollTop = row.offsetTop + row.offsetHeight / 2 - byId("dispute").clientHeight / 2;
  const tokens = inspection && [inspection.pair.tokens1, inspection.pair.tokens2];
  drawVersions(byId("versions"), tokens, inspection ? versionsOf(inspection, config.manages) : [], region());
}

async function nextDispute() {
  const { count, pairs } = await api.get(`projects/${config.project}/disputes/`);
  const id = pairs.find((each) => !skipped.has(each));
  byId("remaining").textContent = count ? `${count.toLocaleString("en")} in dispute` : "";
  byId("empty").hidden = Boolean(id);
  if (id) return show(await api.get(`pairs/${id}/`));
  inspection = null;
  fill(
    byId("empty"),
    el("h2", {}, count ? `You have skipped ${plural(skipped.size, "pair")}` : "No pair is in dispute"),
    el("p", { class: "muted" }, "A pair comes here once all its annotations are in and they differ."),
    el("div", {}, button("restart", {}, "Look again")),
  );
  workbench.show(null);
}

const reload = async (keepEdits) => show(await api.get(`pairs/${inspection.pair.id}/`), keepEdits);

function take(at, number) {
  const { work, tokens } = workbench.state;
  const taken = decide(work, tokens, dispute, at, number);
  const open = openOnes(taken, dispute);
  current = open.find((each) => each > at) ?? open[0] ?? at;
  workbench.replace(taken, { focus: linksAtStake(taken, dispute.versions, dispute.found[at])[0] });
}

function step(by) {
  const { state } = workbench;
  current = (current + by + dispute.found.length) % dispute.found.length;
  workbench.show({
    ...state,
    anchor: null,
    hint: "",
    focus: linksAtStake(state.work, dispute.versions, dispute.found[current])[0] ?? null,
  });
}

function actionFor(key) {
  if (dispute.found.length === 0) return undefined;
  const number = CHOICE_KEYS.indexOf(key);
  if (number >= 0) return number < names.length ? `take ${current} ${number}` : "close";
  return { Space: "step 1", "Shift+Space": "step -1" }[key];
}

async function submit() {
  if (!workbench.state) return;
  const { work } = workbench.state;
  const open = openOnes(work, dispute);
  if (open.length) {
    current = open[0];
    return workbench.say(`Decide every difference first: ${open.length} still open.`);
  }
  if (!unsaved() && inspection.gold) return workbench.say("Nothing has changed, so the gold stands.");
  if (!unsaved() && names.length === 0) return workbench.say("Nothing is linked yet.");
  const { chunks1, chunks2, links } = work;
  const settled = await api.put(`pairs/${inspection.pair.id}/gold/`, {
    base: inspection.version,
    chunks1,
    chunks2,
    links,
  });
  if (!config.pair) return nextDispute();
  message = notice("success", "Saved as gold.");
  show(settled);
}

function comment(id, returning) {
  commenting = { id, returning };
  const { user, comments } = inspection.annotations.find((each) => each.id === id);
  fill(byId("thread"), drawComments(comments));
  byId("comments-title").textContent = returning ? `Send back to ${user}` : `Comments on ${user}’s work`;
  byId("comment-send").textContent = returning ? "Send back" : "Add comment";
  byId("comments").showModal();
}

async function sendComment() {
  const { id, returning } = commenting;
  await api.post(`annotations/${id}/${returning ? "send-back" : "comments"}/`, { text: byId("comment-text").value });
  await (returning && !config.pair ? nextDispute() : reload(!returning));
}

function editText() {
  for (const name of ["text1", "text2"]) byId(name).value = inspection.pair[name];
  byId("fix-text").showModal();
}

async function fixText() {
  const fixed = await api.post(`pairs/${inspection.pair.id}/text/`, {
    text1: byId("text1").value,
    text2: byId("text2").value,
  });
  show(fixed);
  location.assign(`/pairs/${fixed.pair.id}/`);
}

async function exclude() {
  const changed = await api.put(`pairs/${inspection.pair.id}/excluded/`, { excluded: inspection.state !== "excluded" });
  await (config.pair ? show(changed) : nextDispute());
}

function report(failure) {
  const remedy = { conflict: button("reload", {}, "Load it again"), "signed-out": signInLink(config) }[failure?.kind];
  message = failure && notice("error", el("span", { class: "grow" }, failure.message), remedy);
  if (failure) workbench.draw();
}

const skip = () => inspection && skipped.add(inspection.pair.id) && nextDispute();
const commands = {
  take,
  step,
  comment: (id) => comment(id, false),
  return: (id) => comment(id, true),
  text: editText,
  ...reporting(report, {
    submit,
    exclude,
    reload: () => reload(false),
    unflag: (id) => api.put(`annotations/${id}/flag/`, { flagged: false }).then(() => reload(true)),
    restart: async () =>
      config.pair ? show(await api.get(`pairs/${config.pair}/`)) : (skipped.clear(), nextDispute()),
    ...(!config.pair && { skip }),
  }),
};
const workbench = new Workbench({ commands, drawn, marks, actionFor, edited: () => (message = null) });

sendWith(byId("comment-form"), sendComment);
if (config.manages) sendWith(byId("text-form"), fixText);
addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());
if (config.pair && document.referrer.startsWith(`${location.origin}/projects/`)) {
  Object.assign(byId("back"), { href: document.referrer, hidden: false });
}
commands.restart();
