import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** A folder with the given files, in which to run the built command. It goes when the test ends. */
export function workspace(files = {}, env = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'dryjoint-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name) => join(folder, name);
  const write = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), typeof content === 'string' ? content : JSON.stringify(content));
  };
  for (const [name, content] of Object.entries(files)) write(name, content);

  /** Takes a line whose words have spaces between them, and then words that may hold spaces. */
  function start(line, ...words) {
    const args = [MAIN, ...line.split(' '), ...words];
    const child = spawn(process.execPath, args, { cwd: folder, env: { ...process.env, ...env } });
    onTestFinished(() => void child.kill('SIGKILL'));
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'])
      child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
    const ended = new Promise((resolve) => child.on('close', (status) => resolve({ status, ...output })));
    return { child, output, ended };
  }
  const run = (line, ...words) => start(line, ...words).ended;
  async function json(line, ...words) {
    const { status, stdout, stderr } = await run(line, ...words, '--json');
    if (!stdout) throw new Error(`${line} ended with ${status}: ${stderr}`);
    return JSON.parse(stdout);
  }
  return { folder, path, write, read: (name) => readFileSync(path(name), 'utf8'), start, run, json };
}
