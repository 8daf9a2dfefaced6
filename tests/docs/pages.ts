import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export const filesIn = (folder, pattern) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((file) => pattern.test(file))
    .map((file) => `${folder}/${file}`);

export const textOf = (file) => readFileSync(join(ROOT, file), 'utf8');

export const PAGES = ['README.md', ...['docs', 'examples', 'licenses'].flatMap((folder) => filesIn(folder, /\.md$/))];

const FENCE = /^( *)```(\w*)\n(.*?)^\1```/gms;

export const proseOf = (page) => textOf(page).replace(FENCE, '');

/** A page's fenced blocks, with each command of an `sh` block as a step of its own. */
export function stepsOf(page) {
  return [...textOf(page).matchAll(FENCE)].flatMap(([, indent, language, body]) => {
    const text = body.replace(new RegExp(`^${indent}`, 'gm'), '');
    if (language !== 'sh') return { language, text };
    const lines = text.replace(/\s*\\\n\s*/g, ' ').split('\n');
    return lines.map((line) => ({ language, text: line.replace(/(^|\s)#.*/, '').trim() })).filter((step) => step.text);
  });
}
