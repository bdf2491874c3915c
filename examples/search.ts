// Semantic search: stores a few documents in a collection, and finds those closest in meaning to a query.
// usage: npx tsx examples/search.ts "illness and medicine"
import { WordwellClient } from 'wordwell/client';
import { DOCUMENTS } from './documents.js';

const client = new WordwellClient({ url: process.env.WORDWELL_URL, apiKey: process.env.WORDWELL_API_KEY });
const notes = client.collection('example-notes');

// Both can be repeated: a document with a known id replaces the old one.
await notes.create();
await notes.upsert(DOCUMENTS);

const { results } = await notes.search({ query: process.argv[2], k: 3, filter: { year: { $gte: 2024 } } });
for (const { score, id, text } of results) console.log(`${score.toFixed(2)}  ${id}  ${text}`);
