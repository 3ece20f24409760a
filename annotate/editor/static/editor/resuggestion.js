// A new suggestion on the annotator's own chunks.

import { byDoubt, loadAdvice } from "./state/suggestion.js";
import { loadWork } from "./state/work.js";
import { Failure } from "./sync/api.js";

const POLL_MS = 300;

export async function resuggest(desk) {
  const { api, task, workbench } = desk;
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
