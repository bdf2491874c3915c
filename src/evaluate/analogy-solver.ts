import { allocate, instantiate, roundUp } from '../kernels/wasm.js';
import { dot } from '../model/cosine.js';

const BLOCK = 32;

interface AnalogyKernels {
  pack(rows: number, count: number, dimensions: number, width: number, panels: number): void;
  multiply(terms: number, count: number, candidates: number, dimensions: number, cosines: number): void;
  offer(...addressesAndSizes: number[]): void;
}

/** The vectors of a, b and c in "a is to b as c is to what?". A word that recurs should be the same array. */
export type Triple = readonly Float32Array[];

export interface Candidates {
  /** Their ranks run from `start` up to `end`. */
  readonly start: number;
  readonly end: number;
  readonly dimensions: number;
  read(rank: number, into: Float32Array): void;
}

/** Each question has `places` entries in both arrays, best first. */
export interface Answers {
  readonly places: number;
  readonly ranks: Uint32Array;
  readonly scores: Float32Array;
}

/**
 * Finds, for each question, the `k` candidates nearest to b − a + c, each of the three at length 1.
 *
 * A test set asks many questions about few words (Google's has 19,544 about 905), and a candidate's score is
 * cos(b) − cos(a) + cos(c). So only those words are multiplied with the vocabulary, which is read once; a search for
 * each question, however well indexed, does far more.
 */
export function solveAnalogies(questions: readonly Triple[], candidates: Candidates, k: number): Answers {
  const { start, end, dimensions } = candidates;
  const triples = new Set(questions.flat()).size <= questions.length ? questions : combined(questions, dimensions);
  const terms = new Map(Array.from(new Set(triples.flat()), (vector, index) => [vector, index]));
  const termRows = roundUp(terms.size, 4);
  const places = Math.min(k, end - start);
  const { memory, views } = allocate({
    rows: [Float32Array, Math.max(termRows, BLOCK) * dimensions],
    terms: [Float32Array, termRows * dimensions],
    block: [Float32Array, BLOCK * dimensions],
    cosines: [Float32Array, termRows * BLOCK],
    questions: [Uint32Array, 3 * triples.length],
    floors: [Float32Array, triples.length],
    scores: [Float32Array, triples.length * places],
    ranks: [Uint32Array, triples.length * places],
  });
  const kernels = instantiate<AnalogyKernels>('analogies', memory);
  const at = Object.fromEntries(Object.entries(views).map(([name, view]) => [name, view.byteOffset]));
  const blockRows = Array.from({ length: BLOCK }, (_, row) =>
    views.rows.subarray(row * dimensions).subarray(0, dimensions),
  );

  for (const [vector, index] of terms) views.rows.set(vector, index * dimensions);
  kernels.pack(at.rows, terms.size, dimensions, 4, at.terms);
  views.questions.set(triples.flat().map((vector) => terms.get(vector) as number));
  views.floors.fill(Number.NEGATIVE_INFINITY);
  views.scores.fill(Number.NEGATIVE_INFINITY);

  for (let first = start; first < end; first += BLOCK) {
    const size = Math.min(BLOCK, end - first);
    for (let row = 0; row < size; row++) candidates.read(first + row, blockRows[row]);
    kernels.pack(at.rows, size, dimensions, 8, at.block);
    kernels.multiply(at.terms, termRows, at.block, dimensions, at.cosines);
    kernels.offer(at.questions, triples.length, at.cosines, first, size, places, at.floors, at.scores, at.ranks);
  }
  return { places, ranks: views.ranks.slice(), scores: views.scores.slice() };
}

/** Joins the answers from ascending ranges of candidates into each question's `k` best ranks. */
export function bestRanks(parts: readonly Answers[], k: number): number[][] {
  return Array.from({ length: parts[0].ranks.length / parts[0].places }, (_, question) => {
    const found = parts.flatMap(({ places, ranks, scores }) =>
      Array.from({ length: places }, (_, place) => question * places + place).map((at) => [ranks[at], scores[at]]),
    );
    return found
      .sort((a, b) => b[1] - a[1])
      .slice(0, k)
      .map(([rank]) => rank);
  });
}

/** Where words hardly recur, it is less work to add the three first and multiply their sum. */
function combined(questions: readonly Triple[], dimensions: number): Triple[] {
  const zero = new Float32Array(dimensions);
  return questions.map((triple) => {
    const [a, b, c] = triple;
    const [lengthA, lengthB, lengthC] = triple.map((vector) => Math.sqrt(dot(vector, vector)) || 1);
    return [zero, zero.map((_, at) => b[at] / lengthB - a[at] / lengthA + c[at] / lengthC), zero];
  });
}
