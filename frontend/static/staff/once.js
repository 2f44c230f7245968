// A double click submits a form once.

const PAUSE_MS = 2000;

for (const form of document.querySelectorAll("form[data-once]")) {
  let last = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - last < PAUSE_MS) event.preventDefault();
    else last = event.timeStamp;
  });
}
