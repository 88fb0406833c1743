// Conveniences only: every page reads and works without this file.
"use strict";

const LONGEST_ADDRESS = 8000;
const POLL_MILLISECONDS = 1500;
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

// After Back a browser restores what was last typed, which is not what the result shown answers.
function showWhatWasAsked(form) {
  let submitted = false;
  form.addEventListener("submit", () => (submitted = true));
  addEventListener("pageshow", () => {
    if (submitted) form.reset();
    submitted = false;
  });
}

// A move or a sort loads a new page. It opens with the board or the rows where they were.
function keepPlace(part) {
  const landmark = part.querySelector("figure, .scroll") ?? part;
  const leave = () => {
    const { top } = landmark.getBoundingClientRect();
    const across = part.querySelector(".scroll, .picture")?.scrollLeft ?? 0;
    sessionStorage.setItem("place", JSON.stringify({ id: part.id, top, across }));
  };
  part.addEventListener("submit", leave);
  part.addEventListener("click", ({ target }) => {
    if (/#(play|rows|column-)/.test(target.closest("a")?.getAttribute("href"))) leave();
  });
  if (lastPlace?.id !== part.id || !location.hash) return;
  const restore = () => {
    part.querySelector(".scroll, .picture")?.scrollTo({ left: lastPlace.across });
    const { top, height } = landmark.getBoundingClientRect();
    const staysInView = lastPlace.top + height > LEAST_IN_VIEW && location.hash !== "#rows";
    if (lastPlace.top >= 0 || staysInView) scrollBy(0, top - lastPlace.top);
  };
  restore();
  addEventListener("load", restore); // after the browser's own jump to the fragment
}

document.querySelectorAll('form[autocomplete="off"]').forEach(showWhatWasAsked);
document.querySelectorAll(".console form.editor").forEach(enhanceEditor);
document.querySelectorAll("#live[data-pending]").forEach(awaitClaims);
for (const box of document.querySelectorAll("[data-centred]")) {
  box.scrollLeft = (box.scrollWidth - box.clientWidth) / 2;
}
if (navigator.clipboard) document.querySelectorAll("a[data-copy]").forEach(copyOnClick);

// Last, since a browser that blocks cookies refuses storage too.
const lastPlace = JSON.parse(sessionStorage.getItem("place"));
sessionStorage.removeItem("place");
document.querySelectorAll("[data-keep-place]").forEach(keepPlace);
