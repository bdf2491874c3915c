/** A corpus line is handed over in pieces once it passes this many characters. */
const PIECE_LENGTH = 1 << 20;

/**
 * The lines of a corpus in batches, blank ones included. A line of over a million characters (text8 is one line) comes
 * in pieces, cut between words.
 */
export function splitCorpus(text: AsyncIterable<string>): AsyncGenerator<string[]> {
  return splitLines(text, PIECE_LENGTH, (line) => {
    const space = line.lastIndexOf(' ') + 1;
    return space || line.length - (/[\ud800-\udbff]/.test(line[line.length - 1]) ? 1 : 0);
  });
}

/** Lines in batches. `cut` is asked where to end an unfinished line that is longer than `maxLength`. */
export async function* splitLines(
  text: AsyncIterable<string>,
  maxLength: number,
  cut: (line: string) => number,
): AsyncGenerator<string[]> {
  let unfinished = '';
  for await (const piece of text) {
    const lines = piece.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;
    if (lines.length > 0) yield lines;
    if (unfinished.length > maxLength) {
      const end = cut(unfinished);
      yield [unfinished.slice(0, end)];
      unfinished = unfinished.slice(end);
    }
  }
  if (unfinished !== '') yield [unfinished];
}
