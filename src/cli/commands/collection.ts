import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { formatCount, listNames, quote, WordwellError } from '../../errors.js';
import { DEFAULT_SETTINGS } from '../../http/settings.js';
import type { Collection } from '../../search/collection.js';
import type { CollectionModel, Collections } from '../../search/collections.js';
import { type Filter, SEARCH_MODES, type SearchMode, type SearchResult } from '../../search/types.js';
import { runJob } from '../job.js';
import { cacheDirOption, integer, jsonOption } from '../options.js';
import { printable, printJson, printTable } from '../print.js';
import { type ModelFlags, withServed } from '../with-model.js';

const EXCERPT_CHARACTERS = 100;

interface Flags extends ModelFlags {
  readonly dataDir: string;
  readonly model?: string;
  readonly language?: string;
  readonly column?: string;
  readonly idColumn?: string;
  readonly k?: number;
  readonly mode?: SearchMode;
  readonly filter?: Filter;
}

const modelOption = (): Option =>
  new Option('-m, --model <model>', 'a store, a model file, or "starter" (default: the one it was made with)');
const languageOption = (): Option =>
  new Option('--language <code>', "such as tr; it decides how keywords are stemmed (default: the model's)");

function filterJson(text: string): Filter {
  try {
    const filter = JSON.parse(text);
    if (filter instanceof Object) return filter;
  } catch {
    // Refused below.
  }
  throw new InvalidArgumentError('Give a JSON object, such as \'{"year": {"$gte": 2020}}\'.');
}

async function withCollections(flags: Flags, use: (collections: Collections) => Promise<void>): Promise<void> {
  const { Collections } = await import('../../search/collections.js');
  const collections = new Collections(flags.dataDir || DEFAULT_SETTINGS.dataDir);
  await use(collections).finally(() => collections.close());
}

/** The folder is often not the one that was meant, since the default is relative. */
function existing(collections: Collections, name: string): Collection {
  if (collections.folder.findState(name)) return collections.get(name);
  const names = listNames(collections.list().map((info) => info.name));
  const problem = `There is no collection ${quote(name)} in ${collections.folder.path}`;
  throw new WordwellError('unknown_collection', `${problem}. It has: ${names}. --data-dir names another folder.`);
}

/** Opens the model that the flags name, or else the collection's own. */
async function withItsModel<Result>(
  collections: Collections,
  name: string,
  flags: Flags,
  use: (model: CollectionModel) => Promise<Result>,
): Promise<Result> {
  const { requireAbility } = await import('../../catalog/open-model.js');
  const known = collections.folder.findState(name)?.model;
  const path = flags.model ?? known?.path ?? (known?.name === 'starter' ? 'starter' : undefined);
  if (path === undefined) {
    const why = known ? `uses the model ${quote(known.name)}. Say where that is` : 'is new. Name its model';
    throw new WordwellError('model_required', `The collection ${quote(name)} ${why} with --model.`);
  }
  return withServed(path, flags, (served) => {
    const embedder = requireAbility(served, 'embedder');
    return use({ name: served.name, embedder, path: path === 'starter' ? path : resolve(path) });
  });
}

async function add(collections: Collections, name: string, file: string, flags: Flags): Promise<void> {
  const { addFile } = await import('../../search/add-file.js');
  const columns = { text: flags.column, id: flags.idColumn };
  const { added, replaced } = await withItsModel(collections, name, flags, (model) =>
    runJob((job) =>
      addFile(file, () => collections.open(name, model, { ...job, language: flags.language, keepModel: true }), {
        ...job,
        columns,
      }),
    ),
  );
  const { documents } = collections.get(name).info();
  const counts = `Added ${formatCount(added)} and replaced ${formatCount(replaced)}`;
  if (flags.json) printJson({ added, replaced, documents });
  else console.log(printable(`${counts}; ${name} now has ${formatCount(documents)} documents.`));
}

async function search(collections: Collections, name: string, query: string, flags: Flags): Promise<void> {
  const bare = existing(collections, name);
  const options = { ...flags, strictKeys: true };
  const withVectors = async (model: CollectionModel): Promise<SearchResult[]> =>
    (await runJob((job) => collections.open(name, model, { ...job, keepModel: true }))).search(query, options);
  const results = await (flags.mode === 'keyword'
    ? bare.search(query, options)
    : withItsModel(collections, name, flags, withVectors));
  if (flags.json) printJson({ results });
  else if (results.length === 0) console.error('No document matches.');
  else printTable(results.map(({ id, score, text }) => [score.toFixed(4), id, excerpt(text)]));
}

function excerpt(text: string): string {
  const start = text.slice(0, EXCERPT_CHARACTERS).replace(/\p{Cs}$/u, '');
  return start.replace(/\s+/g, ' ') + (start.length < text.length ? '…' : '');
}

async function reembed(collections: Collections, name: string, flags: Flags): Promise<void> {
  const collection = existing(collections, name);
  await withItsModel(collections, name, flags, (model) =>
    runJob((job) => collections.open(name, model, { ...job, language: flags.language })),
  );
  const info = collection.info();
  if (flags.json) printJson(info);
  else console.log(printable(`${name} now uses ${info.model}@${info.fingerprint}.`));
}

async function remove(collections: Collections, name: string, ids: string[], { json }: Flags): Promise<void> {
  const collection = existing(collections, name);
  const missing = ids.filter((id) => !collection.get(id));
  const deleted = await collection.delete(ids);
  const { documents } = collection.info();
  if (missing.length > 0) console.error(`There was no document ${listNames(missing)}.`);
  if (json) printJson({ deleted, documents });
  else console.log(printable(`Deleted ${formatCount(deleted)}; ${name} now has ${formatCount(documents)} documents.`));
}

async function drop(collections: Collections, name: string, { json }: Flags): Promise<void> {
  const { documents } = existing(collections, name).info();
  await collections.drop(name);
  if (json) printJson({ name, deleted: true });
  else console.log(printable(`Dropped ${name} and its ${formatCount(documents)} documents.`));
}

async function list(collections: Collections, { json }: Flags): Promise<void> {
  const all = collections.list();
  if (json) return printJson({ collections: all });
  const rows = all.map(({ name, model, language, documents, pending }) => [
    name,
    model,
    language ?? '',
    documents,
    pending,
  ]);
  printTable([['name', 'model', 'language', 'documents', 'pending'], ...rows]);
}

export function addCollectionCommand(program: Command): void {
  const collection = program.command('collection').description('add documents to a collection, and search them');
  const subcommand = (usage: string, description: string, options: Option[]): Command => {
    const dataDir = new Option('--data-dir <dir>', 'where collections are kept').env('WORDWELL_DATA_DIR');
    const command = collection.command(usage).description(description);
    for (const option of [...options, dataDir.default(DEFAULT_SETTINGS.dataDir), jsonOption()])
      command.addOption(option);
    return command;
  };

  subcommand(
    'add <name> <file>',
    'add or replace the documents of a text, CSV or JSON Lines file; - is standard input',
    [
      modelOption(),
      new Option('--column <name>', 'the column or key that holds the text (default: text)'),
      new Option('--id-column <name>', 'the one that holds the id (default: id, or else a hash of the row)'),
      languageOption(),
      cacheDirOption(),
    ],
  ).action((name: string, file: string, flags: Flags) => withCollections(flags, (all) => add(all, name, file, flags)));

  subcommand('search <name> <query...>', 'find the documents that best match a query', [
    new Option('-k <count>', 'how many documents').default(10).argParser(integer()),
    new Option('--mode <mode>', 'what to match by').choices(SEARCH_MODES).default('hybrid'),
    new Option('--filter <json>', 'conditions on the metadata').argParser(filterJson),
    modelOption(),
    cacheDirOption(),
  ]).action((name: string, words: string[], flags: Flags) =>
    withCollections(flags, (all) => search(all, name, words.join(' '), flags)),
  );

  subcommand('reembed <name>', 'switch a collection to another model or language', [
    modelOption(),
    languageOption(),
    cacheDirOption(),
  ]).action((name: string, flags: Flags) => withCollections(flags, (all) => reembed(all, name, flags)));

  subcommand('delete <name> <ids...>', 'delete documents by id', []).action(
    (name: string, ids: string[], flags: Flags) => withCollections(flags, (all) => remove(all, name, ids, flags)),
  );

  subcommand('drop <name>', 'delete a collection and all its documents', []).action((name: string, flags: Flags) =>
    withCollections(flags, (all) => drop(all, name, flags)),
  );

  subcommand('list', 'list the collections', []).action((flags: Flags) =>
    withCollections(flags, (all) => list(all, flags)),
  );
}
