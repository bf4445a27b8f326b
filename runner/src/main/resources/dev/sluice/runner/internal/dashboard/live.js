// Keeps the page up to date and sends its forms. Every page also works without this, by reloading.
import { morph } from "./morph.js";

const REST_MS = 250;
const RETRY_MS = 2000;
const page = document.getElementById("page");
const toast = document.getElementById("toast");
const sending = new WeakSet();
const seenLogs = new WeakSet();
let events = null;
let loading = false;
let outdated = false;
let loggedOut = false;
let loadedAt = Date.now();
let toastTimer;

function showLink(state, text) {
  const link = document.getElementById("link");
  link.dataset.state = state;
  if (link.textContent !== text) link.textContent = text;
}

function showLost(reason) {
  showLink("lost", loggedOut ? 'Logged out: run "sluice web" and open its link' : `Out of date: ${reason}`);
}

/** An error stays until it is clicked away or replaced. */
export function say(text, failed) {
  clearTimeout(toastTimer);
  toast.textContent = text.charAt(0).toUpperCase() + text.slice(1);
  toast.classList.toggle("trouble", failed);
  if (!failed) toastTimer = setTimeout(() => (toast.textContent = ""), 5000);
}

function age(seconds) {
  if (seconds < 60) return `${Math.max(0, Math.floor(seconds))}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  return seconds < 172800 ? `${Math.floor(seconds / 3600)}h` : `${Math.floor(seconds / 86400)}d`;
}

/** Goes by the server's clock, which is another machine's through a tunnel. */
function showAges() {
  const now = Date.parse(page.dataset.now) + Date.now() - loadedAt;
  for (const time of page.querySelectorAll("[data-age]")) {
    const text = age((now - Date.parse(time.dateTime)) / 1000);
    if (time.textContent !== text) time.textContent = text;
  }
}

function showEndsOfNewLogs() {
  for (const log of page.querySelectorAll("[data-follow]")) {
    if (!seenLogs.has(log)) log.scrollTop = log.scrollHeight;
    seenLogs.add(log);
  }
}

async function load() {
  const response = await fetch(location.pathname + location.search).catch((unreachable) => {
    loggedOut = false;
    throw unreachable;
  });
  loggedOut = response.status === 401;
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  const fresh = new DOMParser().parseFromString(text, "text/html");
  const focused = document.activeElement;
  morph(page, fresh.getElementById("page"));
  if (focused !== document.activeElement) document.getElementById(focused.id)?.focus({ preventScroll: true });
  document.title = fresh.title;
  loadedAt = Date.now();
  showEndsOfNewLogs();
  document.dispatchEvent(new Event("sluice:updated"));
}

/** However many changes are announced, one request is under way at a time, and one follows the last change. */
export async function refresh() {
  outdated = true;
  if (loading) return;
  loading = true;
  while (outdated) {
    outdated = false;
    try {
      await load();
      if (events?.readyState === EventSource.OPEN) showLink("live", "Live");
    } catch (error) {
      showLost(error instanceof TypeError ? "can't reach Sluice" : error.message);
      setTimeout(() => events?.readyState === EventSource.OPEN && refresh(), RETRY_MS);
    }
    await new Promise((done) => setTimeout(done, REST_MS));
  }
  loading = false;
}

/** A browser opens only six connections to a server, so a hidden tab gives its own up. */
function listen() {
  events?.close();
  events = document.hidden ? null : new EventSource("/events");
  events?.addEventListener("tickets", refresh);
  events?.addEventListener("logs", () => document.dispatchEvent(new Event("sluice:logs")));
  events?.addEventListener("error", () => {
    showLost("can't reach Sluice");
    if (events?.readyState !== EventSource.CLOSED) return;
    // A stream doesn't say why it was refused, but a page does. Trying on picks up a login made in another tab.
    refresh();
    setTimeout(listen, RETRY_MS);
  });
}

export async function post(address, fields) {
  try {
    const response = await fetch(address, { method: "POST", body: new URLSearchParams(fields) });
    // A failed check's output follows a blank line, and the page shows it.
    say((await response.text()).split("\n\n")[0], !response.ok);
    return response.ok;
  } catch {
    say("Sluice didn't answer, so that may not have been done.", true);
    return false;
  } finally {
    refresh();
  }
}

export function show(address) {
  history.replaceState(null, "", address);
  refresh();
}

function fold(details) {
  details?.removeAttribute("open");
  details?.querySelector("summary").focus();
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  event.preventDefault();
  const fields = new FormData(form);
  if (form.method !== "post" || sending.has(form) || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  sending.add(form);
  if (await post(form.getAttribute("action"), fields)) {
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

document.addEventListener("visibilitychange", listen);
setInterval(showAges, 1000);
showEndsOfNewLogs();
listen();
