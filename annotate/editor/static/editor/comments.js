// The dialog with an annotation's thread. What is typed there stays with that annotation until it is sent.

import { reporting, sendWith } from "./commands.js";
import { drawComments } from "./draw/comments.js";
import { byId, fill } from "./draw/dom.js";
import { Shelf } from "./sync/storage.js";

/**
 * Returns a function that opens the dialog on an annotation. It calls `send(text)` with the comment, `read(thread)`
 * once the thread is shown as the server has it, and `resolved(thread)` when that has been resolved or reopened.
 */
export function commentDialog(api, owner) {
  const unsent = new Shelf("comment", owner);
  const [form, field, toggle] = ["comment-form", "comment-text", "resolve"].map(byId);
  const report = (failure) => (form.querySelector("[role=alert]").textContent = failure?.message ?? "");
  let current = null;

  function draw(thread) {
    current.thread = thread;
    fill(byId("thread"), drawComments(thread.comments));
    byId("resolved-by").textContent = thread.resolved ? `Resolved by ${thread.resolved_by}. A comment reopens it.` : "";
    toggle.textContent = thread.resolved ? "Reopen" : "Resolve";
    toggle.hidden = !(thread.resolved || (thread.resolved === false && (thread.flagged || thread.comments.length > 0)));
  }

  /** Without the network, the comments that the page has will do. */
  async function refresh(opened) {
    const thread = await api.get(`annotations/${opened.id}/thread/`).catch(() => null);
    if (!thread || current !== opened) return;
    draw(thread);
    opened.read?.(thread);
  }

  async function resolve() {
    const opened = current;
    const body = { resolved: !opened.thread.resolved, seen: opened.thread.comments.length };
    const put = api.put(`annotations/${opened.id}/thread/`, body);
    const thread = await put.catch((failure) => refresh(opened).then(() => Promise.reject(failure)));
    if (current === opened) draw(thread);
    await opened.resolved(thread);
  }

  field.addEventListener("input", () =>
    field.value ? unsent.set(current.id, field.value) : unsent.remove(current.id),
  );
  toggle.addEventListener("click", (event) => event.detail < 2 && commands.resolve());
  const commands = reporting(report, { resolve });
  sendWith(form, async () => {
    const { id, send } = current;
    await send(field.value);
    unsent.remove(id);
  });

  return ({ id, comments }, hearers) => {
    current = { id, ...hearers };
    form.reset();
    report(null);
    field.value = unsent.get(id) ?? "";
    draw({ comments });
    byId("comments").showModal();
    refresh(current);
  };
}
