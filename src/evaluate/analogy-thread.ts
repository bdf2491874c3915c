import { Store, type StoreHandle } from '../store/store.js';
import { type Answers, solveAnalogies, type Triple } from './analogy-solver.js';

/** One thread's share of the work: the candidates from `start` up to `end`. */
export interface Part {
  readonly handle: StoreHandle;
  readonly questions: readonly Triple[];
  readonly start: number;
  readonly end: number;
  readonly k: number;
}

export async function searchPart({ handle, questions, start, end, k }: Part): Promise<Answers> {
  const store = Store.attach(handle);
  const read = (rank: number, into: Float32Array): unknown => store.vectorAt(rank, into);
  try {
    return solveAnalogies(questions, { start, end, dimensions: store.manifest.dimensions, read }, k);
  } finally {
    await store.close();
  }
}
