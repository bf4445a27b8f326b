// Keeps what is typed into a `data-draft` field for as long as the tab lives, under the name of what it answers.

const prefix = `draft ${location.pathname} `;
const fields = (within) => [...within.querySelectorAll("[data-draft]")];
const keyOf = (field) => prefix + field.dataset.draft;

/** A draft whose field has gone is shown apart, so that it is neither lost nor sent as the answer to something else. */
function showStranded() {
  const shelf = document.getElementById("drafts");
  if (!shelf) return;
  const inUse = fields(document).map(keyOf);
  const stranded = Object.keys(sessionStorage).filter((key) => key.startsWith(prefix) && !inUse.includes(key));
  for (const shown of [...shelf.children]) {
    if (!stranded.includes(shown.dataset.key)) shown.remove();
  }
  for (const key of stranded.filter((key) => ![...shelf.children].some((shown) => shown.dataset.key === key))) {
    const shown = document.getElementById("stranded-draft").content.firstElementChild.cloneNode(true);
    shown.dataset.key = key;
    shown.querySelector(".prose").textContent = sessionStorage.getItem(key);
    shown.querySelector("button").addEventListener("click", () => {
      sessionStorage.removeItem(key);
      shown.remove();
    });
    shelf.append(shown);
  }
}

function restore() {
  for (const field of fields(document)) {
    if (field.draftKey === keyOf(field)) continue;
    field.draftKey = keyOf(field);
    field.value = sessionStorage.getItem(field.draftKey) ?? "";
    if (field.value) field.closest("details")?.setAttribute("open", "");
  }
  showStranded();
}

/** Gives a function that forgets the form's drafts. By then its fields may answer something else. */
export function draftsOf(form) {
  const keys = fields(form).map(keyOf);
  return () => {
    keys.forEach((key) => sessionStorage.removeItem(key));
    showStranded();
  };
}

document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-draft]")) return;
  if (target.value) sessionStorage.setItem(keyOf(target), target.value);
  else sessionStorage.removeItem(keyOf(target));
});
document.addEventListener("sluice:updated", restore);
restore();
