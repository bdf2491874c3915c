// Search at any scale: stateless wordwell replicas make the vectors, and PostgreSQL with pgvector keeps them.
// usage: PGHOST=... npx tsx examples/pgvector.ts "illness and medicine"
import pg from 'pg';
import { WordwellClient } from 'wordwell/client';
import { DOCUMENTS } from './documents.js';

const options = { url: process.env.WORDWELL_URL, apiKey: process.env.WORDWELL_API_KEY };
const [{ id: name, fingerprint, dimensions }] = (await new WordwellClient(options).models()).data;
// Vectors of two models cannot be compared, so every call and every row names the exact version.
const model = `${name}@${fingerprint}`;
const client = new WordwellClient({ ...options, model });

/** As pgvector writes them. A text with nothing usable has no vector. */
async function embed(texts: string[]): Promise<(string | null)[]> {
  const { vectors } = await client.embed({ texts });
  return vectors.map((vector) => vector && `[${vector.join(',')}]`);
}

const database = new pg.Client();
await database.connect();
try {
  await database.query(`
    CREATE EXTENSION IF NOT EXISTS vector;
    CREATE TABLE IF NOT EXISTS documents (
      id text PRIMARY KEY, body text NOT NULL, model text NOT NULL, embedding vector(${Number(dimensions)}));
    CREATE INDEX IF NOT EXISTS documents_embedding ON documents USING hnsw (embedding vector_cosine_ops)`);

  const texts = DOCUMENTS.map(({ text }) => text);
  await database.query(
    `INSERT INTO documents (id, body, embedding, model) SELECT *, $4 FROM unnest($1::text[], $2::text[], $3::vector[])
     ON CONFLICT (id) DO UPDATE SET body = excluded.body, embedding = excluded.embedding, model = excluded.model`,
    [DOCUMENTS.map(({ id }) => id), texts, await embed(texts), model],
  );

  const [query] = await embed([process.argv[2]]);
  const { rows } = await database.query(
    `SELECT id, body, 1 - (embedding <=> $1) AS score FROM documents
     WHERE model = $2 AND embedding <=> $1 IS NOT NULL ORDER BY embedding <=> $1 LIMIT 3`,
    [query, model],
  );
  for (const { score, id, body } of rows) console.log(`${score.toFixed(2)}  ${id}  ${body}`);
} finally {
  await database.end();
}
