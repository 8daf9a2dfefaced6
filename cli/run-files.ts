import { join } from 'node:path';
import { historyCsv } from '../formats/history-csv.js';
import { jsonText } from '../formats/json-text.js';
import { writeFileAtomic } from '../formats/write-file.js';
import type { History, Result } from '../model/result.js';

export async function writeRunFiles(
  folder: string,
  { result, history }: { result: Result; history: History },
): Promise<void> {
  await writeFileAtomic(join(folder, 'result.json'), jsonText(result));
  await writeFileAtomic(join(folder, 'history.csv'), historyCsv(history));
}
