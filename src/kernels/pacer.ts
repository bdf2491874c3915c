const SLICE_MS = 2;

const waiting: (() => void)[] = [];

/** Resumes one job a turn of the event loop, so that a lookup waits for one slice however many jobs there are. */
function resumeOne(): void {
  waiting.shift()?.();
  if (waiting.length > 0) setImmediate(resumeOne);
}

/** Cuts long work on the main thread into slices: `if (pacer.due) await pacer.pause()`. */
export class Pacer {
  readonly #signal?: AbortSignal;
  #sliceEnd = performance.now() + SLICE_MS;

  constructor(signal?: AbortSignal) {
    this.#signal = signal;
  }

  get due(): boolean {
    return performance.now() >= this.#sliceEnd;
  }

  /** Lets other work run, then throws if this job is no longer wanted. */
  async pause(): Promise<void> {
    await new Promise<void>((resume) => {
      if (waiting.push(resume) === 1) setImmediate(resumeOne);
    });
    this.#signal?.throwIfAborted();
    this.#sliceEnd = performance.now() + SLICE_MS;
  }
}
