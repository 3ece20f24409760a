// A sentence has no use for a new line, so Enter goes on to the other one if that is empty, and otherwise sends both.

const form = document.getElementById("sentences");

form.addEventListener("keydown", (event) => {
  // An input method for Chinese or Japanese takes Enter to choose a word.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !event.target.matches("textarea")) return;
  event.preventDefault();
  const empty = [...form.querySelectorAll("textarea")].find((field) => !field.value.trim());
  if (empty) empty.focus();
  else form.requestSubmit();
});
