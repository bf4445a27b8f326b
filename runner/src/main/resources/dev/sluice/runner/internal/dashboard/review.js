// Loads a change's files as they come into view, filters them, and leads from a finding to its line.
import { colour } from "./syntax.js";

/** A browser opens only six connections to a server, and the page needs some of its own. */
const MOST_LOADS = 3;
const seen = new WeakSet();
const loads = new WeakMap();
const inView = new Set();
/** What the reader chose, for when a new commit or review replaces the list. */
const opened = new Map();
let words = "";
let loading = 0;

const pathOf = (file) => file.querySelector(".path bdi").textContent;

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) inView.add(target);
      else inView.delete(target);
    }
    loadNext();
  },
  { rootMargin: "600px 0px" },
);

function loadNext() {
  for (const place of inView) {
    if (loading >= MOST_LOADS) return;
    inView.delete(place);
    if (place.isConnected && place.closest("details").open) load(place);
  }
}

function load(place) {
  if (!loads.has(place)) loads.set(place, fill(place));
  return loads.get(place);
}

async function fill(place) {
  const file = place.closest(".file");
  const address = place.dataset.src ?? file.closest(".files").dataset.files + file.dataset.file;
  watcher.unobserve(place);
  place.textContent = "Loading…";
  loading++;
  try {
    const response = await fetch(address, { signal: AbortSignal.timeout(60_000) });
    const text = await response.text();
    if (!response.ok) throw new Error(text.trim());
    const content = new DOMParser().parseFromString(text, "text/html").body.firstElementChild;
    place.replaceWith(content);
    adorn(content);
  } catch (error) {
    const retry = Object.assign(document.createElement("button"), { type: "button", textContent: "Try again" });
    place.replaceChildren(`This couldn't be loaded: ${error.name === "Error" ? error.message : "Sluice didn't answer"}. `, retry);
    loads.delete(place);
  } finally {
    loading--;
    loadNext();
  }
}

function adorn(content) {
  if (seen.has(content)) return;
  if (content.matches(".output")) {
    // The reason for a failure comes last. A closed one can't be scrolled yet.
    if (!content.closest("details").open) return;
    content.scrollTop = content.scrollHeight;
  } else if (content.dataset.whole) {
    colour(content, pathOf(content.closest(".file")));
  }
  seen.add(content);
}

function watch(details) {
  const place = details.querySelector(":scope > .later, :scope > [data-keep] > .later");
  if (place && !loads.has(place)) {
    watcher.unobserve(place);
    if (details.open) watcher.observe(place);
  }
  details.querySelectorAll(":scope > .lines, :scope > .output").forEach(adorn);
}

function filter(list) {
  const wanted = words.toLowerCase().split(/\s+/).filter(Boolean);
  const files = [...list.querySelectorAll(".file")];
  for (const file of files) {
    const path = file.querySelector(".path").textContent.toLowerCase();
    file.hidden = !wanted.every((word) => path.includes(word));
  }
  const matches = files.filter((file) => !file.hidden).length;
  list.querySelector(".tools [role=status]").textContent = wanted.length ? `${matches} of ${files.length}` : "";
}

function setFilter(list, text) {
  const box = list.querySelector("#file-filter");
  if (!box) return;
  box.value = words = text;
  filter(list);
}

function setUp() {
  const list = document.querySelector("#changes .files");
  if (list && !seen.has(list)) {
    seen.add(list);
    list.querySelector(".tools")?.removeAttribute("hidden");
    setFilter(list, words);
    for (const file of list.querySelectorAll(".file")) {
      file.open = opened.get(pathOf(file)) ?? file.open;
      if (file.open) watch(file);
    }
  }
  document.querySelectorAll("#checks details[open]").forEach(watch);
}

async function showFinding(link) {
  const file = document.querySelector(`.file[data-file="${link.dataset.file}"]`);
  if (file.hidden) setFilter(file.closest(".files"), "");
  file.open = true;
  const place = file.querySelector(".later");
  if (place) await load(place);
  const finding = document.getElementById(link.hash.slice(1)) ?? file;
  finding.tabIndex = -1;
  finding.focus({ preventScroll: true });
  finding.scrollIntoView({ block: "center" });
}

document.addEventListener("toggle", ({ target }) => target.matches(".review :is(.file, .check)") && watch(target), true);

document.addEventListener("input", ({ target }) => {
  if (target.id === "file-filter") setFilter(target.closest(".files"), target.value);
});

document.addEventListener("click", (event) => {
  const control = event.target.closest(".review :is(a[data-file], button, .file > summary)");
  if (!control) return;
  if (control.matches("a")) {
    event.preventDefault();
    showFinding(control);
  } else if (control.matches("summary")) {
    const file = control.parentElement;
    opened.set(pathOf(file), !file.open);
    // Its heading sticks while its lines scroll, and would jump away as they close.
    if (file.open) requestAnimationFrame(() => file.scrollIntoView({ block: "nearest" }));
  } else if (control.dataset.open) {
    for (const file of control.closest(".files").querySelectorAll(".file:not([hidden])")) {
      file.open = control.dataset.open === "true";
      opened.set(pathOf(file), file.open);
    }
  } else if (control.closest(".fold")) {
    control.closest(".fold").nextElementSibling.hidden = false;
    control.closest(".fold").remove();
  } else if (control.closest(".later")) {
    load(control.closest(".later"));
  }
});

document.addEventListener("sluice:updated", setUp);
setUp();
