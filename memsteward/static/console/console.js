// Conveniences only: every page works without this file.
"use strict";

const UNREACHABLE = "The server could not be reached. Check your connection and try again.";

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

// On the swap itself: by the time htmx settles, a quick typist may have moved the caret.
document.addEventListener("htmx:afterSwap", (event) => {
  const field = event.target.querySelector("textarea[autofocus]");
  field?.setSelectionRange(field.value.length, field.value.length);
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
