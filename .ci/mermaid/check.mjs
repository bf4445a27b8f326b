// Has Mermaid draw each .mmd file given, and each mermaid block of each .md file.
// Where NAME.txt lies beside NAME.mmd, the drawing must show each line of it.
import { existsSync, readFileSync } from 'node:fs';
import mermaid from 'mermaid';

const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

function diagramsIn(file) {
  const text = readFileSync(file, 'utf8');
  return file.endsWith('.mmd') ? [text] : [...text.matchAll(/^```mermaid\r?\n(.*?)^```/gms)].map((block) => block[1]);
}

// Mermaid wraps long labels, so spaces don't count.
const squeezed = (text) => text.replace(/\s/g, '');

function shownText(svg) {
  return svg
    .replace(/<[^>]*>/g, '')
    .replace(/&(#?\w+);/g, (all, name) => ENTITIES[name] ?? String.fromCodePoint(Number(name.replace('#', '0'))));
}

async function check(file, diagram) {
  await mermaid.parse(diagram);
  const { svg } = await mermaid.render('diagram', diagram);
  const beside = file.replace(/\.mmd$/, '.txt');
  const wanted = beside !== file && existsSync(beside) ? readFileSync(beside, 'utf8') : '';
  const shown = squeezed(shownText(svg));
  const missing = wanted.split('\n').filter((line) => !shown.includes(squeezed(line)));
  if (missing.length > 0) {
    throw new Error(`the drawing doesn't show: ${missing.join(' | ')}`);
  }
}

let drawn = 0;
for (const file of process.argv.slice(2)) {
  for (const diagram of diagramsIn(file)) {
    try {
      await check(file, diagram);
      drawn++;
    } catch (error) {
      console.error(`${file}: ${error.message}`);
      process.exitCode = 1;
    }
  }
}
console.log(`Mermaid drew ${drawn} diagrams`);
if (drawn === 0) {
  process.exitCode = 1;
}
