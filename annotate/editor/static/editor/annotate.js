// The annotating page: pairs from the queue, one after another, saved as they are edited.

import { asides } from "./asides.js";
import { reporting } from "./commands.js";
import { byId, notice, refill } from "./draw/dom.js";
import { drawEmpty, drawFailure, drawFeedback, drawSaveState, outboxNotices, taskNotices } from "./draw/status.js";
import { differences } from "./state/differences.js";
import { begin } from "./state/editor.js";
import { loadWork } from "./state/work.js";
import { Api, Failure } from "./sync/api.js";
import { Outbox } from "./sync/outbox.js";
import { Queue } from "./sync/queue.js";
import { Stopwatch } from "./sync/stopwatch.js";
import { Workbench } from "./workbench.js";

const AUTOSAVE_MS = 700;
const RETRY_MS = 1000;
const RECHECK_MS = 15_000;

const config = JSON.parse(byId("editor-config").textContent);
const api = new Api(config);
const stopwatch = new Stopwatch();
const outbox = new Outbox({ api, storage: localStorage, owner: config.owner, changed: drawStatus, saved });
const queue = new Queue({ api, project: config.project, leaseMinutes: config.leaseMinutes, held });
const desk = { api, outbox, task: null };
/** Every annotation opened here, so that going back works without the network. */
const opened = new Map();
/** The annotations that the person stepped back from, the newest first. */
let later = [];
let problem = "";
let news = "";
/** When to ask an empty queue again. */
let recheckAt = Infinity;
let autosave;

function held() {
  return [desk.task?.id, ...outbox.entries.map((entry) => entry.id)].filter(Boolean);
}

function saved(entry, { revision, status, kind }) {
  const task = opened.get(entry.id);
  if (task) Object.assign(task, { revision, kind }, !entry.waiting && { status });
  const late = kind === "extra" && task !== desk.task;
  news = late ? `Pair ${entry.key} had gone to someone else, so your work is kept as an extra annotation.` : "";
}

function drawStatus() {
  const { task } = desk;
  const editing = Boolean(desk.workbench.state);
  drawSaveState(outbox, task);
  const passing = [problem && notice("error", problem), news && notice("warning", news)];
  refill(byId("notices"), passing, outboxNotices(outbox, config, task), task && taskNotices(task, config, editing));
  byId("editor").dataset.pair = task?.pair.key ?? "";
  byId("pair-name").textContent = task ? `Pair ${task.pair.key}` : "Annotate";
  const control = (action) => byId("editor").querySelector(`[data-key][data-do="${action}"]`);
  control("later").disabled = later.length === 0;
  control("flag").setAttribute("aria-pressed", task?.flagged ?? false);
  control("resuggest").hidden = !task || task.blind || Boolean(task.practice);
  control("skip").hidden = task?.status === "submitted";
  byId("comment-count").textContent = task?.comments.length || "";
  byId("toolbar").classList.toggle("idle", !editing);
}

/** Gold that someone decided on is shown beside the work, as an edit would set it aside. */
function isSettled(task) {
  if (!task.gold || outbox.find(task.id)) return false;
  const decided = ["adjudicated", "imported"].includes(task.gold.origin);
  return decided || Boolean(task.practice) || differences([loadWork(task), loadWork(task.gold)]).length > 0;
}

function show(task, { message = null, reopened = false } = {}) {
  recheckAt = Infinity;
  problem = "";
  desk.task = task;
  const unsent = task && outbox.latest(task.id);
  if (unsent) Object.assign(task, loadWork(unsent), { status: unsent.submit ? "submitted" : "draft" });
  if (task) opened.set(task.id, task);
  if (queue.ahead?.id === task?.id) queue.ahead = null;
  const settled = task && !reopened && isSettled(task);
  byId("empty").hidden = !message;
  if (message) refill(byId("empty"), message);
  byId("gold-feedback").hidden = !settled;
  history.replaceState(null, "", task?.status === "submitted" ? `?annotation=${task.id}` : location.pathname);
  stopwatch.restart();
  desk.workbench.show(task && !settled ? begin(task) : null);
}

function drawn() {
  const { task } = desk;
  drawStatus();
  if (!byId("gold-feedback").hidden) drawFeedback(byId("gold-feedback"), task, loadWork(task), loadWork(task.gold));
}

async function advance() {
  later = [];
  if (!queue.ahead && desk.task) show(null);
  try {
    const { annotation, empty } = await queue.take();
    show(annotation, { message: empty && drawEmpty(empty, config) });
    if (annotation) queue.prefetch();
    else recheckAt = Date.now() + (empty.reason === "suggesting" ? 0 : RECHECK_MS);
  } catch (failure) {
    if (!failure.kind) throw failure;
    show(null, { message: drawFailure(failure, config) });
    if (failure.passing) recheckAt = Date.now();
  }
}

async function open(id) {
  await outbox.flush();
  const known = (failure) => (failure.passing && opened.get(id)) || Promise.reject(failure);
  const task = await api.get(`annotations/${id}/`).catch(known);
  if (task.project !== config.project) throw new Failure("refused", "That annotation belongs to another project.");
  show(task);
}

function keep(work, submit) {
  const { task } = desk;
  Object.assign(task, work, { status: submit ? "submitted" : "draft", gold: null });
  outbox.put(task, work, { submit, seconds: stopwatch.lap() });
  clearTimeout(autosave);
  autosave = setTimeout(() => outbox.flush(), submit ? 0 : AUTOSAVE_MS);
}

async function submit() {
  const { task, workbench } = desk;
  if (!task) return;
  if (workbench.state && task.status !== "submitted") {
    keep(workbench.state.work, true);
    if (task.practice) return open(task.id);
  }
  await resume();
}

async function skip() {
  const { task } = desk;
  if (!task) return;
  await outbox.flush();
  // A draft that arrived after the skip would take the pair up again.
  if (outbox.find(task.id)) throw new Failure("refused", "Your edits must be saved before the pair can be skipped.");
  await api.post(`annotations/${task.id}/skip/`);
  task.status = "skipped";
  await resume();
}

async function earlier() {
  const from = desk.task?.id ?? Infinity;
  const query = `page_size=1${desk.task ? `&before=${from}` : ""}`;
  const known = (failure) => {
    if (!failure.passing) throw failure;
    return { results: [...opened.values()].filter(({ id }) => id < from).sort((a, b) => b.id - a.id) };
  };
  const { results } = await api.get(`projects/${config.project}/annotations/?${query}`).catch(known);
  if (results.length === 0) throw new Failure("refused", "There is no earlier pair.");
  await open(results[0].id);
  later.push(from);
  drawStatus();
}

async function forward() {
  const id = later.pop();
  if (id) await (id === Infinity ? advance() : open(id));
}

/** On to the pair that the person left to look back, or else to the queue's next. */
function resume() {
  const left = opened.get(later[0]);
  later = left?.status === "draft" ? [left.id] : [Infinity];
  return forward();
}

async function overrule(id) {
  outbox.overrule(id, (await api.get(`annotations/${id}/`)).revision);
  await outbox.flush();
}

async function discard(id) {
  outbox.discard(id);
  if (desk.task?.id === id) await open(id);
}

function report(failure) {
  problem = failure?.message ?? "";
  drawStatus();
}

function unsuggested() {
  queue.unsuggested = true;
  return advance();
}

const commands = reporting(
  report,
  { submit, skip, earlier, later: forward, advance, open, unsuggested, overrule, discard },
  { ...asides(desk), reopen: () => show(desk.task, { reopened: true }) },
);
desk.workbench = new Workbench({ commands, drawn, edited: (work) => keep(work, false) });

async function start() {
  outbox.adopt();
  await outbox.flush();
  const asked = Number(new URLSearchParams(location.search).get("annotation"));
  const id = asked || outbox.entries.find((entry) => entry.stuck && entry.project === config.project)?.id;
  await (id ? commands.open(id) : commands.advance());
}

setInterval(() => {
  if (outbox.trouble) outbox.flush();
  if (Date.now() >= recheckAt) commands.advance();
}, RETRY_MS);
addEventListener("online", () => outbox.flush());
document.addEventListener("visibilitychange", () => outbox.flush());
start();
