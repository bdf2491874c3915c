import { once } from 'node:events';
import { isIPv6 } from 'node:net';
import { basename } from 'node:path';
import type { Logger } from 'pino';
import { hubFolder, isHubName } from '../catalog/hub.js';
import type { Plan } from '../catalog/plan.js';
import { pathOrStarter, STARTER, sourcesAt } from '../catalog/sources.js';
import { Watcher } from '../catalog/watcher.js';
import { quote, WordwellError } from '../errors.js';
import { createLog } from './log.js';
import { isLoopback, type WorkerSettings } from './settings.js';
import type { Listener } from './worker.js';

const MODELS_FOLDER = './models';

export interface ServeSettings extends WorkerSettings {
  /** Models and folders of models. With none: `./models` if it holds any, else the starter. */
  readonly paths: readonly string[];
  readonly workers: number;
  readonly cacheDir: string;
  readonly warm: boolean;
  /** Seconds between looks for changed models; 0 never looks. */
  readonly reloadInterval: number;
}

/** Serves until the signal aborts. The port opens before any import, so that the probes answer meanwhile. */
export async function serve(
  given: ServeSettings,
  signal: AbortSignal,
  onReady: (url: string, models: string[], origin: string) => void,
): Promise<void> {
  const log = createLog(given.logLevel);
  const settings = await withHubModels(given, log, signal);
  const paths = settings.paths.length > 0 ? settings.paths.map(pathOrStarter) : defaultPaths();
  let listener: Listener;
  let latest: { plan: Plan; applied: Promise<void> } | undefined;
  const onPlan = (plan: Plan): void => {
    latest = { plan, applied: listener.apply(plan) };
  };
  const watcher = new Watcher(paths, { ...settings, log, signal, onPlan });
  checkNames(settings, watcher.names);

  listener =
    settings.workers > 1
      ? await (await import('./cluster.js')).startCluster(settings.workers, settings, log)
      : await (await import('./worker.js')).startWorker(settings, log);
  try {
    const url = `http://${isIPv6(settings.host) ? `[${settings.host}]` : settings.host}:${listener.port}`;
    log.info({ url, workers: settings.workers, threads: settings.threads }, 'Listening');
    if (!isLoopback(settings.host) && settings.apiKeys.length === 0) {
      log.warn('Anyone who can reach this port can query the models; --api-key restricts that');
    }
    await watcher.start();
    await latest?.applied;
    const origin = paths.map((path) => (path === STARTER ? 'the packaged starter model' : path)).join(', ');
    onReady(url, latest?.plan.models.flatMap(({ name, lacksBase }) => (lacksBase ? [] : [name])) ?? [], origin);
    if (settings.reloadInterval > 0) await watcher.follow(settings.reloadInterval);
    else if (!signal.aborted) await once(signal, 'abort');
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await listener.close();
  }
  log.info('Stopped');
}

/** Swaps each Hugging Face name for its folder in the cache, and keeps the name as an alias. */
async function withHubModels(settings: ServeSettings, log: Logger, signal: AbortSignal): Promise<ServeSettings> {
  const [paths, aliases] = [[...settings.paths], [...(settings.aliases ?? [])]];
  for (const [index, model] of settings.paths.entries()) {
    if (!isHubName(model)) continue;
    log.info({ model }, 'Finding a Hugging Face model; only the first start downloads it');
    paths[index] = await hubFolder(model, { ...settings, signal });
    aliases.push([model, basename(paths[index])]);
  }
  return { ...settings, paths, aliases };
}

function defaultPaths(): string[] {
  return [sourcesAt(MODELS_FOLDER).length > 0 ? MODELS_FOLDER : STARTER];
}

function checkNames({ defaultModel, aliases = [] }: ServeSettings, names: readonly string[]): void {
  const check = (flag: string, name: string, known: readonly string[]): void => {
    if (known.includes(name)) return;
    throw new WordwellError('unknown_model', `${flag}: there is no ${quote(name)} among ${known.join(', ')}.`);
  };
  for (const [, name] of aliases) check('--alias', name, names);
  if (defaultModel !== undefined)
    check('--default-model', defaultModel, [...names, ...aliases.map(([alias]) => alias)]);
}
