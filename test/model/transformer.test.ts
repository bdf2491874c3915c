import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { batchesByLength } from '../../src/model/transformer/batches.js';
import { readLayout } from '../../src/model/transformer/layout.js';
import { scratchFolder } from '../support/files.js';

function folderOf(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries({ 'tokenizer.json': {}, ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), JSON.stringify(content));
  }
  return folder;
}

test("reads a model's token limit and pooling from its folder", () => {
  const config = { model_type: 'xlm-roberta', max_position_embeddings: 130 };
  const pooling = { pooling_mode_cls_token: true, pooling_mode_mean_tokens: false };
  const folder = folderOf({ 'config.json': config, 'onnx/model.onnx': '', '1_Pooling/config.json': pooling });
  expect(readLayout(folder)).toMatchObject({ maxTokens: 128, pooling: 'cls' });
  expect(readLayout(folder, 64).maxTokens).toBe(64);
  expect(readLayout(folder, 999).maxTokens).toBe(128);
});

test('gives the export command for a checkpoint', () => {
  expect(() => readLayout(folderOf({ 'config.json': {}, 'model.safetensors': '' }))).toThrow('optimum-cli export onnx');
});

test('batches texts of like length, up to 512 tokens with their padding', () => {
  expect(batchesByLength(Uint32Array.of(300, 10, 200, 12, 600))).toEqual([[1, 3], [2], [0], [4]]);
});
