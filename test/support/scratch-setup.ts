import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Gives the run one folder for everything it writes, the import cache included, and removes it afterwards. */
export default function setup() {
  if (process.env.WORDWELL_TEST_SCRATCH) return;
  const root = mkdtempSync(join(tmpdir(), 'wordwell-test-'));
  process.env.WORDWELL_TEST_SCRATCH = root;
  process.env.WORDWELL_CACHE_DIR = join(root, 'cache');
  process.env.WORDWELL_DATA_DIR = join(root, 'data');
  return () => rmSync(root, { recursive: true, force: true });
}
