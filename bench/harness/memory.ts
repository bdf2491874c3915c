import { readdirSync, readFileSync } from 'node:fs';

/** A process can end between being listed and being read. */
function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

function field(text: string, name: string): number {
  return Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(text)?.[1] ?? 0);
}

/** False too for a process that has ended but not yet been reaped. */
export function isRunning(pid: number): boolean {
  return /^State:\s+[^Z\s]/m.test(readProc(`${pid}/status`));
}

/** A process and all its descendants, parents first. */
export function processTree(pid: number): number[] {
  const pids = readdirSync('/proc').map(Number).filter(Boolean);
  const parents = pids.map((each) => field(readProc(`${each}/status`), 'PPid'));
  const tree = [pid];
  for (const parent of tree) tree.push(...pids.filter((_, at) => parents[at] === parent));
  return tree;
}

function sumBytes(pids: number[], file: string, names: string[]): number {
  const texts = pids.map((each) => readProc(`${each}/${file}`));
  return 1024 * texts.flatMap((text) => names.map((name) => field(text, name))).reduce((a, b) => a + b);
}

/** Memory of a process tree that the kernel cannot take back: all but the pages of mapped files. */
export function privateBytes(pid: number, { descendants = true } = {}): number {
  return sumBytes(descendants ? processTree(pid) : [pid], 'status', ['RssAnon', 'RssShmem']);
}

/** The pages of mapped files that a process tree holds, which the kernel can take back. */
export function mappedBytes(pid: number): number {
  return sumBytes(processTree(pid), 'status', ['RssFile']);
}

/** Proportional set size of a process tree: mapped files included, and a page that several share counted once. */
export function pssBytes(pid: number): number {
  return sumBytes(processTree(pid), 'smaps_rollup', ['Pss']);
}

/** What a process has open. A deleted file that is still mapped keeps its disk space. */
export function handlesOf(pid: number): { descriptors: number; deletedMappings: number } {
  const deletedMappings = readProc(`${pid}/maps`).split('(deleted)').length - 1;
  return { descriptors: readdirSync(`/proc/${pid}/fd`).length, deletedMappings };
}
