import { describe, expect, it } from 'vitest';
import { wordwell } from '../support/cli.js';
import { scratchFile } from '../support/files.js';
import { rowsOf, storeOf } from '../support/rows.js';

const store = await storeOf(rowsOf(Object.entries({ doğu: [2, 0], kuzey: [0, 1], poyraz: [3, 4], batı: [-1, 0] })));

describe.concurrent('wordwell neighbors', () => {
  it('prints a table for a word, and JSON for an analogy', async () => {
    expect((await wordwell(['neighbors', store, 'doğu', '-k', '2'])).stdout).toBe(
      'poyraz  0.600000\nkuzey   0.000000\n',
    );
    const analogy = await wordwell([
      'neighbors',
      store,
      '--positive',
      'kuzey',
      '--negative',
      'doğu',
      '-k',
      '1',
      '--json',
    ]);
    expect(analogy.json().neighbors).toEqual([{ word: 'batı', similarity: expect.closeTo(Math.SQRT1_2) }]);
  });

  it('reads words as people save them, and says which have no vector', async () => {
    const file = scratchFile('words.txt', '\ufeffdoğu\r\n\r\ngüney\r\n kuzey \r\n');
    const { stdout, stderr } = await wordwell(['neighbors', store, '--file', file, '-k', '1']);
    expect(stdout).toBe('doğu\tpoyraz\t0.600000\nkuzey\tpoyraz\t0.800000\n');
    expect(stderr).toContain('no vector for 1 of 3 words, starting with "güney"');
  });

  it('restricts words from standard input to a list', async () => {
    const args = ['neighbors', store, '--file', '-', '--among', scratchFile('among.txt', 'batı\n'), '--json'];
    const { stdout } = await wordwell(args, { input: 'doğu\ngüney\n' });
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toEqual([
      { word: 'doğu', neighbors: [{ word: 'batı', similarity: -1 }] },
      { word: 'güney', neighbors: null },
    ]);
  });

  it('fails without a question', async () => {
    expect(await wordwell(['neighbors', store])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('--file'),
    });
  });
});
