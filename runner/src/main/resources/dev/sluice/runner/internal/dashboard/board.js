// The board's filter, its keys, and dragging on the local board.
import { post, show } from "./live.js";

const cardsIn = (column) => [...column.querySelectorAll(".card")];

function neighbour(card, key) {
  const column = card.closest(".column");
  const row = cardsIn(column).indexOf(card);
  const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[key];
  if (key === "ArrowUp" || key === "ArrowDown") return cardsIn(column)[row + step];
  const columns = [...column.parentElement.querySelectorAll(".column:not(.vacant)")];
  const beside = columns[columns.indexOf(column) + step];
  return beside && (cardsIn(beside)[row] ?? cardsIn(beside).at(-1));
}

function enableKeys() {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "/" && !event.target.matches("input, textarea, select")) {
      event.preventDefault();
      document.getElementById("q").focus();
    } else if (event.key.startsWith("Arrow") && event.target.matches(".card")) {
      event.preventDefault();
      neighbour(event.target, event.key)?.focus();
    }
  });
}

function enableDragging(post) {
  // Kept as values, since the card may be redrawn while it is dragged.
  let dragged = null;
  const targetOf = (event) => {
    const column = event.target.closest?.(".column");
    return dragged?.project.contains(column) && column !== dragged.from ? column : null;
  };
  const highlight = (column) =>
    document.querySelectorAll(".column").forEach((other) => other.classList.toggle("target", other === column));

  document.addEventListener("dragstart", (event) => {
    const card = event.target.closest?.(".card[data-movable]");
    dragged = card && { address: card.href, from: card.closest(".column"), project: card.closest(".project") };
  });
  document.addEventListener("dragover", (event) => {
    highlight(targetOf(event));
    if (targetOf(event)) event.preventDefault();
  });
  document.addEventListener("drop", (event) => {
    const column = targetOf(event);
    if (column) {
      event.preventDefault();
      post(dragged.address, { action: "move", column: column.dataset.column });
    }
    dragged = null;
  });
  document.addEventListener("dragend", () => {
    dragged = null;
    highlight(null);
  });
}

function enhanceBoard({ post, show }) {
  const search = document.getElementById("search");
  search.addEventListener("input", () => show(`/?${new URLSearchParams(new FormData(search))}`));
  enableKeys();
  enableDragging(post);
}

enhanceBoard({ post, show });
