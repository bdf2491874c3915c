// npm run bench -- [--model medium] [--seconds 5] [SUITE[:ROW,ROW] ...]
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename } from 'node:path';
import { cleanUp } from './harness/cleanup.js';
import { formatTable, type Result, type Suite } from './harness/report.js';
import { benchPath, settings } from './harness/settings.js';

const SUITES = readdirSync(benchPath('suites')).map((file) => basename(file, '.ts'));

function requireKnown(kind: string, name: string, known: string[]): void {
  if (!known.includes(name)) throw new Error(`There is no ${kind} "${name}". Choose from: ${known.join(', ')}.`);
}

async function runSuite(selection: string): Promise<void> {
  const [name, chosen] = selection.split(':');
  requireKnown('suite', name, SUITES);
  const suite: Suite = (await import(`./suites/${name}.js`)).default;
  const rows = chosen?.split(',') ?? Object.keys(suite);
  for (const row of rows) requireKnown('row', row, Object.keys(suite));

  const results: Result[] = [];
  for (const row of rows) {
    try {
      const measured = [await suite[row]()].flat();
      // Shown at once, so that a run which is cut short still tells something.
      for (const result of measured) console.error(`${name}:${row} ${JSON.stringify(result)}`);
      results.push(...measured);
    } catch (error) {
      console.error(`${name}:${row} failed:`, error);
      process.exitCode = 1;
    }
  }
  await cleanUp();
  console.log(`\n## ${name}\n\n${formatTable(results)}`);
}

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => cleanUp().then(() => process.exit(1)));

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}, ${settings.model}.bin`);
for (const selection of settings.selections.length > 0 ? settings.selections : SUITES) await runSuite(selection);
