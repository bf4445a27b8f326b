// The board's search, its keys and its form for a new card.
import { draftsOf } from "./drafts.js";
import { post, show } from "./live.js";
import { openMenu } from "./moving.js";
import { reveal } from "./reveal.js";

const STEPS = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };
const query = () => new URLSearchParams(location.search);
const cardsIn = (list) => [...list.querySelectorAll(".card")];
const box = () => document.getElementById("q");

/** The view in the address, with some of its parameters set or, if empty, taken out. */
function viewWith(changes) {
  const view = query();
  Object.entries(changes).forEach(([name, value]) => (value ? view.set(name, value) : view.delete(name)));
  return `/${view.size ? "?" : ""}${view}`;
}

function focusSearch() {
  box().focus();
  box().select();
}

function neighbour(card, key) {
  const vertical = key === "ArrowUp" || key === "ArrowDown";
  const list = card.closest("ol");
  const row = cardsIn(list).indexOf(card);
  const column = card.closest(".column");
  if (!column) {
    const perRow = getComputedStyle(list).gridTemplateColumns.split(" ").length;
    return cardsIn(list)[row + STEPS[key] * (vertical ? perRow : 1)];
  }
  if (vertical) return cardsIn(list)[row + STEPS[key]];
  const columns = [...column.parentElement.querySelectorAll(".column:not(.vacant)")];
  const beside = columns[columns.indexOf(column) + STEPS[key]];
  return beside && (cardsIn(beside)[row] ?? cardsIn(beside).at(-1));
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const card = target.closest(".slot")?.querySelector(".card");
  if (key === "/" && !target.matches("input, textarea, select")) focusSearch();
  else if (key === "ArrowDown" && target === box()) document.querySelector(".card")?.focus();
  else if (key in STEPS && card) neighbour(card, key)?.focus();
  else if (key.toLowerCase() === "m" && card?.dataset.movable) openMenu(card);
  else return;
  event.preventDefault();
});

// A search is one step in the browser's history, however many keys it took.
document.addEventListener("input", ({ target }) => {
  if (target === box()) show(viewWith({ q: target.value.trim(), all: "" }), query().has("q"));
});

/** A link or the Back button may have changed the search. */
function showSearch() {
  const words = query().get("q") ?? "";
  if (box().value.trim() !== words.trim()) box().value = words;
}
addEventListener("popstate", showSearch);
document.addEventListener("sluice:updated", showSearch);

// This comes before the handler of all forms, since only here is a new card looked for.
let adding = false;
document.getElementById("page").addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches(".add form")) return;
  event.preventDefault();
  event.stopPropagation();
  if (adding) return;
  const project = form.closest(".project");
  const before = project.dataset.newest;
  const forgetDrafts = draftsOf(form);
  adding = true;
  const added = await post(form.getAttribute("action"), new FormData(form));
  adding = false;
  if (!added) return;
  forgetDrafts();
  form.reset();
  form.parentElement.open = false;
  form.previousElementSibling.focus();
  if (query().has("show")) show(viewWith({ show: "" }));
  reveal(() => {
    const newest = document.getElementById(project.id)?.dataset.newest;
    return newest !== before && document.getElementById(newest);
  });
});
