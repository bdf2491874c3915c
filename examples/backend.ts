// Turns a sentence into the matrix that a sequence model takes: one row a token.
// usage: npx tsx examples/backend.ts "some words"
import { WordwellClient } from 'wordwell/client';

const connection = { url: process.env.WORDWELL_URL, apiKey: process.env.WORDWELL_API_KEY };

// Save this beside your weights when you train. A server with any other vectors then refuses, with `model_changed`.
const [served] = (await new WordwellClient(connection).models()).data;
const model = `${served.id}@${served.fingerprint}`;

const client = new WordwellClient({ ...connection, model });

async function tokenMatrix(tokens: string[]): Promise<Float32Array[]> {
  const { results, dimensions } = await client.vectors({ words: tokens });
  return results.map(({ vector }) => vector ?? new Float32Array(dimensions));
}

const matrix = await tokenMatrix(process.argv[2].split(' '));
console.log(JSON.stringify({ model, matrix: matrix.map((row) => [...row]) }));
