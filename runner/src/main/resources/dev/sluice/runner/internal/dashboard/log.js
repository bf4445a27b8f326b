// Keeps a job's output up to date by adding what is new, and fetches the rest of a long one as it is scrolled to.
import { refresh } from "./live.js";

const PATIENCE_MS = 20000;
const RETRY_MS = 2000;
/** How near to an end of what is loaded the reader comes before more is fetched, in pixels. */
const NEAR = 400;
/** Past this many characters, stretches that are far out of view are dropped. They come again when scrolled to. */
const MOST_TEXT = 600000;
/** A follower that is this many bytes behind skips to the end. */
const FURTHEST_BEHIND = 4 << 20;
const readers = new WeakMap();

const panel = () => document.getElementById("log");
const offset = (place) => parseInt(place, 10);

async function get(address) {
  const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** Moves how a step ended to where it began, which may have come in another stretch. */
function settle(call, ending) {
  call.dataset.state = ending.dataset.state;
  call.querySelector(".log-outcome").replaceWith(ending.querySelector(".log-outcome"));
  call.append(...ending.querySelectorAll(".log-result"));
  call.open ||= ending.open;
  ending.remove();
}

/** Shows a run of stretches of one file. */
class Reader {
  constructor(element, source) {
    this.element = element;
    this.source = `${source}/files/${element.dataset.file}`;
    this.box = element.querySelector(".log-box");
    this.slider = element.querySelector("input");
    this.stretches = this.box.getElementsByClassName("log-stretch");
    this.size = Number(this.last?.dataset.size ?? 0);
    this.destination = this.last ? null : "";
    this.following = true;
    this.box.addEventListener("scroll", () => this.scrolled());
    this.slider.addEventListener("change", () => this.go(this.slider.value / this.slider.max));
    element.querySelector(".log-start").addEventListener("click", () => this.go(0));
    element.querySelector(".log-end").addEventListener("click", () => this.go(1));
    element.querySelector(".log-failed").addEventListener("click", () => this.showNextFailure());
    element.parentElement.addEventListener("toggle", () => this.reveal());
    this.reveal();
  }

  get first() {
    return this.stretches[0];
  }

  get last() {
    return this.stretches[this.stretches.length - 1];
  }

  get below() {
    return this.box.scrollHeight - this.box.scrollTop - this.box.clientHeight;
  }

  get weight() {
    return [...this.stretches].reduce((sum, stretch) => sum + (stretch.weight ??= stretch.textContent.length), 0);
  }

  holdsSelection(part = this.box) {
    const selection = getSelection();
    return !selection.isCollapsed && selection.getRangeAt(0).intersectsNode(part);
  }

  reveal() {
    if (this.following) this.box.scrollTop = this.box.scrollHeight;
    this.update();
  }

  scrolled() {
    if (!this.box.clientHeight || !this.last) return;
    this.following = this.below < 4 && (this.following || "last" in this.last.dataset);
    if (!this.following) keepJob();
    this.update();
  }

  go(fraction) {
    this.destination = fraction < 1 ? `?at=${Math.floor(fraction * this.size)}` : "";
    keepJob();
    this.update();
  }

  /** An unfinished line is shown whole once its job has ended, so the end counts as growth. */
  heard(size, running) {
    this.outdated ||= size !== Number(this.last?.dataset.size) || (this.running ?? true) !== running;
    this.size = size;
    this.running = running;
    this.update();
  }

  /** One request is under way at a time, and each is chosen by what the last one left. */
  async update() {
    if (this.busy) return;
    this.busy = true;
    const fault = this.element.querySelector(".log-fault");
    try {
      while (this.element.isConnected && (await this.step())) fault.textContent = "";
    } catch {
      fault.textContent = "Couldn't load more. Trying again.";
      this.outdated = true;
      await new Promise((done) => setTimeout(done, RETRY_MS));
      setTimeout(() => this.update());
    }
    this.busy = false;
  }

  async step() {
    this.showBar();
    if (!this.element.parentElement.open) return false;
    if (this.destination !== null) return this.jump();
    const nearEnd = this.below < NEAR;
    if ("last" in this.last.dataset ? this.outdated && (nearEnd || this.weight < MOST_TEXT) : nearEnd) return this.later();
    return !("first" in this.first.dataset) && this.box.scrollTop < NEAR && this.earlier();
  }

  async fetch(query) {
    const template = document.createElement("template");
    template.innerHTML = await (await get(this.source + query)).text();
    const [stretch, unfinished] = template.content.children;
    this.size = Number(stretch.dataset.size);
    return { stretch, unfinished };
  }

  async jump() {
    const destination = this.destination;
    const { stretch, unfinished } = await this.fetch(destination);
    if (destination === this.destination) this.destination = null;
    this.box.replaceChildren(stretch, unfinished);
    this.following = destination === "";
    this.box.scrollTop = this.following ? this.box.scrollHeight : 0;
    return true;
  }

  async later() {
    this.outdated = false;
    const { stretch, unfinished } = await this.fetch(`?after=${this.last.dataset.to}`);
    const follows = this.following && this.below < 4 && !this.holdsSelection();
    this.inPlace(() => {
      for (const call of this.box.querySelectorAll(".log-stretch > [data-state=open]")) this.join(call, stretch);
      if (stretch.firstElementChild) {
        this.last.after(stretch);
      } else {
        Object.assign(this.last.dataset, { to: stretch.dataset.to, size: stretch.dataset.size });
        this.last.toggleAttribute("data-last", "last" in stretch.dataset);
      }
      if (!this.box.lastElementChild.isEqualNode(unfinished)) this.box.lastElementChild.replaceWith(unfinished);
    });
    if (follows) {
      this.box.scrollTop = this.box.scrollHeight;
      if (this.size - offset(this.last.dataset.to) > FURTHEST_BEHIND && !("last" in this.last.dataset)) this.destination = "";
    }
    this.following = follows || (this.following && this.below < 4);
    this.inPlace(() => this.drop(() => this.first));
    return true;
  }

  async earlier() {
    const { stretch } = await this.fetch(`?before=${this.first.dataset.from}`);
    this.inPlace(() => {
      for (const call of stretch.querySelectorAll("[data-state=open]")) this.join(call, this.box);
      this.box.prepend(stretch);
    });
    if (this.following && !this.holdsSelection()) this.box.scrollTop = this.box.scrollHeight;
    const last = this.last;
    this.drop(() => this.last);
    if (last !== this.last) {
      this.last.removeAttribute("data-last");
      this.box.lastElementChild.replaceChildren();
    }
    return true;
  }

  join(call, later) {
    const ending = later.querySelector(`[data-step="${CSS.escape(call.dataset.step)}"]`);
    if (ending) settle(call, ending);
  }

  /** Keeps what is in view where it is, whatever changes above it. Browsers differ in doing that themselves. */
  inPlace(change) {
    const top = this.box.getBoundingClientRect().top;
    const marks = [...this.box.querySelectorAll(".log-stretch > *")];
    const seen = marks.findIndex((entry) => entry.getBoundingClientRect().bottom > top);
    const before = marks.slice(seen, seen + 8).map((entry) => [entry, entry.getBoundingClientRect().top - top]);
    change();
    const [mark, was] = before.find(([entry]) => entry.isConnected) ?? [];
    const moved = mark ? mark.getBoundingClientRect().top - this.box.getBoundingClientRect().top - was : 0;
    if (Math.abs(moved) >= 1) this.box.scrollTop += moved;
  }

  drop(outermost) {
    while (this.stretches.length > 2 && this.weight > MOST_TEXT) {
      const view = this.box.getBoundingClientRect();
      const { top, bottom } = outermost().getBoundingClientRect();
      if (Math.max(view.top - bottom, top - view.bottom) < 4 * NEAR || this.holdsSelection(outermost())) return;
      outermost().remove();
    }
  }

  showBar() {
    if (!this.last) return;
    const whole = "first" in this.first.dataset && "last" in this.last.dataset;
    const range = this.box.scrollHeight - this.box.clientHeight;
    this.element.querySelector(".log-seek").hidden = whole && range < 4 * NEAR;
    if (this.destination === null && !this.slider.matches(":active")) {
      const [from, to] = [offset(this.first.dataset.from), offset(this.last.dataset.to)];
      this.slider.value = (this.slider.max * (from + (to - from) * (this.box.scrollTop / (range || 1)))) / (this.size || 1);
    }
    const failed = this.box.querySelectorAll("[data-state=failed]").length;
    const button = this.element.querySelector(".log-failed");
    button.hidden = failed === 0;
    button.textContent = `${failed} failed ${failed === 1 ? "step" : "steps"}${whole ? "" : " in this part"}`;
  }

  showNextFailure() {
    const failed = [...this.box.querySelectorAll("[data-state=failed]")];
    this.failure = failed[(failed.indexOf(this.failure) + 1) % failed.length];
    this.failure.open = true;
    this.following = false;
    this.box.scrollTop += this.failure.getBoundingClientRect().top - this.box.getBoundingClientRect().top - 8;
    this.failure.querySelector("summary").focus({ preventScroll: true });
  }
}

/** The page shows the newest job unless its address names one, so that the next job doesn't replace what is being read. */
function keepJob() {
  const address = new URL(location);
  if (address.searchParams.has("job")) return;
  address.searchParams.set("job", panel().dataset.job);
  history.replaceState(history.state, "", address);
}

function attach() {
  const log = panel();
  return [...(log?.querySelectorAll(".log-reader") ?? [])].map((element) => {
    if (!readers.has(element)) readers.set(element, new Reader(element, log.dataset.source));
    return readers.get(element);
  });
}

let asking = false;
let askAgain = false;

/** Asks how long the job's files are now. A file that the page lacks comes with a refresh. */
async function look() {
  attach();
  askAgain = true;
  if (asking) return;
  asking = true;
  while (askAgain && panel()) {
    askAgain = false;
    const source = panel().dataset.source;
    // The page's header says when Sluice can't be reached, and the page is updated once it can.
    const job = await get(`${source}/files`).then((response) => response.json()).catch(() => null);
    if (!job || source !== panel()?.dataset.source) continue;
    const shown = attach();
    for (const [name, size] of Object.entries(job.files)) {
      const reader = shown.find((it) => it.element.dataset.file === name);
      if (reader) reader.heard(size, job.running);
      else if (size > 0) refresh();
    }
  }
  asking = false;
}

document.addEventListener("sluice:updated", look);
document.addEventListener("sluice:logs", () => panel()?.dataset.running && look());
document.addEventListener("selectionchange", () => attach().some((reader) => reader.holdsSelection()) && keepJob());
document.addEventListener("click", (event) => event.target.closest(".log-fold") && keepJob());
look();
