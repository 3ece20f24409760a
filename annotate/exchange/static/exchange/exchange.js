// Refuse an upload that is too large before it is sent, and show a changed choice at once.

document.addEventListener("change", ({ target }) => {
  if (target.dataset.maxBytes) {
    const size = [...target.files].reduce((sum, file) => sum + file.size, 0);
    target.setCustomValidity(size > Number(target.dataset.maxBytes) ? target.dataset.tooLarge : "");
    target.reportValidity();
  }
  if (target.form?.matches("[data-submit-on-change]")) {
    sessionStorage.setItem("ligature.focus", target.id);
    // Columns have other names with and without a header, so the choice among them starts again.
    if (target.name === "no_header") for (const select of target.form.querySelectorAll("select")) select.disabled = true;
    target.form.requestSubmit();
  }
});

document.getElementById(sessionStorage.getItem("ligature.focus"))?.focus();
sessionStorage.removeItem("ligature.focus");
