// Running commands that ask the server.

/**
 * The same commands, with `report(failure)` hearing of a refusal, and `report(null)` of a fresh try.
 * While one of the `exclusive` commands is on its way the others of them are ignored, so that none runs twice.
 */
export function reporting(report, exclusive, free = {}) {
  let busy = false;
  const reported =
    (command) =>
    async (...given) => {
      try {
        report(null);
        await command(...given);
      } catch (failure) {
        if (!failure.kind) throw failure;
        report(failure);
      }
    };
  const alone =
    (command) =>
    async (...given) => {
      if (busy) return;
      busy = true;
      await reported(command)(...given).finally(() => (busy = false));
    };
  const wrapped = (wrap, commands) => Object.entries(commands).map(([name, command]) => [name, wrap(command)]);
  return Object.fromEntries([...wrapped(alone, exclusive), ...wrapped(reported, free)]);
}

/** A dialog's form closes once `send` has succeeded, and otherwise keeps its text and says why. Ctrl+Enter sends it. */
export function sendWith(form, send) {
  const report = (failure) => (form.querySelector("[role=alert]").textContent = failure?.message ?? "");
  const { submit } = reporting(report, {
    async submit() {
      await send();
      form.reset();
      form.closest("dialog").close();
    },
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
}
