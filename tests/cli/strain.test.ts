import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, readdirSync } from 'node:fs';
import { expect, it, vi } from 'vitest';
import { MAIN, workspace } from './command.js';

const SHORT = 'housner --engine bullet --set duration=0.1 --out o';
const ENDLESS = 'housner --engine bullet --set duration=3000 --export gltf --out o';
const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 50 });
const scratchIn = (folder) => (existsSync(folder) ? readdirSync(folder).filter((name) => name[0] === '.') : []);

it("leaves a running command's unfinished exports alone, and clears them once it has been killed", async () => {
  const { start, run, path } = workspace();
  const other = start(`compare ${ENDLESS}`);
  await until(() => scratchIn(path('o/bullet')).length > 0);
  expect((await run(`compare ${SHORT} --export gltf`)).status).toBe(0);
  expect(scratchIn(path('o/bullet'))).toHaveLength(1);

  other.child.kill('SIGKILL');
  await other.ended;
  await run(`compare ${SHORT} --export gltf`);
  expect(scratchIn(path('o/bullet'))).toEqual([]);
});

it('keeps the run that had finished when a comparison is interrupted', async () => {
  const { start, path, read } = workspace();
  const { child, ended } = start(
    'compare housner --set duration=20 --engine bullet --preset draft,han --jobs 2 --out o',
  );
  await until(() => existsSync(path('o/bullet-draft/result.json')));
  child.kill('SIGINT');
  expect((await ended).status).toBe(130);
  expect(readdirSync(path('o'))).toEqual(['bullet-draft']);
  expect(read('o/bullet-draft/history.csv')).toMatch(/^19\.\d+,/m);
});

it('keeps a finished run whose export cannot be put in its place', async () => {
  const { run, read } = workspace({ 'o/vtu': 'a file' });
  const { status, stderr } = await run(`run ${SHORT} --export vtu`);
  expect(stderr).toMatch(/vtu: cannot be written: a file stands where a folder is needed/);
  expect([status, JSON.parse(read('o/result.json')).health.ok]).toEqual([2, true]);
});

it("names a file that stands in the place of an engine's folder", async () => {
  const { status, stderr } = await workspace({ 'o/bullet': 'a file' }).run(`compare ${SHORT} --export gltf`);
  expect(stderr).toMatch(/bullet: cannot be written: a file stands where a folder is needed/);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(status).toBe(2);
});

it("leaves no earlier report beside a new result, and names an earlier run's exports", async () => {
  const { run, path } = workspace({ 'o/report.html': 'earlier', 'p/debris.csv': 'earlier' });
  mkdirSync(path('o/history.csv'));
  expect((await run(`run ${SHORT}`)).status).toBe(2);
  expect(readdirSync(path('o'))).toEqual(['history.csv', 'result.json']);
  expect((await run(`run ${SHORT} --export obj --out p`)).stderr).toMatch(/files of an earlier run: debris.csv\. /);
});

it.skipIf(!existsSync('/dev/full'))('writes its files when standard output is on a full disk', () => {
  const { folder, path } = workspace();
  const full = openSync('/dev/full', 'w');
  const args = [MAIN, 'run', ...SHORT.split(' ')];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: folder, stdio: ['ignore', full, 'pipe'] });
  closeSync(full);
  expect(String(stderr).match(/^error: .*/gm)).toEqual([expect.stringMatching(/standard output .* disk is full/)]);
  expect([status, existsSync(path('o/report.html'))]).toEqual([2, true]);
});

it('lists the keys that belong where a bare value was given', async () => {
  const { stderr } = await workspace().run(`run ${SHORT} --set blocks.0.brittle=true`);
  expect(stderr).toMatch(/brittle: .* found true\. Its keys are: strength, /);
});
