// Refuse an upload that is too large before it is sent, and show a changed choice at once.

document.addEventListener("change", ({ target }) => {
  if (target.dataset.maxBytes) {
    const size = [...target.files].reduce((sum, file) => sum + file.size, 0);
    target.setCustomValidity(size > Number(target.dataset.maxBytes) ? target.dataset.tooLarge : "");
    target.reportValidity();
  }
  if (target.form?.matches("[data-submit-on-change], [data-choices]")) sessionStorage.setItem("ligature.focus", target.id);
  if (target.form?.matches("[data-submit-on-change]")) target.form.requestSubmit();
  if (target.form?.matches("[data-choices]")) choose(target);
});

// Only what the person has chosen goes into the address, so that all else is found anew for it.
function choose({ form, name, dataset }) {
  const chosen = new URLSearchParams(location.search);
  const values = new FormData(form);
  for (const each of dataset.resets?.split(" ") ?? []) chosen.delete(each);
  for (const each of dataset.with?.split(" ") ?? [name]) {
    chosen.delete(each);
    for (const value of values.getAll(each)) chosen.append(each, value);
  }
  location.search = chosen;
}

document.getElementById(sessionStorage.getItem("ligature.focus"))?.focus();
sessionStorage.removeItem("ligature.focus");
