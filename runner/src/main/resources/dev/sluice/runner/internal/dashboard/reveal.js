// Brings a card into view once the page has caught up with what a person did to it.

const PATIENCE_MS = 10000;
const GLOW_MS = 1800;
let search = new AbortController();

/** Asks `find` now and after each update, until it gives a card. */
export function reveal(find) {
  search.abort();
  const mine = (search = new AbortController());
  const look = () => {
    const card = find();
    if (!card) return;
    mine.abort();
    card.parentElement.scrollIntoView({ block: "nearest", inline: "nearest" });
    const accent = getComputedStyle(card).getPropertyValue("--accent");
    card.animate({ boxShadow: [`0 0 0 3px ${accent}`, "0 0 0 3px transparent"] }, { duration: GLOW_MS, easing: "ease-in" });
  };
  document.addEventListener("sluice:updated", look, { signal: mine.signal });
  setTimeout(() => mine.abort(), PATIENCE_MS);
  look();
}
