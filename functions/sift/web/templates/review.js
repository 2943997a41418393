// Every screen works without this. It adds the waiting notice, dropping a file, and local times.
const waiting = document.getElementById("waiting");
const wait = () => { waiting.textContent = "Working…"; };
addEventListener("submit", wait);
addEventListener("pageshow", () => { waiting.textContent = ""; });
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/']:not([download])");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) wait();
});

// Save would store what was previewed, and lose what has been typed since.
document.getElementById("draft")?.addEventListener("input", () => {
  document.querySelector("#preview button")?.setAttribute("disabled", "");
});

const drop = document.getElementById("drop");
if (drop) {
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    document.body.classList.remove("dragging");
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    drop.elements.file.files = event.dataTransfer.files;
    drop.requestSubmit();
  });
}

const local = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });
for (const time of document.querySelectorAll("time")) {
  time.title = time.textContent;
  time.textContent = local.format(new Date(time.dateTime));
}
