// What an annotator does beside linking: flag, comment, restore a revision, and ask for a new suggestion.

import { sendWith } from "./commands.js";
import { drawComments } from "./draw/comments.js";
import { button, byId, el, fill, plural, when } from "./draw/dom.js";
import { phrase } from "./draw/inspector.js";
import { byDoubt, loadAdvice } from "./state/suggestion.js";
import { differences } from "./state/differences.js";
import { loadWork } from "./state/work.js";
import { Failure } from "./sync/api.js";

const POLL_MS = 300;

/** The commands, for a `desk` with the page's `api`, `outbox`, `workbench` and current `task`. */
export function asides(desk) {
  const { api } = desk;
  let revisions = [];

  async function flag() {
    const { task } = desk;
    if (!task) return;
    await api.put(`annotations/${task.id}/flag/`, { flagged: !task.flagged });
    task.flagged = !task.flagged;
    desk.workbench.draw();
  }

  function comments() {
    if (!desk.task) return;
    fill(byId("thread"), drawComments(desk.task.comments));
    byId("comments").showModal();
  }

  sendWith(byId("comment-form"), async () => {
    const { task } = desk;
    task.comments.push(await api.post(`annotations/${task.id}/comments/`, { text: byId("comment-text").value }));
    desk.workbench.draw();
  });

  function revisionRow({ title, work }, at) {
    const { tokens, work: current } = desk.workbench.state;
    const changed = differences([work, current]);
    const links = changed.flatMap((difference) => difference.links[0]).map((link) => phrase(tokens, link));
    const summary = changed.length ? `${plural(changed.length, "difference")} from now` : "The same links as now";
    const restore = button(`restore ${at}`, {}, "Restore");
    return el(
      "tr",
      {},
      el("th", { scope: "row" }, title),
      el("td", {}, el("span", { class: "muted small" }, summary), links),
      el("td", {}, restore),
    );
  }

  async function showRevisions(page = 1) {
    const { task } = desk;
    if (!desk.workbench.state) return;
    await desk.outbox.flush();
    const { results, next } = await api.get(`annotations/${task.id}/revisions/?page=${page}`);
    if (desk.task !== task) return;
    const title = (each) => [
      `Revision ${each.number}${each.submitted ? ", submitted" : ""}`,
      el("br"),
      when(each.created),
    ];
    revisions = results.map((each) => ({ title: title(each), work: loadWork(each) }));
    if (task.suggestion && !next) revisions.push({ title: "The suggestion", work: loadWork(task.suggestion) });
    const table = revisions.length
      ? el("table", { class: "differences" }, el("tbody", {}, revisions.map(revisionRow)))
      : "Nothing is saved yet.";
    fill(byId("revision-list"), table, next && button(`revisions ${page + 1}`, {}, "Older"));
    byId("revisions").showModal();
  }

  function restore(at) {
    byId("revisions").close();
    desk.workbench.replace(revisions[at].work);
  }

  async function resuggest() {
    const { task, workbench } = desk;
    if (!workbench.state) return;
    const asked = workbench.state.work;
    let job = await api.post(`annotations/${task.id}/suggest/`, { chunks1: asked.chunks1, chunks2: asked.chunks2 });
    while (!job.result && desk.task === task) {
      if (["failed", "cancelled"].includes(job.state))
        throw new Failure("refused", job.problem || "The suggestion was cancelled.");
      const hint = job.problem || "Asking the model…";
      if (workbench.state && workbench.state.hint !== hint) workbench.say(hint);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      job = await api.get(`jobs/${job.id}/`);
    }
    if (desk.task !== task || !workbench.state) return;
    task.suggestion = job.result;
    const suggested = loadAdvice(job.result);
    if (workbench.state.work !== asked) {
      return workbench.show({
        ...workbench.state,
        suggested,
        hint: "You have edited since, so the new suggestion waits in History.",
      });
    }
    const work = loadWork(job.result);
    const hint = "This is the new suggestion. Undo brings your links back.";
    workbench.replace(work, { suggested, focus: byDoubt(suggested, work.links)[0], mode: "link", hint });
  }

  return { flag, comments, revisions: showRevisions, restore, resuggest };
}
