// Real models from Hugging Face, against Python's transformers.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { WordwellClient } from '../../src/client/index.js';
import { wordwell } from '../support/cli.js';
import { expectVector } from '../support/expected.js';
import { projectPath, scratchFolder } from '../support/files.js';
import { jsonLines, topicRows } from '../support/labelled.js';
import { run, serve, timeCommand } from '../support/services.js';

const { WORDWELL_RUNTIME, WORDWELL_TOOLS, WORDWELL_TORCH } = process.env;
const env = { NODE_PATH: join(WORDWELL_RUNTIME, 'node_modules'), WORDWELL_MAX_TOKENS: '64' };
const MINILM = 'Xenova/all-MiniLM-L6-v2';
const TEXTS = [
  'What a wonderful film!',
  "İstanbul'da IŞIKLAR söndü; kâr %12,5 düştü.",
  'Çığ şöyle büyüdü'.normalize('NFD'),
  '  two  spaces,\ta tab\nand 日本語 🙂 ',
  'This dull story never ends. '.repeat(40),
];

function answersOf(checkpoint) {
  const args = [projectPath('test/system/transformer-answers.py'), checkpoint];
  return JSON.parse(
    execFileSync(join(WORDWELL_TORCH, 'python'), args, { input: JSON.stringify(TEXTS), stdio: 'pipe' }),
  );
}

/** Made with the command that the docs give, and kept with the tools. */
async function exported(checkpoint, task) {
  const folder = join(WORDWELL_TOOLS, 'onnx', checkpoint);
  if (existsSync(folder)) return folder;
  const command = [join(WORDWELL_TORCH, 'optimum-cli'), 'export', 'onnx', '--model', checkpoint, '--task', task];
  await run(...command, `${folder}.partial`);
  renameSync(`${folder}.partial`, folder);
  return folder;
}

async function expectTokens(folder, answers) {
  const script = `
    import { Transformer } from ${JSON.stringify(projectPath('dist/model/transformer/transformer.js'))};
    const model = await Transformer.open(process.argv[1]);
    console.log(JSON.stringify(await model.tokenize(JSON.parse(process.argv[2]))));
    await model.close();`;
  const command = [process.execPath, '--input-type=module', '-e', script, folder, JSON.stringify(TEXTS)];
  expect(JSON.parse((await timeCommand(command, { env })).stdout)).toEqual(answers.map(({ ids }) => ids));
}

async function expectVectors(client, answers) {
  const { vectors } = await client.embed({ texts: TEXTS });
  for (const [at, { vector }] of answers.entries()) expectVector(vectors[at], vector, 1e-4);
}

test('an encoder loaded by name embeds, searches and carries a classifier, and refuses word routes', async () => {
  const [cache, head] = [scratchFolder(), join(scratchFolder(), 'topics.wordwell')];
  const training = ['classifier', 'train', jsonLines(topicRows()), '--model', MINILM, '-o', head, '--cache-dir', cache];
  expect(await wordwell(training, { env: { ...process.env, ...env } })).toMatchObject({ status: 0 });
  const { url } = await serve([MINILM, head, '--cache-dir', cache], { env });
  const client = new WordwellClient({ url, model: MINILM });
  const answers = answersOf('sentence-transformers/all-MiniLM-L6-v2');
  await expectVectors(client, answers);
  await expectTokens(join(cache, 'hub/Xenova/main/all-MiniLM-L6-v2'), answers);
  await expect(client.vector({ word: 'king' })).rejects.toMatchObject({ status: 400, code: 'unsupported' });

  // None of these words was trained on, so only the encoder can tell.
  const { results } = await client.classify({ texts: ['banana peach', 'piano trumpet'], model: 'topics' });
  expect(results.map(({ labels }) => labels[0].label)).toEqual(['fruit', 'music']);
  const notes = client.collection('notes');
  await notes.create();
  await notes.upsert(TEXTS.map((text, at) => ({ id: `${at}`, text })));
  expect((await notes.search({ query: 'great movie' })).results[0].id).toBe('0');
});

test('an exported XLM-RoBERTa gives the same token ids and vectors', async () => {
  const folder = await exported('FacebookAI/xlm-roberta-base', 'feature-extraction');
  const answers = answersOf('FacebookAI/xlm-roberta-base');
  await expectTokens(folder, answers);
  await expectVectors(new WordwellClient(await serve([folder], { env })), answers);
});

test('an exported fine-tuned classifier gives the same token ids and probabilities', async () => {
  const checkpoint = 'distilbert/distilbert-base-uncased-finetuned-sst-2-english';
  const [folder, answers] = [await exported(checkpoint, 'text-classification'), answersOf(checkpoint)];
  await expectTokens(folder, answers);
  const { results } = await new WordwellClient(await serve([folder], { env })).classify({ texts: TEXTS, k: -1 });
  for (const [at, { labels }] of results.entries()) {
    expect(labels).toHaveLength(2);
    for (const { label, probability } of labels) expect(probability).toBeCloseTo(answers[at].labels[label], 4);
  }
});

test('without the runtime, it prints the install command and downloads nothing', async () => {
  const cache = scratchFolder();
  const { status, stderr } = await wordwell(['serve', MINILM, '--cache-dir', cache]);
  expect([status, readdirSync(cache)]).toEqual([1, []]);
  expect(stderr).toContain('npm install onnxruntime-node tokenizers');
});
