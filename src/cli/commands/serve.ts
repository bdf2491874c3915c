import { delimiter } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { flagOf, WordwellError } from '../../errors.js';
import type { ServeSettings } from '../../http/serve.js';
import { DEFAULT_SETTINGS, LIMITS } from '../../http/settings.js';
import { usableCpus } from '../../kernels/cpus.js';
import { untilSignal } from '../job.js';
import { cacheDirOption, decimal, integer, maxTokensOption, size } from '../options.js';
import { printable } from '../print.js';
import { refuseMisspelt } from '../variables.js';

const DAY_SECONDS = 86_400;

type Flags = Omit<ServeSettings, 'paths' | 'threads' | 'apiKeys' | 'aliases' | 'corsOrigins'> & {
  readonly threads?: number;
  readonly apiKey?: string;
  readonly apiKeyFile?: string;
  readonly alias?: [string, string][];
  readonly corsOrigin?: string[];
};

function option<T>(flags: string, help: string, fallback?: T, parse?: (text: string, earlier: T) => T): Option {
  const made = new Option(flags, help).default(fallback);
  made.env(`WORDWELL_${made.name().replaceAll('-', '_').toUpperCase()}`);
  return parse ? made.argParser(parse) : made;
}

/** A flag that may be repeated, or hold several values with commas between them as a variable must. */
function list<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, ...text.split(',').map((item) => parse(item.trim()))];
}

function alias(text: string): [string, string] {
  const [, name, model] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!model) throw new InvalidArgumentError('Give it as ALIAS=MODEL.');
  return [name, model];
}

const optionGroups = (): Record<string, Option[]> => ({
  'Server:': [
    option('--port <port>', 'the port to listen on', 8080, integer(0, 65_535)),
    option('--host <address>', 'the address to listen on; 0.0.0.0 lets other machines in', DEFAULT_SETTINGS.host),
    option('--workers <count>', "processes, which share one copy of each model's memory", 1, integer(1, 256)),
    option(
      '--threads <count>',
      'search threads in each worker (default: CPU limit / workers)',
      undefined,
      integer(1, 256),
    ),
    option('--log-level <level>', 'debug also logs each request', 'info').choices([
      'debug',
      'info',
      'warn',
      'error',
      'silent',
    ]),
  ],
  'Models:': [
    option('--default-model <name>', 'the model for requests that name none'),
    option('--alias <alias=model>', 'another name for a model; repeatable', undefined, list(alias)),
    cacheDirOption(),
    maxTokensOption(),
    option('--data-dir <dir>', 'where collections are kept', DEFAULT_SETTINGS.dataDir),
    option('--stateless', 'refuse collections, as one of several replicas must', false),
    option('--reload-interval <seconds>', 'how often to look for changed models; 0 never', 1, decimal(0, DAY_SECONDS)),
    option('--warm', 'read each model into the page cache, checking every byte, before serving it', false),
  ],
  'Access:': [
    option('--api-key <key>', 'require this bearer token on all but the probes and static pages'),
    option('--api-key-file <file>', 'the same from a file, with one key a line'),
    option('--cors-origin <origin>', 'let pages from this origin call the API; repeatable', undefined, list(String)),
  ],
  'Limits:': [
    option(
      '--timeout <seconds>',
      'to send, answer or read one request',
      DEFAULT_SETTINGS.timeout,
      decimal(0.001, DAY_SECONDS),
    ),
    option('--drain-timeout <seconds>', 'for requests in flight at shutdown', 20, decimal(0, DAY_SECONDS)),
    ...Object.entries(LIMITS).map(([name, [fallback, help]]) =>
      name.endsWith('Bytes')
        ? option(`${flagOf(name)} <size>`, help, fallback, size)
        : option(`${flagOf(name)} <count>`, help, fallback, integer()),
    ),
  ],
});

export function addServeCommand(program: Command): void {
  const command = program
    .command('serve')
    .description('answer over HTTP, following changes to the models')
    .argument('[models...]', 'models or folders of them (default: ./models, else the starter; env: WORDWELL_MODELS)')
    .action(async (paths: string[], flags: Flags) => {
      refuseMisspelt(['WORDWELL_MODELS', ...command.options.flatMap(({ envVar }) => envVar ?? [])]);
      const { serve } = await import('../../http/serve.js');
      const settings = await settingsOf(paths, flags);
      const access = settings.apiKeys.length > 0 ? 'An API key is required.' : 'No API key is required.';
      await untilSignal((signal) =>
        serve(settings, signal, (url, models, origin) => {
          const serving = `Serving ${models.join(', ') || 'nothing yet'} (from ${origin}) at ${url}`;
          console.log(`${printable(serving)}\n${access}`);
        }),
      );
    });
  for (const [heading, options] of Object.entries(optionGroups())) {
    for (const made of options) {
      command.addOption(made.helpGroup(heading));
      if (made.envVar && meansUnset(made, process.env[made.envVar])) delete process.env[made.envVar];
    }
  }
}

/** Commander takes any value as turning a switch on, and Kubernetes sets WORDWELL_PORT to a service's `tcp://` URL. */
function meansUnset(made: Option, value = ''): boolean {
  if (made.isBoolean()) return /^(|0|false|no|off)$/i.test(value);
  // An empty key is kept, to be refused: it is more likely a secret that failed to arrive than a wish for none.
  return value.startsWith('tcp://') || (value === '' && !made.name().startsWith('api-key'));
}

async function settingsOf(paths: string[], flags: Flags): Promise<ServeSettings> {
  const { defaultCacheDir } = await import('../../catalog/cache.js');
  return {
    ...flags,
    paths: paths.length > 0 ? paths : (process.env.WORDWELL_MODELS?.split(delimiter).filter(Boolean) ?? []),
    threads: flags.threads ?? Math.max(1, Math.floor(usableCpus() / flags.workers)),
    cacheDir: flags.cacheDir || defaultCacheDir(),
    aliases: flags.alias,
    corsOrigins: flags.corsOrigin ?? [],
    apiKeys: await apiKeysOf(flags),
  };
}

async function readKeyFile(path: string): Promise<string> {
  const { readText } = await import('../../formats/datasets/decode.js');
  let text = '';
  for await (const piece of readText(path)) text += piece;
  if (!text.includes('\0')) return text;
  throw new WordwellError('invalid_data', `${path} is binary data or unmarked UTF-16. Save it as UTF-8.`);
}

async function apiKeysOf({ apiKey, apiKeyFile }: Flags): Promise<string[]> {
  const given = [apiKey, apiKeyFile && (await readKeyFile(apiKeyFile))].filter((text) => text !== undefined);
  if (given.some((text) => text.trim() === '')) {
    throw new WordwellError('invalid_request', 'The API key is empty. Give one, or unset the setting to need none.');
  }
  return given.flatMap((text) => text.split('\n').map((key) => key.trim())).filter(Boolean);
}
