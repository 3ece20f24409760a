// The dialog that lists an annotation's revisions, and restores any of them.

import { button, byId, el, fill, plural, when } from "./draw/dom.js";
import { phrase } from "./draw/inspector.js";
import { differences } from "./state/differences.js";
import { loadWork } from "./state/work.js";

/** The commands, for a `desk` with the page's `api`, `outbox`, `workbench` and current `task`. */
export function revisionCommands(desk) {
  const { api } = desk;
  let revisions = [];

  function revisionRow({ title, work }, at) {
    const { tokens, work: current } = desk.workbench.state;
    const changed = differences([work, current], tokens);
    const links = changed.flatMap((difference) => difference.links[0]).map((link) => phrase(tokens, link));
    const summary = changed.length ? `${plural(changed.length, "difference")} from now` : "The same as now";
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

  return { revisions: showRevisions, restore };
}
