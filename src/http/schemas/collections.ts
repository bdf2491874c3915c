import { z } from 'zod';
import { type Filter as FilterType, type Metadata as MetadataType, SEARCH_MODES } from '../../search/types.js';
import { ModelName } from './common.js';

/** Passed through untouched: `z.record` would drop a key named `__proto__`. The collection checks what is inside. */
const jsonObject = <Type>(): z.ZodCustom<Type, Type> =>
  z.custom<Type>((value) => typeof value === 'object' && value !== null && !Array.isArray(value), 'expected an object');
const ANY_OBJECT = { type: 'object', additionalProperties: true };

const Metadata = jsonObject<MetadataType>().meta({ ...ANY_OBJECT, examples: [{ year: 2024, tags: ['drinks'] }] });

const Filter = jsonObject<FilterType>().meta({
  ...ANY_OBJECT,
  description:
    'Conditions by metadata key, all of which must hold: a value, or an object of `$eq`, `$ne`, `$in`, `$nin`, ' +
    '`$gt`, `$gte`, `$lt`, `$lte` and `$exists`. `$and` and `$or` take a list of filters.',
});

const Id = z.string().meta({ examples: ['tea'] });
const Count = z.int().min(0);

export const CollectionParams = z.object({ name: z.string().meta({ examples: ['notes'] }) });

export const CollectionBody = z
  .strictObject({
    model: ModelName.optional(),
    keepModel: z
      .boolean()
      .optional()
      .describe('Answer 409 if the collection has another model or language, instead of switching'),
    language: z.string().optional().describe("Decides how keywords are stemmed. By default, the model's language"),
  })
  .meta({ examples: [{}] })
  .nullish();

export const CollectionReply = z
  .object({
    name: z.string(),
    model: z.string(),
    fingerprint: z.string().describe('The version of the model that the vectors come from'),
    dimensions: z.int(),
    language: z.string().nullable(),
    documents: Count,
    pending: Count.describe('Documents still to be embedded again after a change of model'),
  })
  .meta({ id: 'Collection' });

export const CollectionsReply = z.object({ collections: z.array(CollectionReply) });

export const CollectionDeletedReply = z.object({ name: z.string(), deleted: z.literal(true) });

export const DocumentsBody = z
  .strictObject({ documents: z.array(z.strictObject({ id: Id, text: z.string(), metadata: Metadata.nullish() })) })
  .meta({ examples: [{ documents: [{ id: 'tea', text: 'Green tea is steamed.', metadata: { year: 2024 } }] }] });

export const UpsertReply = z.object({ added: Count, replaced: Count });

export const DocumentQuery = z.strictObject({ id: Id });

export const DocumentReply = z.object({ id: Id, text: z.string(), metadata: Metadata });

export const DeleteDocumentsQuery = z.strictObject({
  id: z.union([Id, z.array(Id)]).describe('Repeat it to delete several'),
});

export const DocumentsDeletedReply = z.object({ deleted: Count.describe('How many of the ids were there') });

export const SearchBody = z
  .strictObject({
    query: z.string(),
    k: z.int().min(1).default(10),
    filter: Filter.nullish(),
    mode: z.enum(SEARCH_MODES).default('hybrid').describe('`hybrid` combines BM25 (`keyword`) with cosine (`vector`)'),
  })
  .meta({ examples: [{ query: 'hot drinks', k: 3, filter: { year: { $gte: 2020 } } }] });

export const SearchReply = z.object({
  results: z.array(
    DocumentReply.extend({ score: z.number().describe('Cosine, BM25, or for `hybrid` a blend; higher is better') }),
  ),
});
