import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { quote, WordwellError } from '../errors.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });
// Without this, a body of a million wrong items would make a million messages.
const FIRST_FAULT_ONLY = { abortEarly: true } as z.core.ParseContext<z.core.$ZodIssue>;

/** A field that the strict object at `path` does not take. */
function unknownField(schema: unknown, data: unknown, path: readonly PropertyKey[]): string | undefined {
  if (schema instanceof z.ZodOptional) return unknownField(schema.unwrap(), data, path);
  if (typeof data !== 'object' || data === null) return undefined;
  const [step, ...rest] = path;
  if (schema instanceof z.ZodArray) return unknownField(schema.element, Reflect.get(data, step), rest);
  if (!(schema instanceof z.ZodObject) || Array.isArray(data)) return undefined;
  if (step !== undefined) return unknownField(schema.shape[String(step)], Reflect.get(data, step), rest);
  const isStrict = schema.def.catchall instanceof z.ZodNever;
  return isStrict ? Object.keys(data).find((key) => !Object.hasOwn(schema.shape, key)) : undefined;
}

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
      const [{ path, message, code }] = result.error.issues;
      const field = path.length > 0 ? path.map(String).join('.') : httpPart;
      // A field is often missing because it was sent under another name.
      const stray = code === 'unrecognized_keys' ? undefined : unknownField(schema, data, path.slice(0, -1));
      const cause = stray === undefined ? '' : `. There is no field ${quote(stray)}`;
      return { error: new WordwellError('invalid_request', `${field}: ${message}${cause}`.slice(0, 500)) };
    };
  });
  // Replies are checked against their schemas in the tests; doing it here would double the cost of one.
  app.setSerializerCompiler(() => (data: unknown) => JSON.stringify(data));
}
