// The dialog with an annotation's thread. What is typed there stays with that annotation until it is sent.

import { sendWith } from "./commands.js";
import { drawComments } from "./draw/comments.js";
import { byId, fill } from "./draw/dom.js";
import { Shelf } from "./sync/storage.js";

/** Returns a function that opens the dialog on an annotation, and calls `send(text)` with the comment. */
export function commentDialog(owner) {
  const unsent = new Shelf("comment", owner);
  const field = byId("comment-text");
  let current = null;

  field.addEventListener("input", () =>
    field.value ? unsent.set(current.id, field.value) : unsent.remove(current.id),
  );
  sendWith(byId("comment-form"), async () => {
    const { id, send } = current;
    await send(field.value);
    unsent.remove(id);
  });

  return ({ id, comments }, send) => {
    current = { id, send };
    byId("comment-form").reset();
    field.value = unsent.get(id) ?? "";
    fill(byId("thread"), drawComments(comments));
    byId("comments").showModal();
  };
}
