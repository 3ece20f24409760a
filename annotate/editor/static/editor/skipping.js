// Skipping a pair with a reason, and taking it up again.

import { sendWith } from "./commands.js";
import { byId } from "./draw/dom.js";
import { Failure } from "./sync/api.js";

/** The commands, for a `desk` with the page's `api`, `outbox`, `workbench` and current `task`. */
export function skipCommands(desk, { show, goOn }) {
  const { api, outbox } = desk;
  let skipping = null;

  sendWith(byId("skip-form"), async () => {
    const task = skipping;
    await outbox.flush();
    // A draft that arrived after the skip would take the pair up again.
    if (outbox.has(task.id)) throw new Failure("refused", "Your edits must be saved before the pair can be skipped.");
    await api.post(`annotations/${task.id}/skip/`, { reason: byId("skip-reason").value });
    task.status = "skipped";
    desk.workbench.expectNewPair();
    if (desk.task === task) goOn();
  });

  function skip() {
    if (!desk.task) return;
    if (desk.task.status === "submitted") throw new Failure("refused", "You have submitted this pair already.");
    skipping = desk.task;
    byId("skip-form").reset();
    byId("skip-form").querySelector("[role=alert]").textContent = "";
    byId("skipping").showModal();
  }

  return { skip, "take-up": async (id) => show(await api.post(`annotations/${id}/take-up/`)) };
}
