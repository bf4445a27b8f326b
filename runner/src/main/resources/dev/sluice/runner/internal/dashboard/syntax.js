// Colours a file's lines. Each side is read as one text, so that a comment or a string may span lines.

/** A grammar can take for ever over some text, so it runs in a worker that can be ended. */
const PATIENCE_MS = 10_000;
let worker = null;
let queue = Promise.resolve();

function highlight(path, texts) {
  return new Promise((done) => {
    worker ??= new Worker("/assets/syntax-worker.js");
    const giveUp = () => {
      clearTimeout(timer);
      worker.terminate();
      worker = null;
      done(null);
    };
    const timer = setTimeout(giveUp, PATIENCE_MS);
    worker.onerror = giveUp;
    worker.onmessage = ({ data }) => {
      clearTimeout(timer);
      done(data);
    };
    worker.postMessage({ path, texts });
  });
}

function textNodes(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

/** For each line, the lengths and classes of its tokens. Only those are taken from the highlighter's markup. */
function tokensByLine(html) {
  const parsed = document.createElement("template");
  parsed.innerHTML = html;
  const lines = [[]];
  for (const node of textNodes(parsed.content)) {
    node.data.split("\n").forEach((text, i) => {
      if (i > 0) lines.push([]);
      if (text) lines.at(-1).push({ length: text.length, name: node.parentElement?.classList[0] });
    });
  }
  return lines;
}

/** Wraps pieces of the cell's own text, which keeps its marks and can't change what it says. */
function paint(cell, tokens) {
  const nodes = textNodes(cell);
  for (let { length, name } of tokens) {
    while (length > 0 && nodes.length) {
      const node = nodes.shift();
      if (node.length > length) nodes.unshift(node.splitText(length));
      length -= node.length;
      if (name?.startsWith("hljs-") && !node.parentElement.matches("i")) {
        const span = Object.assign(document.createElement("span"), { className: name });
        node.replaceWith(span);
        span.append(node);
      }
    }
  }
}

export function colour(lines, path) {
  queue = queue.then(async () => {
    if (!lines.isConnected) return;
    const before = [...lines.querySelectorAll(":is(.same, .removed) > .code")];
    const after = [...lines.querySelectorAll(":is(.same, .added) > .code")];
    const texts = [before, after].map((cells) => cells.map((cell) => cell.textContent).join("\n"));
    const coloured = await highlight(path, texts);
    if (!coloured) return;
    const [old, now] = coloured.map(tokensByLine);
    before.forEach((cell, i) => cell.parentElement.matches(".removed") && paint(cell, old[i] ?? []));
    after.forEach((cell, i) => paint(cell, now[i] ?? []));
  });
}
