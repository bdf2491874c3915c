// biome-ignore-all lint/style/useConst: train/shared-kernel.ts sets the exported variables.
// Least squares by Kaczmarz's method: each word in turn pulls the mean of its n-gram rows towards its vector.
import { madd, sum } from './training/lanes';
import { composeWord, moveWord, rowBytes } from './training/words';

export { composeWord, rowBytes, termStarts, terms } from './training/words';

/** Examples: a word's id, padded to 16 bytes, and then its vector. */
export let block: usize = 0;
export let step: usize = 0;

/** Trains on the block and returns the squared error as a share of the vectors' squared length. */
export function train(bytes: usize, rate: f32, _seed: u32): f64 {
  let errors = f32x4.splat(0);
  let squares = errors;
  for (let example = block; example < block + bytes; example += 16 + rowBytes) {
    const word = load<u32>(example);
    composeWord(word, step);
    for (let at: usize = 0; at < rowBytes; at += 16) {
      const wanted = v128.load(example + at, 16);
      const error = f32x4.sub(wanted, v128.load(step + at));
      errors = madd(error, error, errors);
      squares = madd(wanted, wanted, squares);
      v128.store(step + at, f32x4.mul(error, f32x4.splat(rate)));
    }
    moveWord(word, step);
  }
  return sum(squares) > 0 ? sum(errors) / sum(squares) : 0;
}
