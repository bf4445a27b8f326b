// Sends the page's forms and follows its links in place. Every page also works without scripts, by reloading.
import { draftsOf } from "./drafts.js";
import { isSilent, refresh } from "./link.js";

export { refresh };

/** Longer than Sluice keeps a merge's request waiting. */
const POST_MS = 30000;
const toast = document.getElementById("toast");
const sending = new WeakSet();
/** By the name of its field, the commit that Merge or Approve named first. */
const firstNamed = {};
const COMMIT_FIELDS = { head: "a push", commit: "a new commit" };
let toastTimer;

/** An error stays until it is clicked away or replaced. */
export function say(text, failed) {
  clearTimeout(toastTimer);
  toast.textContent = text.charAt(0).toUpperCase() + text.slice(1);
  toast.classList.toggle("trouble", failed);
  if (!failed) toastTimer = setTimeout(() => (toast.textContent = ""), 5000);
}

export async function post(address, fields) {
  if (isSilent()) {
    say("Sluice isn't answering, so that wasn't sent.", true);
    return false;
  }
  try {
    const response = await fetch(address, { method: "POST", body: new URLSearchParams(fields), signal: AbortSignal.timeout(POST_MS) });
    // A failed check's output follows a blank line, and the page shows it.
    say((await response.text()).split("\n\n")[0], !response.ok);
    return response.ok;
  } catch {
    say("Sluice didn't answer. That may not have been done, or may be done late.", true);
    return false;
  } finally {
    refresh();
  }
}

/** Shows another view of the same page. One that is still being typed replaces the last in the browser's history. */
export function show(address, typing) {
  const same = new URL(address, location).href === location.href;
  history[typing || same ? "replaceState" : "pushState"](null, "", address);
  refresh();
}

function fold(details) {
  details?.removeAttribute("open");
  details?.querySelector("summary").focus();
}

function noteCommits() {
  for (const name in COMMIT_FIELDS) firstNamed[name] ??= document.querySelector(`[name=${name}]`)?.value;
}

/** The page follows the branch, so what a person read may not be what its form now names. */
function isConfirmed(form, fields) {
  const moved = Object.keys(COMMIT_FIELDS).find((name) => fields.has(name) && fields.get(name) !== firstNamed[name]);
  const note = moved ? `\n\nThere has been ${COMMIT_FIELDS[moved]} since you opened this page at ${firstNamed[moved].slice(0, 7)}.` : "";
  return !form.dataset.confirm || confirm(form.dataset.confirm + note);
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  event.preventDefault();
  const fields = new FormData(form, event.submitter);
  if (form.method !== "post" || sending.has(form) || !isConfirmed(form, fields)) return;
  const forgetDrafts = draftsOf(form);
  sending.add(form);
  if (await post(form.getAttribute("action"), fields)) {
    forgetDrafts();
    form.reset();
    fold(form.closest("details"));
  }
  sending.delete(form);
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-view]");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    show(link.href);
  } else if (event.target === toast) {
    toast.textContent = "";
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.target.form?.requestSubmit();
  } else if (event.key === "Escape") {
    toast.textContent = "";
    fold(event.target.closest("details"));
  }
});

document.addEventListener("sluice:updated", noteCommits);
addEventListener("popstate", refresh);
noteCommits();
