// What every page can do: switch theme, confirm, copy, send a form once, and keep `data-live` sections fresh.

const REFRESH_MS = 1500;
const RESEND_MS = 2000;

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.id === "theme") switchTheme();
  // The second click of a double click may land on the next page, where another row's button has moved into place.
  if (event.detail > 1 && button?.type === "submit" && button.form?.method === "post") return event.preventDefault();
  if (button?.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
  if (button?.dataset.copy) copy(button);
});

// A double click sends a form once. The pause is short, since a download leaves the page where it is.
const sent = new WeakMap();
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  if (event.timeStamp - (sent.get(event.target) ?? -Infinity) < RESEND_MS) event.preventDefault();
  else sent.set(event.target, event.timeStamp);
});

function switchTheme() {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  localStorage.setItem("ligature.theme", root.dataset.theme);
}

async function copy(button) {
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // Browsers offer the clipboard only over HTTPS and on loopback.
  await navigator.clipboard?.writeText(field.value);
  button.textContent = navigator.clipboard ? "Copied" : "Press Ctrl+C";
}

// A section with an id and `data-live` is fetched again until the server stops marking it so.
async function refresh() {
  const sections = document.querySelectorAll("[data-live]");
  if (sections.length === 0) return;
  const response = await fetch(location.href).catch(() => null);
  if (response?.ok) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const section of sections) {
      const fresh = page.getElementById(section.id);
      if (fresh) section.replaceWith(fresh);
    }
  }
  setTimeout(refresh, REFRESH_MS);
}

setTimeout(refresh, REFRESH_MS);
