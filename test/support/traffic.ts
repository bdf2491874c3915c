// Models whose every reply tells which version gave it, and clients that check each reply.
import { expect, onTestFinished } from 'vitest';

const CLIENTS = 4;
const LONGEST_MS = 800_000;

/** A .vec file in which word `wN` has the vector [version, N, 1], and the word nearest to `anchor` is `vVERSION`. */
export function versionedModel(version, words = 200) {
  const rows = Array.from({ length: words }, (_, word) => `w${word} ${version} ${word} 1\n`);
  return `${words + 2} 3\nanchor 0 0 -1\nv${version} 0 0 -2\n${rows.join('')}`;
}

export const post = (url, body, options = {}) => fetch(url, { method: 'POST', body: JSON.stringify(body), ...options });

async function answer(asked) {
  const reply = await asked;
  const body = await reply.json();
  expect(reply.status, body.detail).toBe(200);
  return { ...body, pin: reply.headers.get('wordwell-model') };
}

/** Each asks one kind of question, checks the answer, and returns the model's `name@fingerprint` and its version. */
export const QUESTIONS = {
  async vector(url, turn = 0) {
    const { pin, vector } = await answer(fetch(`${url}/v1/vector?word=w${turn % 200}`));
    expect(vector.slice(1)).toEqual([turn % 200, 1]);
    return [pin, vector[0]];
  },

  /** Long enough to span several turns of the event loop. */
  async batch(url) {
    const words = Array.from({ length: 2000 }, (_, at) => `w${at % 200}`);
    const { pin, results } = await answer(post(`${url}/v1/vectors`, { words }));
    const version = results[0].vector[0];
    expect(results.map(({ vector }) => vector).join()).toBe(words.map((_, at) => [version, at % 200, 1]).join());
    return [pin, version];
  },

  async neighbors(url) {
    const { pin, neighbors } = await answer(fetch(`${url}/v1/neighbors?word=anchor&k=1`));
    expect(neighbors[0].word).toMatch(/^v/);
    return [pin, Number(neighbors[0].word.slice(1))];
  },
};

/** Asks every kind of question, from several clients without pause, until `stop`. */
export function startTraffic(url) {
  const questions = Object.values(QUESTIONS);
  const traffic = { answers: 0, failures: [], versions: new Map(), stop };
  let end = Date.now() + LONGEST_MS;
  const clients = Array.from({ length: CLIENTS }, async (_, client) => {
    for (let turn = client; Date.now() < end && traffic.failures.length < 20; turn++) {
      try {
        const [pin, version] = await questions[turn % questions.length](url, turn);
        expect(version, `the version of ${pin}`).toBe(traffic.versions.get(pin) ?? version);
        traffic.versions.set(pin, version);
        traffic.answers++;
      } catch (error) {
        traffic.failures.push(`${error.message} ${error.cause ?? ''}`);
      }
    }
  });
  async function stop() {
    end = 0;
    await Promise.all(clients);
  }
  onTestFinished(stop);
  return traffic;
}
