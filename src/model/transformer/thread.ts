// The thread that holds one model. ONNX Runtime computes on the thread that calls it, which must not be the server's.
import { join } from 'node:path';
import { type ErrorData, errorData, WordwellError } from '../../errors.js';
import { exportCommand, type Layout, TOKENIZER } from './layout.js';
import { load, type Session, type Tensor, type Tokenizer } from './runtime.js';

/** In order of preference: a classifier's scores, a finished text vector, a vector for each token. */
const OUTPUTS = ['logits', 'sentence_embedding', 'last_hidden_state', 'token_embeddings'];
const INPUTS = ['input_ids', 'attention_mask', 'token_type_ids', 'position_ids'];
/** Far more than a token takes, so a long text is rarely tokenized twice and never whole. */
const CHARACTERS_PER_TOKEN = 32;

export interface Shape {
  readonly classifies: boolean;
  /** The length of a text's vector, or the number of labels. */
  readonly width: number;
}

let model: { layout: Layout; tokenizer: Tokenizer; session: Session; output: string };

export async function open(task: { layout: Layout; threads: number }): Promise<Shape | ErrorData> {
  const { layout, threads } = task;
  try {
    const tokenizer = load('tokenizers').Tokenizer.fromFile(join(layout.folder, TOKENIZER));
    tokenizer.disablePadding();
    tokenizer.setTruncation(layout.maxTokens);
    const session = await load('onnxruntime-node').InferenceSession.create(join(layout.folder, layout.files[0]), {
      intraOpNumThreads: threads,
      logSeverityLevel: 4,
      // Threads that spin between batches would take the cores from everything else.
      extra: { session: { intra_op: { allow_spinning: '0' } } },
    });
    const output = OUTPUTS.find((name) => session.outputNames.includes(name)) ?? '';
    model = { layout, tokenizer, session, output };
    return await probe();
  } catch (error) {
    if (error instanceof WordwellError) return errorData(error);
    const reason = errorData(error).message.trim();
    return { code: 'malformed_file', message: `${layout.folder} cannot be loaded: ${reason} Copy or export it again.` };
  }
}

/** Learns what the graph gives by running it, since a configuration may describe another head than was exported. */
async function probe(): Promise<Shape> {
  const { layout, session, output } = model;
  const refuse = (problem: string): never => {
    const command = `${exportCommand('CHECKPOINT')} --task feature-extraction (or text-classification)`;
    throw new WordwellError('unknown_format', `${layout.folder} ${problem}. Export it with: ${command}`);
  };
  const unknown = session.inputNames.find((name) => !INPUTS.includes(name));
  if (unknown) refuse(`takes ${unknown}, so it is not a text encoder`);
  if (!session.inputNames.includes('attention_mask')) refuse('takes no attention_mask');
  if (!output) refuse(`gives ${session.outputNames.join(', ')}, and none of ${OUTPUTS.join(', ')}`);
  const { dims, type } = await forward(await tokenize(['a']));
  if (type !== 'float32') refuse(`gives ${type} values, not float32`);
  if (dims.length > 2 && output === 'logits') refuse('scores each token, not a whole text');
  if (output === 'logits' && layout.problemType === 'regression') {
    throw new WordwellError('unknown_format', `${layout.folder} is a regression model: it scores no labels.`);
  }
  if (dims.length > 2 && !layout.pooling) {
    const command = `${exportCommand('CHECKPOINT')} --library-name sentence_transformers`;
    throw new WordwellError('unknown_format', `${layout.folder} pools in its own way. Export that too: ${command}`);
  }
  return { classifies: output === 'logits', width: dims[dims.length - 1] };
}

export async function tokenize(texts: readonly string[]): Promise<number[][]> {
  const { tokenizer, layout } = model;
  const rows: number[][] = [];
  for (const text of texts) {
    for (let length = CHARACTERS_PER_TOKEN * layout.maxTokens; ; length *= 4) {
      const ids = (await tokenizer.encode(text.slice(0, length))).getIds();
      if (length < text.length && ids.length < layout.maxTokens) continue;
      rows.push(ids);
      break;
    }
  }
  return rows;
}

/** One row for each text: its scores, or its pooled vector. */
export async function run(batch: readonly number[][]): Promise<Float32Array> {
  const { dims, data } = await forward(batch);
  if (dims.length === 2) return data.slice();
  const [, length, width] = dims;
  const pooled = new Float32Array(batch.length * width);
  for (const [text, ids] of batch.entries()) {
    const tokens = model.layout.pooling === 'cls' ? 1 : ids.length;
    for (let token = 0; token < tokens; token++) {
      const from = (text * length + token) * width;
      for (let at = 0; at < width; at++) pooled[text * width + at] += data[from + at] / tokens;
    }
  }
  return pooled;
}

export async function close(): Promise<void> {
  await model?.session.release();
}

async function forward(batch: readonly number[][]): Promise<Tensor> {
  const { session, layout, output } = model;
  const length = Math.max(1, ...batch.map((ids) => ids.length));
  const values: Record<string, (ids: number[], at: number) => number> = {
    input_ids: (ids, at) => ids[at] ?? layout.padToken,
    attention_mask: (ids, at) => Number(at < ids.length),
    token_type_ids: () => 0,
    position_ids: (_, at) => at,
  };
  const inputs = session.inputNames.map((name) => {
    const data = new BigInt64Array(batch.length * length).map((_, at) =>
      BigInt(values[name](batch[Math.floor(at / length)], at % length)),
    );
    return [name, new (load('onnxruntime-node').Tensor)('int64', data, [batch.length, length])];
  });
  return (await session.run(Object.fromEntries(inputs), [output]))[output];
}
