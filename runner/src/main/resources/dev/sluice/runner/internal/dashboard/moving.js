// Moves a card of the local board: by dragging, or from a menu that a key, a click or a tap opens.
import { post } from "./live.js";
import { reveal } from "./reveal.js";

const GAP = 8;
const menu = document.getElementById("move-menu");

/** Cards go by their ids, which are their addresses, since a card may be redrawn at any time. */
async function move(id, column) {
  if (!(await post(id, { action: "move", column }))) return;
  reveal(() => {
    const card = document.getElementById(id);
    return card?.dataset.in === column && card;
  });
}

function choice(card, column) {
  const button = document.createElement("button");
  button.textContent = button.value = column;
  button.disabled = column === card.dataset.in;
  button.addEventListener("click", () => {
    menu.close();
    document.getElementById(card.id)?.focus();
    move(card.id, column);
  });
  return button;
}

function placeBeside(card) {
  const { right, bottom } = card.getBoundingClientRect();
  const within = (wanted, size, room) => `${Math.max(GAP, Math.min(wanted, room - size - GAP))}px`;
  menu.style.setProperty("--x", within(right - 4 * GAP, menu.offsetWidth, document.documentElement.clientWidth));
  menu.style.setProperty("--y", within(bottom - GAP, menu.offsetHeight, innerHeight));
}

export function openMenu(card) {
  const columns = [...document.getElementById(`places:${card.dataset.movable}`).options].map((option) => option.textContent);
  menu.firstElementChild.textContent = `Move ${card.querySelector(".key").textContent} to`;
  menu.lastElementChild.replaceChildren(...columns.map((column) => choice(card, column)));
  menu.showModal();
  placeBeside(card);
}

/** The arrows walk the menu, and a letter goes to the next column that starts with it. */
menu.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const buttons = [...menu.querySelectorAll("button:enabled")];
  const here = buttons.indexOf(document.activeElement);
  const onward = [...buttons.slice(here + 1), ...buttons.slice(0, here + 1)];
  const next =
    { ArrowDown: onward[0], ArrowUp: onward.at(-2), Home: buttons[0], End: buttons.at(-1) }[event.key] ??
    onward.find((button) => button.value[0].toLowerCase() === event.key.toLowerCase());
  if (!next) return;
  event.preventDefault();
  next.focus();
});

document.addEventListener("click", ({ target }) => {
  // The menu's content fills it, so only its backdrop is the menu itself.
  if (target === menu) menu.close();
  if (target.matches(".mover")) openMenu(target.parentElement.querySelector(".card"));
});

let dragged = null;

function targetOf(event) {
  const column = event.target.closest?.(".column");
  const fits = dragged && column?.closest(".project").id === `project:${dragged.project}`;
  return fits && column.dataset.column !== dragged.from ? column : null;
}

function highlight(column) {
  document.querySelectorAll(".column").forEach((other) => other.classList.toggle("target", other === column));
}

document.addEventListener("dragstart", (event) => {
  const card = event.target.closest?.(".card[data-movable]");
  dragged = card && { id: card.id, from: card.dataset.in, project: card.dataset.movable };
});
document.addEventListener("dragover", (event) => {
  highlight(targetOf(event));
  if (targetOf(event)) event.preventDefault();
});
document.addEventListener("drop", (event) => {
  const column = targetOf(event);
  if (column) {
    event.preventDefault();
    move(dragged.id, column.dataset.column);
  }
  dragged = null;
});
document.addEventListener("dragend", () => {
  dragged = null;
  highlight(null);
});
