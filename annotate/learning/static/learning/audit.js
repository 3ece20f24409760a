// A finding is dismissed in its place, where it can be undone. On a page loaded anew, the next would take that place.

document.addEventListener("submit", async (event) => {
  const row = event.target.closest(".finding");
  if (!row) return;
  event.preventDefault();
  const dismissing = event.submitter.matches(".right");
  if (row.ariaBusy || dismissing === row.matches(".dismissed")) return;
  row.ariaBusy = "true";
  const refusal = await send(row.dataset.address, dismissing ? "POST" : "DELETE", event.target);
  row.ariaBusy = null;
  const notice = row.querySelector(".notice");
  notice.textContent = refusal;
  notice.hidden = !refusal;
  if (!refusal) show(row, dismissing);
}, { capture: true });

async function send(address, method, form) {
  const headers = { "X-CSRFToken": form.elements.csrfmiddlewaretoken.value };
  const response = await fetch(address, { method, headers }).catch(() => null);
  if (response?.ok) return "";
  const answer = await response?.json().catch(() => null);
  return answer?.detail ?? "The server did not answer. Try again.";
}

function show(row, dismissed) {
  row.classList.toggle("dismissed", dismissed);
  const button = row.querySelector(".right");
  button.ariaDisabled = String(dismissed);
  button.focus({ preventScroll: true });
  row.querySelector(".by")?.classList.add("outdated");

  const list = document.getElementById("findings");
  const gone = list.querySelectorAll(list.dataset.list === "dismissed" ? ".finding:not(.dismissed)" : ".dismissed").length;
  document.getElementById("count").textContent = (list.dataset.count - gone).toLocaleString("en");
  // Later findings have moved up into this page, and the next one would skip them.
  const next = document.querySelector('nav[aria-label="Pages"] > :last-child a');
  if (next) {
    next.dataset.following ??= next.href;
    next.href = gone ? location.pathname + location.search : next.dataset.following;
  }
}
