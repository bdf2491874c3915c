// constant-reply.ts PORT REPLY: Fastify with no hooks, answering every lookup with the same text.
import Fastify from 'fastify';

const [port, text] = process.argv.slice(2);
const app = Fastify();
app.get('/v1/vector', (_request, reply) => void reply.type('application/json; charset=utf-8').send(text));
await app.listen({ host: '127.0.0.1', port: Number(port) });
