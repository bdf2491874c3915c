// Each kind of query, through each interface, on models of each size, against the reference fastText. The inputs are
// not those that anything was tuned on. Rows are named after the models.
import assert from 'node:assert/strict';
import { type Model, openModel, setThreadCount } from '../../dist/index.js';
import { seededRandom } from '../../dist/kernels/random.js';
import {
  assertClose,
  type Call,
  dataFile,
  dataStore,
  madeBy,
  medianMs,
  python,
  type Result,
  race,
  readIntoCache,
  SERVER_CORE,
  type Server,
  type Suite,
  send,
  sharedRows,
  startPeer,
  startWordwell,
  timeCommand,
  WORDWELL,
} from '../harness/index.js';

const WORDS = 40_000;
const FREQUENT_WORDS = 2000;
/** Rows that the peer scores in all, for its neighbour searches. */
const SEARCHED_ROWS = 4e7;

/** One kind of query. `call` names the peer's function. */
interface Work<Input = unknown> {
  readonly call: string;
  readonly inputs: Input[];
  ask(input: Input): unknown;
  request(input: Input): Call;
}

function tinyFile(): string {
  const flags = ['--dim', '50', '--max-words', '20000', '--bucket', '50000', '--epochs', '1'];
  const store = madeBy('tiny-trained.wordwell', (path) => [
    ...WORDWELL,
    'train',
    'fasttext',
    dataFile('en.txt'),
    '-o',
    path,
    ...flags,
  ]);
  return madeBy('tiny.bin', (path) => [...WORDWELL, 'export', store, '-o', path]);
}

function worksOf(model: Model, language: string): Record<string, Work> {
  const { vocabulary } = model.store;
  const random = seededRandom(10);
  const draw = (below: number, count = WORDS): string[] =>
    Array.from({ length: count }, () => `${Buffer.from(vocabulary.word(1 + Math.floor(random() * (below - 1))))}`);
  const get = (route: string, query: Record<string, string>): Call => ({
    path: `/v1/${route}?${new URLSearchParams(query)}`,
  });
  const lookups = (inputs: string[]): Work<string> => ({
    call: 'vector',
    inputs,
    ask: (word) => model.vector(word),
    request: (word) => get('vector', { word }),
  });
  const sentences = sharedRows<{ text: string; lang: string }>('classification/sib200.en-tr');
  return {
    'frequent word': lookups(draw(FREQUENT_WORDS)),
    'rare word': lookups(draw(vocabulary.size)),
    'unknown word': lookups(
      draw(vocabulary.size).map((word) => `${word}${language === 'tr' ? 'cıklarımız' : 'lessness'}`),
    ),
    similarity: {
      call: 'similarity',
      inputs: draw(vocabulary.size).map((word, at, all) => [word, all[(at + 1) % all.length]]),
      ask: ([a, b]) => model.similarity(a, b),
      request: ([a, b]) => get('similarity', { a, b }),
    } satisfies Work<string[]>,
    neighbours: {
      call: 'neighbors',
      inputs: draw(vocabulary.size, 2 * Math.ceil(SEARCHED_ROWS / vocabulary.size / 2)),
      ask: (word) => model.neighbors(word),
      request: (word) => get('neighbors', { word }),
    } satisfies Work<string>,
    text: {
      call: 'text',
      inputs: sentences.filter(({ lang }) => lang === language).map(({ text }) => text.toLowerCase()),
      ask: (text) => model.embed([text], { pooling: 'fasttext' }),
      request: (text) => ({
        path: '/v1/embeddings',
        body: { input: [text], encoding_format: 'float', pooling: 'fasttext' },
      }),
    } satisfies Work<string>,
  };
}

/** Microseconds a call, for each side, on the second half of the inputs. The first half warms both up. */
async function inLibrary(
  { call, inputs, ask }: Work,
  peer: Server,
): Promise<{ wordwell: number; peers: Record<string, number> }> {
  let [wordwell, fastText] = [0, 0];
  for (const half of [inputs.slice(0, inputs.length / 2), inputs.slice(inputs.length / 2)]) {
    const started = performance.now();
    for (const input of half) {
      const answer = ask(input);
      if (answer instanceof Promise) await answer;
    }
    wordwell = (1000 * (performance.now() - started)) / half.length;
    fastText =
      (1e6 * (await (await send(peer, { path: '/time', body: { call, inputs: half } })).json()).seconds) / half.length;
  }
  return { wordwell, peers: { fastText } };
}

async function numbersOf(reply: Response): Promise<number[]> {
  const { vector, similarity, neighbors, data } = await reply.json();
  return (
    vector ??
    data?.[0].embedding ??
    (neighbors ?? [{ similarity }]).map((one: { similarity: number }) => one.similarity)
  );
}

/** A shrunk store is set against its parent's file, so only the lengths of their answers can agree. */
async function measure(name: string, store: string, file: string, language = 'en'): Promise<Result[]> {
  setThreadCount(1);
  await readIntoCache(file);
  const fastText = await startPeer('matrix_fasttext', { env: { MODEL: file } });
  const [model, wordwell] = [await openModel(store), await startWordwell([store])];
  const results: Result[] = [];
  for (const [kind, work] of Object.entries(worksOf(model, language))) {
    await readIntoCache(store);
    const row = { target: 2, unit: 'µs', better: 'lower' } as const;
    results.push({ ...row, work: `${name}: ${kind}, library`, ...(await inLibrary(work, fastText)) });
    const calls = work.inputs.map(work.request);
    const check = async (reply: Response, at: number): Promise<void> => {
      const [ours, theirs] = [await numbersOf(reply), await numbersOf(await send(fastText, calls[at]))];
      if (model.store.manifest.fidelity) assert.equal(ours.length, theirs.length);
      else assertClose(ours, theirs, 1e-4);
    };
    // With more connections, the peer would still be searching when its turn ends.
    const connections = work.call === 'neighbors' ? 1 : undefined;
    const rates = await race({ fastText, wordwell }, calls, { check, checks: 2, connections });
    results.push({ work: `${name}: ${kind}, HTTP`, unit: 'requests/s', better: 'higher', target: 2, ...rates });
  }
  await Promise.all([model.close(), wordwell.stop(), fastText.stop()]);

  for (const [command, call] of Object.entries({ vector: 'get_word_vector', neighbors: 'get_nearest_neighbors' })) {
    const script = `import fasttext, sys; print(fasttext.load_model(sys.argv[1]).${call}("film"))`;
    await readIntoCache(file);
    const theirs = await medianMs(1, () => timeCommand([python(), '-c', script, file], { cores: SERVER_CORE }));
    await readIntoCache(store);
    const ours = await medianMs(3, () => timeCommand([...WORDWELL, command, store, 'film'], { cores: SERVER_CORE }));
    results.push({
      work: `${name}: \`${command}\` command`,
      unit: 'ms',
      better: 'lower',
      target: 2,
      wordwell: ours,
      peers: { fastText: theirs },
    });
  }
  return results;
}

export default {
  tiny() {
    const file = tinyFile();
    return measure('tiny', dataStore('tiny'), file);
  },
  tr: () => measure('tr', dataStore('tr'), dataFile('tr.bin'), 'tr'),
  shrunk() {
    const store = madeBy('shrunk.wordwell', (path) => [
      ...WORDWELL,
      'shrink',
      dataStore('medium'),
      '-o',
      path,
      '--max-size',
      '40MB',
    ]);
    return measure('shrunk', store, dataFile('medium.bin'));
  },
  full: () => measure('full', dataStore('full'), dataFile('full.bin')),
} satisfies Suite;
