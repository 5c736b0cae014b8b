// Conveniences only: every page works without this file.
"use strict";

const UNREACHABLE = "The server could not be reached. Check your connection and try again.";

document.documentElement.dataset.scripts = "";
// Dates follow the browser's time zone until the person chooses one.
document.cookie = `memsteward_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;

// On a short screen the sidebar scrolls, and the open page's entry may be below its edge.
document.querySelector(".nav [aria-current]")?.scrollIntoView({ block: "nearest" });

// Reloading the answer to a form would send the form again, and make a second key.
const shownOnce = document.querySelector("[data-shown-once]");
if (shownOnce) history.replaceState(null, "", shownOnce.dataset.shownOnce);

// A failed request leaves the page alone, so that nothing typed is lost, and says why in the toast.
function showFailure(event) {
  const page = new DOMParser().parseFromString(event.detail.xhr.responseText, "text/html");
  const toast = document.getElementById("toast");
  const explanation = page.getElementById("explanation");
  toast.querySelector("p").textContent = explanation
    ? `${page.querySelector("h1").textContent}. ${explanation.textContent}`
    : UNREACHABLE;
  toast.hidden = false;
}

function hideFailure() {
  document.getElementById("toast").hidden = true;
}

document.addEventListener("htmx:responseError", showFailure);
document.addEventListener("htmx:sendError", showFailure);
document.addEventListener("htmx:beforeRequest", hideFailure);
document.querySelector("#toast button")?.addEventListener("click", hideFailure);

// htmx settles with no delay (see the shell), so a quick Escape or Enter finds the new form wired up.
document.addEventListener("htmx:afterSwap", (event) => {
  const field = event.target.querySelector("textarea[autofocus]");
  field?.setSelectionRange(field.value.length, field.value.length);
  // The address holds the filters, so that Back and Reload keep them. It never holds the search.
  if (event.target.dataset.address) history.replaceState(null, "", event.target.dataset.address);
  if ("deleted" in event.target.dataset) countOneFewer();
});

function countOneFewer() {
  const total = document.getElementById("total");
  const left = --total.dataset.total;
  total.textContent = `${left.toLocaleString("en-GB")} ${left === 1 ? "memory" : "memories"}`;
}

document.addEventListener("change", (event) => {
  const all = document.querySelector("[data-tick-all]");
  if (!all) return;
  const boxes = [...document.querySelectorAll("input[name=ids]")];
  if (event.target === all) boxes.forEach((box) => (box.checked = all.checked));
  const ticked = boxes.filter((box) => box.checked).length;
  all.checked = ticked > 0 && ticked === boxes.length;
  all.indeterminate = ticked > 0 && !all.checked;
});

document.addEventListener("click", async (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.example) {
    const field = button.form.querySelector("textarea");
    field.value = button.dataset.example;
    field.focus();
  } else if (button?.dataset.copy) {
    // Selected as well, because the clipboard is closed to a page that isn't on HTTPS.
    const source = document.getElementById(button.dataset.copy);
    getSelection().selectAllChildren(source);
    const copied = await navigator.clipboard?.writeText(source.textContent.trim()).then(() => true, () => false);
    button.textContent = copied ? "Copied" : "Selected: now copy it";
  }
});

// A double click would spend a one-time link on a request whose answer the browser then drops.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented) return;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), 3000);
});

document.addEventListener("keydown", (event) => {
  const form = event.target.closest("form");
  if (!form || event.isComposing) return;
  if (event.key === "Escape") {
    form.querySelector("[data-cancel]")?.click();
  } else if (event.key === "Enter" && !event.shiftKey && event.target.matches("textarea[enterkeyhint]")) {
    event.preventDefault();
    form.requestSubmit();
  }
});
