import type { ErrorCode } from '../errors.js';
import type { Progress } from '../progress.js';

/** What should be served right now. The watcher makes it; every worker's catalog follows it. */
export interface Plan {
  /** False until every model found at the start has been imported or given up on. */
  readonly complete: boolean;
  readonly models: readonly PlannedModel[];
  readonly importing?: Progress & { readonly model: string };
  /** Why the newest version of a model is not being served. Messages name paths, so they go only to the log. */
  readonly problems: readonly { readonly model: string; readonly code: ErrorCode }[];
}

export interface PlannedModel {
  readonly name: string;
  readonly folder: string;
  /** Changes when the model must be opened again. */
  readonly stamp: string;
  /** Set on a classifier whose base model is not in the plan, so that it cannot answer. */
  readonly lacksBase?: boolean;
}
