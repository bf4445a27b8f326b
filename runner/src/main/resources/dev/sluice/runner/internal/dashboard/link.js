// Listens to Sluice, loads the page again when it says so, and shows whether the page can be trusted.
import { update } from "./page.js";

const REST_MS = 250;
const RETRY_MS = 2000;
const LOAD_MS = 15000;
/** Sluice sends a beat every two seconds. */
const SILENT_SECONDS = 7;
const SILENT = "Sluice isn't answering";
const UNREACHABLE = "can't reach Sluice";
const link = document.getElementById("link");
let events = null;
let loading = false;
let outdated = false;
let loggedOut = false;
let silentSeconds = 0;

function showLink(state, text) {
  link.dataset.state = state;
  if (link.textContent !== text) link.textContent = text;
}

function showLost(reason) {
  showLink("lost", loggedOut ? 'Logged out: run "sluice web" and open its link' : `Out of date: ${reason}`);
}

/** A hung process still accepts connections, and would act on a request whenever it woke. */
export const isSilent = () => silentSeconds >= SILENT_SECONDS;

const isListening = () => events?.readyState === EventSource.OPEN && !isSilent();

async function load() {
  const response = await fetch(location.pathname + location.search, { signal: AbortSignal.timeout(LOAD_MS) }).catch((failure) => {
    loggedOut = false;
    throw new Error(failure.name === "TimeoutError" ? SILENT : UNREACHABLE);
  });
  loggedOut = response.status === 401;
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  update(text);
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
      if (isListening()) showLink("live", "Live");
    } catch (error) {
      showLost(error.message);
      setTimeout(() => isListening() && refresh(), RETRY_MS);
    }
    await new Promise((done) => setTimeout(done, REST_MS));
  }
  loading = false;
}

function hear({ type }) {
  const wasSilent = isSilent();
  silentSeconds = 0;
  if (wasSilent || type === "tickets") refresh();
  if (type === "logs") document.dispatchEvent(new Event("sluice:logs"));
}

/** A browser opens only six connections to a server, so a hidden tab gives its own up. */
function listen() {
  events?.close();
  events = document.hidden ? null : new EventSource("/events");
  for (const type of ["tickets", "logs", "beat"]) events?.addEventListener(type, hear);
  events?.addEventListener("error", () => {
    silentSeconds = 0;
    showLost(UNREACHABLE);
    if (events?.readyState !== EventSource.CLOSED) return;
    // A stream doesn't say why it was refused, but a page does. Trying on picks up a login made in another tab.
    refresh();
    setTimeout(listen, RETRY_MS);
  });
}

/** Counts ticks, not the time, since a question that is open in the browser stops these and the beats alike. */
function countSilence() {
  if (!events) return;
  silentSeconds++;
  if (isSilent()) showLost(SILENT);
  // A connection that died unnoticed, as when a laptop sleeps, never ends by itself.
  if (silentSeconds % (2 * SILENT_SECONDS) === 0) listen();
}

document.addEventListener("visibilitychange", listen);
setInterval(countSilence, 1000);
listen();
