import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { Piscina } from 'piscina';
import { type ErrorData, quote, WordwellError } from '../../errors.js';
import { threadCount } from '../../kernels/threads.js';
import { builtFile } from '../../kernels/wasm.js';
import type { ModelInfo } from '../../store/describe.js';
import { describeFile } from '../../store/stored-files.js';
import { batchesByLength } from './batches.js';
import { type Layout, readLayout } from './layout.js';
import { requireRuntime } from './runtime.js';
import type { Shape } from './thread.js';

/** Room for the tokens that open and close a text, and a few more. */
const LEAST_MAX_TOKENS = 8;
const TEXTS_PER_TOKENIZING = 128;

export interface TransformerOptions {
  /** Where a transformer cuts a text off. By default `WORDWELL_MAX_TOKENS`, or else the model's own limit. */
  readonly maxTokens?: number;
}

/** An ONNX model and its tokenizer, on a thread of their own. */
export class Transformer {
  readonly #thread: Piscina;

  static async open(folder: string, options: TransformerOptions = {}): Promise<Transformer> {
    const layout = readLayout(folder, maxTokensOf(options));
    requireRuntime(`${folder} is a transformer`);
    const thread = new Piscina({
      filename: builtFile('model/transformer/thread.js').href,
      minThreads: 1,
      maxThreads: 1,
    });
    try {
      const opening = thread.run({ layout, threads: threadCount() }, { name: 'open' });
      const [shape, content] = await Promise.all([opening as Promise<Shape | ErrorData>, measure(layout)]);
      if ('code' in shape) throw new WordwellError(shape.code, shape.message);
      return new Transformer(layout, shape, content, thread);
    } catch (error) {
      await release(thread);
      throw error;
    }
  }

  private constructor(
    readonly layout: Layout,
    readonly shape: Shape,
    readonly content: Pick<ModelInfo, 'fingerprint' | 'bytes' | 'created'>,
    thread: Piscina,
  ) {
    this.#thread = thread;
  }

  /** The token ids of each text, cut at the limit. */
  async tokenize(texts: readonly string[], signal?: AbortSignal): Promise<number[][]> {
    const rows: number[][] = [];
    for (let start = 0; start < texts.length; start += TEXTS_PER_TOKENIZING) {
      signal?.throwIfAborted();
      rows.push(...(await this.#thread.run(texts.slice(start, start + TEXTS_PER_TOKENIZING), { name: 'tokenize' })));
    }
    return rows;
  }

  /** One row for each text. Batches are sent one at a time, so that requests take turns. */
  async run(texts: readonly string[], signal?: AbortSignal): Promise<{ rows: Float32Array; tokens: Uint32Array }> {
    const { width } = this.shape;
    const ids = await this.tokenize(texts, signal);
    const tokens = Uint32Array.from(ids, ({ length }) => length);
    const rows = new Float32Array(texts.length * width);
    for (const batch of batchesByLength(tokens)) {
      signal?.throwIfAborted();
      const task = batch.map((index) => ids[index]);
      const output: Float32Array = await this.#thread.run(task, { name: 'run' });
      if (!output.every(Number.isFinite)) {
        throw new WordwellError('malformed_file', 'The model gave a value that is not a number. Export it again.');
      }
      for (const [at, index] of batch.entries()) rows.set(output.subarray(at * width, (at + 1) * width), index * width);
    }
    return { rows, tokens };
  }

  /** An exported folder has no checksums, so all that can be checked is that it still is what was loaded. */
  async verify(): Promise<void> {
    if ((await measure(this.layout)).fingerprint === this.content.fingerprint) return;
    throw new WordwellError('model_changed', `${this.layout.folder} has changed since it was loaded.`);
  }

  close(): Promise<void> {
    return release(this.#thread);
  }
}

function maxTokensOf({ maxTokens }: TransformerOptions): number | undefined {
  const given = maxTokens ?? (process.env.WORDWELL_MAX_TOKENS || undefined);
  if (given === undefined) return undefined;
  if (Number.isInteger(Number(given)) && Number(given) >= LEAST_MAX_TOKENS) return Number(given);
  const remedy = `Give a whole number of at least ${LEAST_MAX_TOKENS}.`;
  throw new WordwellError('invalid_request', `The token limit is ${quote(String(given))}. ${remedy}`);
}

/** The token limit is part of the fingerprint, because it changes the vectors of long texts. */
async function measure({ folder, files, maxTokens, pooling }: Layout): Promise<Transformer['content']> {
  const checks = await Promise.all(files.map((name) => describeFile(folder, name)));
  return {
    fingerprint: createHash('sha256')
      .update(JSON.stringify([checks, maxTokens, pooling]))
      .digest('hex')
      .slice(0, 16),
    bytes: checks.reduce((sum, { bytes }) => sum + bytes, 0),
    created: statSync(join(folder, files[0])).mtime.toISOString(),
  };
}

async function release(thread: Piscina): Promise<void> {
  if (thread.threads.length > 0) await thread.run(undefined, { name: 'close' }).finally(() => thread.destroy());
}
