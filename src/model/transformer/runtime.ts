// The parts of the two optional packages that are used, typed here so that wordwell builds without them.
import { createRequire } from 'node:module';
import { WordwellError } from '../../errors.js';

export interface Tensor {
  readonly dims: readonly number[];
  readonly type: string;
  readonly data: Float32Array;
}

export interface Session {
  readonly inputNames: readonly string[];
  readonly outputNames: readonly string[];
  run(inputs: Record<string, Tensor>, outputs: readonly string[]): Promise<Record<string, Tensor>>;
  release(): Promise<void>;
}

export interface Tokenizer {
  encode(text: string): Promise<{ getIds(): number[] }>;
  setTruncation(maxLength: number): void;
  disablePadding(): void;
}

interface Packages {
  'onnxruntime-node': {
    InferenceSession: { create(file: string, options: object): Promise<Session> };
    Tensor: new (type: 'int64', data: BigInt64Array, dims: readonly number[]) => Tensor;
  };
  tokenizers: { Tokenizer: { fromFile(file: string): Tokenizer } };
}

const PACKAGES: readonly (keyof Packages)[] = ['onnxruntime-node', 'tokenizers'];
/** Without the variable, the install script downloads CUDA libraries. */
const INSTALL = `ONNXRUNTIME_NODE_INSTALL=skip npm install ${PACKAGES.join(' ')}`;

const require = createRequire(import.meta.url);

export const load = <Name extends keyof Packages>(name: Name): Packages[Name] => require(name);

/** `reason` says why the runtime is needed. */
export function requireRuntime(reason: string): void {
  try {
    for (const name of PACKAGES) require.resolve(name);
  } catch {
    const remedy = `Install them beside wordwell (with -g if that is global): ${INSTALL}`;
    throw new WordwellError('missing_dependency', `${reason}, which needs two optional packages. ${remedy}`);
  }
}
