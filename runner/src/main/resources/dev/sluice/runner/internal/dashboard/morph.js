// Makes an element look like a newer copy of itself, and leaves alone whatever a person is in the middle of.

const FIELDS = "textarea, input:not([type=hidden])";

const hasDraft = (node) =>
  node instanceof Element && [...node.querySelectorAll(FIELDS)].some((field) => field.value !== field.defaultValue);

/** A card's list item goes by its link's id. Forms are asked for attributes, as their fields hide their properties. */
const idOf = (node) =>
  node instanceof Element ? node.getAttribute("id") ?? node.querySelector(":scope > .card")?.id ?? null : null;

/** Text goes by what it follows, so that it never pulls an element out of place. */
const kindOf = (node) =>
  node instanceof Text
    ? `after ${node.previousElementSibling && kindOf(node.previousElementSibling)}`
    : `${node.nodeName} ${idOf(node)}`;

export function morph(old, fresh) {
  if (old instanceof Text) {
    if (fresh.data.startsWith(old.data)) old.appendData(fresh.data.slice(old.length));
    else old.data = fresh.data;
  } else if (!old.hasAttribute("data-keep") && !old.isEqualNode(fresh)) {
    const following = old.hasAttribute("data-follow") && old.scrollTop + old.clientHeight >= old.scrollHeight - 8;
    copyAttributes(old, fresh);
    morphChildren(old, fresh);
    if (following) old.scrollTop = old.scrollHeight;
  }
}

function copyAttributes(old, fresh) {
  const names = new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()]);
  names.delete("open");
  for (const name of names) {
    const value = fresh.getAttribute(name);
    if (value === null) old.removeAttribute(name);
    else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
  }
}

/** What is already in order isn't moved, which would cost it its focus. */
function morphChildren(old, fresh) {
  const wanted = [...fresh.childNodes];
  const available = new Map();
  for (const child of old.childNodes) {
    const kind = kindOf(child);
    if (!available.has(kind)) available.set(kind, []);
    available.get(kind).push(child);
  }
  const matches = wanted.map((node) => available.get(kindOf(node))?.shift());
  const leftOver = new Set([...available.values()].flat());
  leftOver.forEach((child) => hasDraft(child) || child.remove());

  let previous = null;
  wanted.forEach((node, i) => {
    const child = matches[i] ?? node;
    const inOrder = matches[i] && (!previous || previous.compareDocumentPosition(child) & Node.DOCUMENT_POSITION_FOLLOWING);
    if (!inOrder) old.insertBefore(child, previous ? previous.nextSibling : old.firstChild);
    if (matches[i]) morph(child, node);
    previous = child;
  });
}
