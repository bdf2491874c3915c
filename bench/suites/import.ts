// Importing a file, index included, against gensim loading it. Both may use every core.
import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  assertClose,
  dataFile,
  dataStore,
  madeBy,
  type Result,
  readIntoCache,
  runPeer,
  type Suite,
  scratchFolder,
  send,
  startWordwell,
  timeCommand,
  WORDWELL,
} from '../harness/index.js';

interface Loaded {
  readonly seconds: number;
  readonly rawBytes: number;
  readonly vectors: Record<string, number[]>;
}

function folderBytes(folder: string): number {
  return readdirSync(folder).reduce((sum, file) => sum + statSync(join(folder, file)).size, 0);
}

async function compare(file: string, speedup: number): Promise<Result[]> {
  await readIntoCache(file);
  const store = join(scratchFolder(), 'imported.wordwell');
  const ours = await timeCommand([...WORDWELL, 'import', file, '-o', store]);
  await readIntoCache(file);
  const gensim = await runPeer<Loaded>('load_gensim.py', [file]);

  const server = await startWordwell([store]);
  for (const [word, expected] of Object.entries(gensim.vectors)) {
    const reply = await send(server, { path: `/v1/vector?verbatim=true&word=${encodeURIComponent(word)}` });
    assertClose((await reply.json()).vector, expected);
  }
  await server.stop();

  const name = basename(file);
  const better = 'lower';
  return [
    {
      work: `Import ${name}`,
      unit: 's',
      better,
      wordwell: ours.seconds,
      peers: { gensim: gensim.seconds },
      target: speedup,
    },
    { work: `Peak private memory, ${name}`, unit: 'MB', better, wordwell: ours.peakPrivateBytes / 1e6, target: 1000 },
    {
      work: `Store size over raw rows, ${name}`,
      unit: '',
      better,
      wordwell: folderBytes(store) / gensim.rawBytes,
      target: 1.2,
    },
  ];
}

export default {
  bin: () => compare(dataFile(), 2),
  // Always the medium model: gensim needs minutes for the full one as text.
  vec: () =>
    compare(
      madeBy('medium.vec', (path) => [...WORDWELL, 'export', dataStore('medium'), '-o', path]),
      5,
    ),
} satisfies Suite;
