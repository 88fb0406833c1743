// Conveniences only: every page reads and works without this file.
"use strict";

const LONGEST_ADDRESS = 8000;
const POLL_MILLISECONDS = 1500;
const PAUSE_MILLISECONDS = 400;
const LARGEST_REMEMBERED = 8 << 20; // Firefox allows an entry of the history 16 MB
const LEAST_IN_VIEW = 150;

function enhanceEditor(form) {
  const area = form.elements.sql;
  form.querySelector("[data-scripted]").hidden = false;
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      form.requestSubmit();
    }
  });
  form.addEventListener("submit", () => {
    const length = new URLSearchParams(new FormData(form)).toString().length;
    form.method = length > LONGEST_ADDRESS ? "post" : "get";
  });
  for (const name of document.querySelectorAll("[data-insert]")) {
    const button = document.createElement("button");
    button.type = "button";
    button.textContent = name.textContent;
    button.setAttribute("aria-label", `Insert ${name.textContent}`);
    button.addEventListener("click", () => {
      area.setRangeText(button.textContent, area.selectionStart, area.selectionEnd, "end");
      area.dispatchEvent(new Event("input", { bubbles: true }));
      area.focus();
    });
    name.replaceWith(button);
  }
  area.setSelectionRange(area.value.length, area.value.length);
}

function copyOnClick(link) {
  link.textContent = "Copy the link";
  link.setAttribute("aria-live", "polite");
  link.addEventListener("click", (event) => {
    event.preventDefault();
    navigator.clipboard.writeText(link.href).then(
      () => (link.textContent = "Copied"),
      () => location.assign(link.href),
    );
  });
}

// Only the tally and the claims that were waiting are replaced, so the reader keeps their place.
async function awaitClaims(live) {
  while (live.hasAttribute("data-pending")) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    const response = await fetch(location.href).catch(() => null);
    if (!response?.ok) return;
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    live.toggleAttribute("data-pending", fresh.querySelector("#live[data-pending]") !== null);
    for (const old of live.querySelectorAll("#tally, [data-pending]")) {
      const next = fresh.getElementById(old.id);
      if (next && !next.isEqualNode(old)) old.replaceWith(next);
    }
  }
}

// A form's fields go into the page's entry in the history, with anything else that Back needs.
function remember(form, more = {}) {
  const fields = [...new FormData(form)].filter(([, value]) => typeof value === "string");
  history.replaceState({ form: [...document.forms].indexOf(form), fields, ...more }, "");
}

// Fill a form in as it was remembered, and return what was kept with it.
function recall(form) {
  if (document.forms[history.state?.form] !== form) return null;
  const fields = [...history.state.fields];
  for (const field of form.elements) {
    const place = fields.findIndex(([name]) => name === field.name);
    if (field.type === "checkbox") field.checked = place >= 0;
    if (place >= 0) field.value = fields.splice(place, 1)[0][1];
  }
  return history.state;
}

// After Back a form shows what its rows answer, unless it holds a question that was never run.
function keepQuestion(form) {
  let state = recall(form) ? "edited" : "asked";
  let pause;
  const save = () => state === "edited" && remember(form);
  form.addEventListener("input", () => {
    state = "edited";
    clearTimeout(pause);
    pause = setTimeout(save, PAUSE_MILLISECONDS); // browsers limit how often the history may change
  });
  addEventListener("click", save, true);
  addEventListener("submit", ({ target }) => {
    if (target !== form) return save();
    state = "submitted";
    if (history.state) history.replaceState(null, "");
  });
  addEventListener("pageshow", () => {
    if (state !== "submitted") return;
    form.reset();
    state = "asked";
  });
}

// The list is sent without leaving the page, so that a file stays chosen for the next button.
function enhanceBatch(form) {
  const { subject } = form.elements;
  const [area, file] = form.elements.file;
  const answers = form.querySelector("#answers");
  let asking = new AbortController();
  const forget = () => {
    asking.abort();
    answers.replaceChildren();
  };
  const showOptions = () => {
    area.placeholder = subject.selectedOptions[0].dataset.example;
    for (const label of form.querySelectorAll("[data-subjects]")) {
      label.hidden = !label.dataset.subjects.split(" ").includes(subject.value);
    }
  };
  // The answers are not in the address, so Back restores them, with the form that they belong to.
  form.autocomplete = "off";
  if (history.state?.answers !== undefined) answers.innerHTML = history.state.answers;
  let upload = recall(form)?.upload;
  if (upload) {
    const chosen = new DataTransfer();
    chosen.items.add(new File([upload.bytes], upload.name));
    file.files = chosen.files;
  }
  const save = () => remember(form, { answers: answers.innerHTML, upload: file.files.length ? upload : null });
  addEventListener("click", ({ target }) => target.closest("a") && save(), true);
  addEventListener("submit", ({ target }) => target !== form && save());
  showOptions();
  subject.addEventListener("change", () => (showOptions(), forget()));
  area.addEventListener("input", () => ((file.value = ""), forget()));
  file.addEventListener("change", () => ((area.value = ""), (upload = null), forget()));
  // Answers never stay in view beside a setting that they were not found with.
  form.addEventListener("input", () => {
    asking.abort();
    for (const stale of answers.querySelectorAll("#found, :scope > [role=status]")) stale.remove();
  });
  form.addEventListener("submit", async (event) => {
    if (event.submitter?.name === "download") return;
    event.preventDefault();
    asking.abort();
    const { signal } = (asking = new AbortController());
    const status = Object.assign(document.createElement("p"), { className: "notice", role: "status" });
    status.textContent = "Answering…";
    answers.querySelector(":scope > [role=status]")?.remove();
    answers.prepend(status);
    try {
      const response = await fetch(form.action, { method: "POST", body: new FormData(form), signal });
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
      const [sent] = file.files;
      upload = sent?.size <= LARGEST_REMEMBERED ? { name: sent.name, bytes: await sent.arrayBuffer() } : null;
      signal.throwIfAborted();
      const shown = fresh.querySelector("#answers")?.children ?? [fresh.querySelector(".problem") ?? response.statusText];
      answers.replaceChildren(...shown);
      save();
      answers.focus({ preventScroll: true });
      answers.scrollIntoView();
    } catch {
      if (signal.aborted) return;
      status.textContent = "The list could not be sent. If the file has changed, choose it again.";
    }
  });
}

// A move or a sort loads a new page. It opens with the board or the rows where they were.
function keepPlace(part) {
  const landmark = part.querySelector("figure, .scroll") ?? part;
  const leave = (target) => {
    // Other rows give the columns other widths, so a heading marks the place across.
    const isInView = (each) => each.getBoundingClientRect().right > innerWidth / 2;
    const heading = target.closest("th") ?? [...part.querySelectorAll("th[id]")].find(isInView);
    const across = landmark.scrollLeft > 0 && heading && [heading.id, heading.getBoundingClientRect().left];
    const { top } = landmark.getBoundingClientRect();
    sessionStorage.setItem("place", JSON.stringify({ id: part.id, top, across }));
  };
  part.addEventListener("submit", ({ target }) => leave(target));
  part.addEventListener("click", ({ target }) => target.closest('a[href*="#"]') && leave(target));
  if (lastPlace?.id !== part.id || !part.contains(document.getElementById(location.hash.slice(1)))) return;
  const restore = () => {
    const [id, left] = lastPlace.across || [];
    const heading = document.getElementById(id);
    landmark.scrollLeft = heading ? landmark.scrollLeft + heading.getBoundingClientRect().left - left : 0;
    // A new page of rows is read from its top, and so is a board that has shrunk out of view.
    const { top, height } = landmark.getBoundingClientRect();
    const staysInView = lastPlace.top + height > LEAST_IN_VIEW && location.hash !== "#rows";
    if (lastPlace.top >= 0 || staysInView) scrollBy(0, top - lastPlace.top);
  };
  restore();
  addEventListener("load", restore); // after the browser's own jump to the fragment
}

document.querySelectorAll('form[autocomplete="off"]').forEach(keepQuestion);
document.querySelectorAll(".console form.editor").forEach(enhanceEditor);
document.querySelectorAll("#batch").forEach(enhanceBatch);
document.querySelectorAll("#live[data-pending]").forEach(awaitClaims);
for (const box of document.querySelectorAll("[data-centred]")) {
  box.scrollLeft = (box.scrollWidth - box.clientWidth) / 2;
}
// A browser takes a link under a table's first column to be in view.
addEventListener("keyup", ({ key, target }) => {
  if (key === "Tab" && target.closest(".rows")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
});
if (navigator.clipboard) document.querySelectorAll("a[data-copy]").forEach(copyOnClick);

// Last, since a browser that blocks cookies refuses storage too.
const lastPlace = JSON.parse(sessionStorage.getItem("place"));
sessionStorage.removeItem("place");
document.querySelectorAll("[data-keep-place]").forEach(keepPlace);
