// Runs a page of the manual as a reader would. Its `sh`, `console` and `ts` blocks are run; `bash` blocks need the
// network or other programs, and have tests of their own.
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished } from 'vitest';
import { CLI, startServer } from './cli.js';
import { fixture, projectPath, scratchFolder } from './files.js';
import { topicRows } from './labelled.js';

const csvOf = (rows) => `text,label\n${rows.map(({ text, label }) => `${text},${label}\n`).join('')}`;
/** The last digits of a float differ between processors. */
const rounded = (text) => text.trim().replace(/\d\.\d{3,}/g, (number) => Number(number).toFixed(2));

/** A folder in which wordwell is installed, with small stand-ins for the files that the pages name. */
function readersFolder() {
  const folder = scratchFolder();
  const files = {
    'cc.tr.300.bin.gz': gzipSync(readFileSync(fixture('models/tiny.bin'))),
    'reviews.csv': csvOf(topicRows()),
    'real.csv': csvOf(topicRows(90, 2).map((row, at) => (at % 9 ? row : { text: `owl ${at}`, label: 'other' }))),
    'pairs.tsv': 'king\tqueen\t8\ncat\tdog\t7\ncat\ttax\t1\ntea\tcoffee\t9\nsun\tshoe\t0\n',
    // A failed request must fail the command.
    '.curlrc': 'fail\nsilent\nshow-error\n',
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  writeFileSync(join(folder, 'wordwell'), `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`, { mode: 0o755 });
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(projectPath(), join(folder, 'node_modules/wordwell'));
  symlinkSync(projectPath('node_modules/openai'), join(folder, 'node_modules/openai'));
  return folder;
}

/** Returns the folder that they ran in. */
export async function runPage(page, prepare = () => {}) {
  const cwd = readersFolder();
  const env = {
    ...process.env,
    PATH: `${cwd}:${process.env.PATH}`,
    CURL_HOME: cwd,
    WORDWELL_DATA_DIR: join(cwd, 'data'),
  };
  prepare(cwd);
  const run = async (file, ...args) => (await promisify(execFile)(file, args, { cwd, env })).stdout;
  let server = await startServer([], { cwd, env });
  onTestFinished(() => server.stop());
  const aimed = (text) =>
    text
      .replaceAll(/(localhost|127\.0\.0\.1):8080/g, new URL(server.url).host)
      .replaceAll('new WordwellClient()', 'new WordwellClient({ })')
      .replace(/new WordwellClient\(\{(?! url)/g, `$& url: '${server.url}',`);

  let count = 0;
  for (const [, kind, block] of readFileSync(projectPath(page), 'utf8').matchAll(/^```(sh|console|ts)\n(.*?)^```/gms)) {
    if (kind === 'ts') {
      writeFileSync(join(cwd, 'program.mjs'), aimed(block));
      await run(process.execPath, 'program.mjs');
      count++;
      continue;
    }
    for (const entry of kind === 'sh' ? block.trimEnd().split(/\n(?! )/) : block.split(/^\$ /m).slice(1)) {
      const [command, ...output] = kind === 'sh' ? [entry] : entry.split('\n');
      count++;
      if (command.startsWith('wordwell serve ')) {
        await server.stop();
        server = await startServer(command.replace(/ +#.*/, '').split(' ').slice(2), { cwd, env });
        continue;
      }
      const printed = await run('sh', '-ec', aimed(command));
      if (kind === 'console') expect(rounded(printed), command).toBe(rounded(output.join('\n')));
    }
  }
  expect(count).toBeGreaterThan(0);
  return cwd;
}
