import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const projectPath = (...parts) => join(fileURLToPath(new URL('../..', import.meta.url)), ...parts);
export const fixture = (name) => projectPath('test/fixtures', name);
export const shared = (name) => projectPath('../shared', name);

export const scratchFolder = () => mkdtempSync(join(process.env.WORDWELL_TEST_SCRATCH, 'case-'));

export function scratchFile(name, content) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}
