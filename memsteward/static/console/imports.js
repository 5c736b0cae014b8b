// Dropping a file, and the upload's own progress. The form works without this file.
"use strict";

const uploadForm = document.querySelector("[data-upload]");

function refuseUpload(message) {
  const error = document.getElementById("file-error");
  error.querySelector("span").textContent = message;
  error.hidden = false;
  uploadForm.querySelector("progress").hidden = true;
  uploadForm.querySelector("button").disabled = false;
}

function upload(event) {
  event.preventDefault();
  const size = [...uploadForm.file.files].reduce((sum, file) => sum + file.size, 0);
  if (size > Number(uploadForm.dataset.upload)) {
    return refuseUpload("That is more than can be sent at once. Unzip it, and send only the conversations files.");
  }
  const bar = uploadForm.querySelector("progress");
  const request = new XMLHttpRequest();
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  request.onerror = () => refuseUpload(UNREACHABLE);
  request.onload = () => {
    if (request.status === 204) return location.assign(request.getResponseHeader("HX-Redirect"));
    const page = new DOMParser().parseFromString(request.responseText, "text/html");
    refuseUpload(page.querySelector("#file-error, #explanation")?.textContent ?? UNREACHABLE);
  };
  request.open("POST", uploadForm.action);
  // The answer then names the next page, in place of a redirect that would fetch it.
  request.setRequestHeader("HX-Request", "true");
  request.send(new FormData(uploadForm));
  document.getElementById("file-error").hidden = true;
  bar.hidden = false;
  uploadForm.querySelector("button").disabled = true;
}

if (uploadForm) {
  const zone = uploadForm.querySelector(".dropzone");
  uploadForm.addEventListener("submit", upload);
  zone.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    if (!event.dataTransfer.files.length || uploadForm.querySelector("button").disabled) return;
    uploadForm.file.files = event.dataTransfer.files;
    uploadForm.requestSubmit();
  });
  // Back brings the page out of the browser's cache as it was left.
  addEventListener("pageshow", () => {
    uploadForm.querySelector("button").disabled = false;
    uploadForm.querySelector("progress").hidden = true;
  });
}
