import { readSync } from 'node:fs';
import { workerData } from 'piscina';
import { instantiate } from '../kernels/wasm.js';
import { type Globals, setGlobals } from './shared-kernel.js';

export interface ThreadData {
  readonly kernel: string;
  readonly memory: WebAssembly.Memory;
  /** The file of examples. */
  readonly fd: number;
}

export interface BlockTask {
  readonly globals: Globals;
  readonly position: number;
  readonly bytes: number;
  readonly rate: number;
  readonly seed: number;
}

const { kernel, memory, fd } = workerData as ThreadData;
const functions = instantiate<{ train(bytes: number, rate: number, seed: number): number }>(kernel, memory);

/** Trains on one block of the file and returns its mean loss. */
export default function trainBlock({ globals, position, bytes, rate, seed }: BlockTask): number {
  setGlobals(functions, globals);
  readSync(fd, new Uint8Array(memory.buffer, globals.block, bytes), { position });
  return functions.train(bytes, rate, seed);
}
