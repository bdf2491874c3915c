import type { Abilities, Served } from '../catalog/served.js';
import { runJob } from './job.js';

export interface ModelFlags {
  readonly cacheDir?: string;
  readonly maxTokens?: number;
  /** Where a trained classifier's base model is. */
  readonly model?: string;
  readonly json?: boolean;
}

/** Opens a model of any kind for one command, showing the progress of a first import. */
export async function withServed<Result>(
  path: string,
  { cacheDir, maxTokens, model }: ModelFlags,
  use: (served: Served) => Result | Promise<Result>,
): Promise<Result> {
  const { openAny } = await import('../catalog/open-model.js');
  const served = await runJob((job) => openAny(path, { ...job, maxTokens, model, cacheDir: cacheDir || undefined }));
  try {
    return await use(served);
  } finally {
    await served.close();
  }
}

/** The same for a command that needs one ability. */
export async function withModel<A extends keyof Abilities, Result>(
  ability: A,
  path: string,
  flags: ModelFlags,
  use: (model: Abilities[A]) => Result | Promise<Result>,
): Promise<Result> {
  const { requireAbility } = await import('../catalog/open-model.js');
  return withServed(path, flags, (served) => use(requireAbility(served, ability)));
}
