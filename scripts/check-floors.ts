// Fails if a file imports from a floor above its own, or if folders import each other in a cycle.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';

const FLOORS: string[][] = [
  ['kernels', 'text', 'subwords', 'errors', 'progress', 'version'],
  ['formats'],
  ['store', 'neighbors'],
  ['model'],
  ['search', 'classify', 'shrink', 'train', 'evaluate'],
  ['catalog'],
  ['http', 'cli', 'client', 'web', 'index'],
];

const folderOf = (path: string): string => path.split(sep)[0].replace(/\.[jt]s$/, '');
const floorOf = (folder: string): number => FLOORS.findIndex((floor) => floor.includes(folder));

const faults: string[] = [];
const imports = new Map<string, Set<string>>(FLOORS.flat().map((folder) => [folder, new Set()]));

for (const file of readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'))) {
  const folder = folderOf(file);
  if (floorOf(folder) < 0) faults.push(`${file} is on no floor`);
  for (const [, name] of readFileSync(join('src', file), 'utf8').matchAll(/(?:from |import\(?\s*)'([^']+)'/g)) {
    if (name.includes('fastify') && folder !== 'http') faults.push(`${file} imports ${name}; only http/ may`);
    const target = name.startsWith('.') ? folderOf(join(dirname(file), name)) : folder;
    if (floorOf(target) > floorOf(folder)) faults.push(`${file} imports ${name} from a higher floor`);
    if (target !== folder) imports.get(folder)?.add(target);
  }
}

function findCycles(path: string[]): void {
  for (const next of imports.get(path[path.length - 1]) ?? []) {
    if (next === path[0]) faults.push(`cycle: ${[...path, next].join(' → ')}`);
    else if (!path.includes(next)) findCycles([...path, next]);
  }
}
for (const folder of imports.keys()) findCycles([folder]);

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
