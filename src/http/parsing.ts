import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { WordwellError } from '../errors.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });
// Without this, a body of a million wrong items would make a million messages.
const FIRST_FAULT_ONLY = { abortEarly: true } as z.core.ParseContext<z.core.$ZodIssue>;

/** Reads bodies as JSON and checks requests against their routes' zod schemas. */
export function addParsing(app: FastifyInstance): void {
  // Whatever the Content-Type: `curl -d` sends a wrong one and Weaviate none.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => {
    let json: unknown;
    try {
      json = body.length > 0 ? JSON.parse(utf8.decode(body as Buffer)) : undefined;
    } catch (error) {
      return done(new WordwellError('invalid_request', `body: not JSON in UTF-8. ${(error as Error).message}`));
    }
    done(null, json);
  });

  app.setValidatorCompiler<z.ZodType>(({ schema, httpPart }) => {
    let compiled: z.ZodType | undefined;
    return (data: unknown) => {
      compiled ??= z.compile(schema);
      const result = compiled.safeParse(data, FIRST_FAULT_ONLY);
      if (result.success) return { value: result.data };
      const [{ path, message }] = result.error.issues;
      const field = path.length > 0 ? path.map(String).join('.') : httpPart;
      return { error: new WordwellError('invalid_request', `${field}: ${message}`.slice(0, 500)) };
    };
  });
  // Replies are checked against their schemas in the tests; doing it here would double the cost of one.
  app.setSerializerCompiler(() => (data: unknown) => JSON.stringify(data));
}
