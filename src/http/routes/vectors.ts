import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { quote, WordwellError } from '../../errors.js';
import { NPY_HEADER_BYTES, npyHeader } from '../../formats/npy.js';
import { Pacer } from '../../kernels/pacer.js';
import type { Match } from '../../model/match.js';
import type { Model } from '../../model/model.js';
import type { Routes } from '../context.js';
import { JsonWriter } from '../json-writer.js';
import { checkWords } from '../limits.js';
import { borrowBuffer } from '../reply-buffers.js';
import { PROBLEMS } from '../schemas/common.js';
import { VectorsBody, VectorsReply } from '../schemas/words.js';

const NPY_TYPE = 'application/x-npy';
/** Words of this many bytes in all take a few milliseconds at worst, and are looked up without a pause. */
const SLICE_BYTES = 4096;

type Body = z.infer<typeof VectorsBody>;

/** A reply in the making, given each word's outcome in turn. */
interface Output {
  add(at: number, match: Match | undefined, vector: Float32Array): void;
  finish(): never;
}

export const vectorsRoutes: Routes = async (app, { pick, settings, queue, metrics }) => {
  app.post('/v1/vectors', {
    schema: {
      operationId: 'getVectors',
      tags: ['Words'],
      summary: 'Get the vectors of many words',
      description: `With \`Accept: ${NPY_TYPE}\` the reply is a float32 NumPy matrix with a row for each word.`,
      body: VectorsBody,
      response: {
        200: {
          description: 'A result for each word, in order',
          content: {
            'application/json': { schema: VectorsReply },
            [NPY_TYPE]: { schema: z.string().meta({ format: 'binary' }) },
          },
        },
        ...PROBLEMS,
      },
    },
    async handler({ body, headers }, reply) {
      const { words } = body;
      const bytes = checkWords(settings, words, 'words');
      const model = pick(reply, 'words', body.model).words;
      queue.expectValues(reply, words.length * model.dimensions, 'words');
      const output = (headers.accept?.includes(NPY_TYPE) ? numpyOutput : jsonOutput)(reply, model, body);
      const counts = metrics.wordsOf(model.name);
      const vector = new Float32Array(model.dimensions);

      async function answer(pacer?: Pacer): Promise<never> {
        for (let at = 0; at < words.length; at++) {
          if (pacer?.due) await pacer.pause();
          const match = model.lookup(words[at], vector, body);
          counts[match?.source ?? 'none']++;
          output.add(at, match, vector);
        }
        return output.finish();
      }
      return bytes + words.length <= SLICE_BYTES ? answer() : queue.run(reply, (signal) => answer(new Pacer(signal)));
    },
  });
};

function jsonOutput(reply: FastifyReply, { name, dimensions }: Model, { words, encoding }: Body): Output {
  const json = new JsonWriter(reply, words.length * dimensions);
  json.raw(`{"model":${JSON.stringify(name)},"dimensions":${dimensions},"results":[`);
  return {
    add(at, match, vector): void {
      const start = `${at > 0 ? '},' : ''}{"word":${JSON.stringify(words[at])},"source":"${match?.source ?? 'none'}"`;
      const matched = match?.matched === undefined ? '' : `,"matched":${JSON.stringify(match.matched)}`;
      if (match) json.raw(`${start}${matched},"vector":`).vector(vector, encoding);
      else json.raw(`${start},"vector":null`);
    },
    finish: () => json.raw(words.length > 0 ? '}]}' : ']}').finish(),
  };
}

function numpyOutput(reply: FastifyReply, { name, dimensions }: Model, { words, missing }: Body): Output {
  const length = NPY_HEADER_BYTES + 4 * words.length * dimensions;
  const bytes = borrowBuffer(reply, length);
  const matrix = new Float32Array(bytes.buffer, bytes.byteOffset + NPY_HEADER_BYTES, words.length * dimensions);
  bytes.set(npyHeader(words.length, dimensions));
  return {
    add(at, match, vector): void {
      if (!match && missing !== 'zeros') {
        const remedy = 'Send "missing": "zeros" to get a row of zeros for such words.';
        throw new WordwellError(
          'missing_words',
          `words.${at}: ${name} has no vector for ${quote(words[at])}. ${remedy}`,
        );
      }
      matrix.set(match ? vector : vector.fill(0), at * dimensions);
    },
    finish(): never {
      reply.type(NPY_TYPE);
      return bytes.subarray(0, length) as never;
    },
  };
}
