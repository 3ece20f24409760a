// What an annotator raises on their own pair: a flag, and comments.

import { commentDialog } from "./comments.js";

/** The commands, for a `desk` with the page's `api`, `config`, `recount` and current `task`. */
export function threadCommands(desk, changed) {
  const { api } = desk;
  const openComments = commentDialog(api, desk.config.owner);

  async function flag() {
    const { task } = desk;
    if (!task) return;
    await api.put(`annotations/${task.id}/flag/`, { flagged: !task.flagged });
    task.flagged = !task.flagged;
    changed();
  }

  /** If this does not arrive, the reply only stays in the inbox. */
  function read({ id, comments } = desk.task) {
    return api.post(`annotations/${id}/thread/read/`, { seen: comments.length }).then(desk.recount, () => {});
  }

  function comments() {
    const { task } = desk;
    if (!task) return;
    const update = ({ comments, flagged }) => {
      Object.assign(task, { comments, flagged });
      changed();
      if (comments.length > 0) read(task);
    };
    const send = async (text) => {
      const written = await api.post(`annotations/${task.id}/comments/`, { text });
      // The page's own watch may have brought it already.
      const earlier = task.comments.filter(({ created }) => created !== written.created);
      update({ ...task, comments: [...earlier, written] });
    };
    openComments(task, { send, read: update, resolved: update });
  }

  return { flag, comments, read };
}
