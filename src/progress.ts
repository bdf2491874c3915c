/** Where a long job stands. */
export interface Progress {
  /** A short phrase such as `Writing words`. */
  readonly stage: string;
  readonly done: number;
  readonly total: number;
  /** Extra figures to show, such as the loss. */
  readonly note?: string;
}

/** What every long job takes. */
export interface JobOptions {
  readonly onProgress?: (progress: Progress) => void;
  /** Stops the job, which then removes whatever it had half written. */
  readonly signal?: AbortSignal;
}
