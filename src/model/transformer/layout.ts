import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { WordwellError } from '../../errors.js';

export const CONFIG = 'config.json';
export const TOKENIZER = 'tokenizer.json';
const TOKENIZER_CONFIG = 'tokenizer_config.json';
const SENTENCE_CONFIG = 'sentence_bert_config.json';
const POOLING_CONFIG = '1_Pooling/config.json';
const MODULES = 'modules.json';
const SETTINGS_FILES = [CONFIG, TOKENIZER, TOKENIZER_CONFIG, SENTENCE_CONFIG, POOLING_CONFIG, MODULES];

const USUAL_MAX_TOKENS = 512;
/** These number their positions from 2, and so take two tokens fewer than they have positions. */
const OFFSET_POSITIONS = /roberta|camembert|mpnet|longformer/;

const Config = z.object({
  model_type: z.string().default('unknown'),
  max_position_embeddings: z.int().positive().nullish(),
  pad_token_id: z.int().nullish(),
  id2label: z.record(z.string(), z.coerce.string()).nullish(),
  problem_type: z.string().nullish(),
});
const Lengths = z.object({ model_max_length: z.number().nullish(), max_seq_length: z.number().nullish() });
const Modules = z.array(z.object({ type: z.string() }));

/** What a Hugging Face folder says about its model. */
export interface Layout {
  readonly folder: string;
  /** Every file that is used, with the ONNX graph first. */
  readonly files: readonly string[];
  readonly architecture: string;
  readonly padToken: number;
  readonly maxTokens: number;
  /** Undefined if a text's vector takes more than the first token or the mean, and so must come from the graph. */
  readonly pooling?: 'cls' | 'mean';
  readonly labelNames: Readonly<Record<string, string>>;
  readonly problemType?: string;
}

export const exportCommand = (model: string): string => `optimum-cli export onnx --model ${model} FOLDER`;

/** The files of a folder, named as in a Hugging Face repository. Empty unless it has a model's configuration. */
export function listFiles(folder: string): string[] {
  if (!existsSync(join(folder, CONFIG))) return [];
  return ['', 'onnx/', '1_Pooling/'].flatMap((inner) =>
    existsSync(join(folder, inner)) ? readdirSync(join(folder, inner)).map((name) => inner + name) : [],
  );
}

/** Whether a listing has a transformer's weights, exported or not. */
export const hasWeights = (names: readonly string[]): boolean =>
  names.some((name) => /\.(onnx|safetensors)$|^pytorch_model.*\.bin$/.test(name));

/** The files to use out of a listing, with the graph first. `origin` is for messages. */
export function chooseFiles(names: readonly string[], origin: string): string[] {
  const graphs = names.filter((name) => name.endsWith('.onnx'));
  const graph = ['model.onnx', 'onnx/model.onnx'].find((name) => graphs.includes(name)) ?? graphs[0];
  const refuse = (problem: string): never => {
    throw new WordwellError('unknown_format', `${origin} ${problem}`);
  };
  if (!graph) refuse(`has no ONNX model. Make one with: ${exportCommand(origin)}`);
  if (graphs.length > 1 && !/(^|\/)model\.onnx$/.test(graph)) {
    refuse(`has ${graphs.length} ONNX models (${graphs.slice(0, 5).join(', ')}). Name the one to use model.onnx.`);
  }
  for (const name of [CONFIG, TOKENIZER]) {
    if (!names.includes(name)) refuse(`has no ${name}. Copy it from the checkpoint, or export the model again.`);
  }
  return [graph, ...[`${graph}_data`, `${graph}.data`, ...SETTINGS_FILES].filter((name) => names.includes(name))];
}

/** `maxTokens` replaces the model's usual limit, but never passes what its positions allow. */
export function readLayout(folder: string, maxTokens?: number): Layout {
  const files = chooseFiles(listFiles(folder), folder);
  const read = <Shape>(name: string, schema: z.ZodType<Shape>): Shape | undefined =>
    files.includes(name) ? readJson(join(folder, name), schema) : undefined;
  const config = readJson(join(folder, CONFIG), Config);
  const positions = config.max_position_embeddings ?? Number.POSITIVE_INFINITY;
  const usual =
    read(SENTENCE_CONFIG, Lengths)?.max_seq_length ??
    Math.min(read(TOKENIZER_CONFIG, Lengths)?.model_max_length ?? USUAL_MAX_TOKENS, USUAL_MAX_TOKENS);
  const hasMoreLayers = read(MODULES, Modules)?.some(({ type }) => !/(Transformer|Pooling|Normalize)$/.test(type));
  return {
    folder,
    files,
    architecture: config.model_type,
    padToken: config.pad_token_id ?? 0,
    maxTokens: Math.min(maxTokens ?? usual, positions - (OFFSET_POSITIONS.test(config.model_type) ? 2 : 0)),
    pooling: hasMoreLayers ? undefined : poolingOf(read(POOLING_CONFIG, z.record(z.string(), z.unknown()))),
    labelNames: config.id2label ?? {},
    problemType: config.problem_type ?? undefined,
  };
}

function poolingOf(config: Record<string, unknown> = {}): Layout['pooling'] {
  const flags = Object.keys(config).filter((key) => key.startsWith('pooling_mode_') && config[key]);
  const mode = String(config.pooling_mode ?? flags.join().replace('pooling_mode_', ''));
  if (['cls', 'cls_token'].includes(mode)) return 'cls';
  return ['', 'mean', 'mean_tokens'].includes(mode) ? 'mean' : undefined;
}

function readJson<Shape>(file: string, schema: z.ZodType<Shape>): Shape {
  const text = new TextDecoder().decode(readFileSync(file));
  try {
    return schema.parse(JSON.parse(text));
  } catch (cause) {
    const problem =
      cause instanceof z.ZodError ? `has a wrong ${cause.issues[0].path.join('.') || 'shape'}` : 'is not JSON';
    throw new WordwellError('malformed_file', `${file} ${problem}. Export the model again.`, { cause });
  }
}
