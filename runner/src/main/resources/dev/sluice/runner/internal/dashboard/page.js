// Brings the page up to a newer copy of itself, and leaves alone whatever a person is in the middle of.
import { morphElements, session } from "./turbo.js";

const PERSONS_OWN = new Set(["open", "value", "checked", "selected"]);
const page = document.getElementById("page");
let loadedAt = Date.now();

// Only Turbo's morphing is wanted: links, forms and scrolling stay the browser's.
session.stop();
history.scrollRestoration = "auto";

page.addEventListener("turbo:before-morph-attribute", (event) => {
  const { target, detail } = event;
  if (PERSONS_OWN.has(detail.attributeName) && target.matches("details, dialog, textarea, option, input:not([type=hidden])")) {
    event.preventDefault();
  }
});

/** An element with `data-keep` is a script's own. One whose id changes is replaced whole. */
function needsMorphing(old, fresh) {
  return !fresh || !(old.isEqualNode(fresh) || (old.hasAttribute("data-keep") && old.id === fresh.id));
}

/** To match the space between two blocks, the morph would move the blocks, and they would lose their selection and scroll. */
function dropSpaceBetweenBlocks(root) {
  for (const parent of root.querySelectorAll("#page, main, article, .story, section")) {
    for (const node of [...parent.childNodes]) {
      if (node instanceof Text && !node.data.trim()) node.remove();
    }
  }
}

export function update(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  dropSpaceBetweenBlocks(fresh);
  const focused = document.activeElement;
  morphElements(page, fresh.getElementById("page"), { callbacks: { beforeNodeMorphed: needsMorphing } });
  if (focused !== document.activeElement) document.getElementById(focused.id)?.focus({ preventScroll: true });
  document.title = fresh.title;
  loadedAt = Date.now();
  document.dispatchEvent(new Event("sluice:updated"));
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

dropSpaceBetweenBlocks(document);
setInterval(showAges, 1000);
