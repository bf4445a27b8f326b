// The report's field for a period of one's own. One that can't be read is explained at the field, and the report stays.

import { say, show } from "./live.js";

document.addEventListener("submit", async (event) => {
  if (event.target.id !== "own-period") return;
  const field = event.target.elements.since;
  const address = new URL(location.href);
  address.searchParams.set("since", field.value);
  try {
    const answer = await fetch(`/api/report${address.search}`, { signal: AbortSignal.timeout(15000) });
    if (answer.status === 400) {
      field.setCustomValidity((await answer.text()).trim());
      field.reportValidity();
    } else {
      show(address.href);
    }
  } catch {
    say("Sluice isn't answering.", true);
  }
});

document.addEventListener("input", (event) => {
  if (event.target.id === "since") event.target.setCustomValidity("");
});
