import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { size } from '../../src/cli/options.js';
import { startServer, wordwell } from '../support/cli.js';
import { fixture, scratchFile, scratchFolder } from '../support/files.js';

const TINY = fixture('models/tiny.bin');

it('imports a file and answers from the store', async () => {
  const store = join(scratchFolder(), 'pets.wordwell');
  const file = scratchFile('pets.txt', 'cat 3 4\ndog 4 3\n\u001b[2J 0.5 0\n');
  expect((await wordwell(['import', file, '-o', store, '--json'])).json()).toMatchObject({ name: 'pets', words: 3 });
  const [vector, similarity, verify, again, unknown] = await Promise.all([
    wordwell(['vector', store, 'CAT', '\u001b[2J']),
    wordwell(['similarity', store, 'cat', 'dog', '--json']),
    wordwell(['verify', store]),
    wordwell(['import', file, '-o', store]),
    wordwell(['vector', store, 'eel']),
  ]);
  expect(vector.stdout).toBe('CAT 3.0 4.0\n\\x1b[2J 0.5 0.0\n');
  expect(similarity.json().similarity).toBe(24 / 25);
  expect(verify.stdout).toMatch(/is sound/);
  expect(again).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(/^error: .*--force.*\n$/) });
  expect(unknown).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('"eel" is not in pets') });
});

it('reads sizes as decimal', () => {
  expect(['90MB', '1.5 gb', '16MiB', '512'].map(size)).toEqual([90e6, 1.5e9, 2 ** 24, 512]);
  expect(() => size('big')).toThrow(/such as 90MB/);
});

it.each(['1', '2'])('serves with %s workers, set by variables, and logs neither words nor the key', async (workers) => {
  const variables = { WORDWELL_WORKERS: workers, WORDWELL_API_KEY: 'sesame', WORDWELL_LOG_LEVEL: 'debug' };
  const env = { ...process.env, ...variables, WORDWELL_MODELS: TINY, WORDWELL_PORT: 'tcp://service:80' };
  const server = await startServer([], { env });
  onTestFinished(() => server.stop('SIGKILL'));
  const headers = { authorization: 'Bearer sesame' };
  const longest = encodeURIComponent('ş'.repeat(4096));
  for (const word of ['hushhush', longest]) {
    expect((await fetch(`${server.url}/v1/vector?word=${word}`, { headers })).status).toBe(200);
  }
  expect((await fetch(`${server.url}/v1/vector?word=hushhush`)).status).toBe(401);
  expect(await (await fetch(`${server.url}/metrics`, { headers })).text()).toMatch(`"} ${workers}\n`);
  expect(await server.stop()).toBe(0);
  expect(server.log()).toContain('/v1/vector');
  expect(server.log()).not.toMatch(/hushhush|sesame/);
});

it.each([
  [['missing.bin'], /missing.bin does not exist/],
  [[TINY, '--api-key', ''], /API key is empty/],
  [[TINY, '--default-model', 'other'], /no "other" among tiny/],
])('does not serve %j', async (args, message) => {
  expect(await wordwell(['serve', '--port', '0', ...args])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(message),
  });
});

it('reads a key file that PowerShell wrote, and says that a key is required', async () => {
  const keys = scratchFile('keys.txt', Buffer.from('\ufeffone\r\ntwo\r\n', 'utf16le'));
  const server = await startServer([TINY, '--api-key-file', keys]);
  onTestFinished(() => server.stop('SIGKILL'));
  expect(server.banner).toContain('An API key is required.');
  expect((await fetch(`${server.url}/v1/models`, { headers: { authorization: 'Bearer one' } })).status).toBe(200);
});

it.each(['WORDWELL_APIKEY', 'WORDWELL_API_KEYS', 'wordwell_api_key'])('does not serve with %s', async (name) => {
  const env = { ...process.env, WORDWELL_SERVICE_HOST: 'x', [name]: 'sesame' };
  const { stderr } = await wordwell(['serve', 'missing.bin'], { env });
  expect(stderr).toBe(`error: ${name} is not a setting. Rename it WORDWELL_API_KEY, or unset it.\n`);
});
