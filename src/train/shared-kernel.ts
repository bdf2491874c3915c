import { totalmem } from 'node:os';
import { formatBytes, WordwellError } from '../errors.js';
import { allocate, instantiate, type Layout, MAX_MEMORY_BYTES, roundUp, type Views } from '../kernels/wasm.js';

/** Two cache lines, which processors fetch in pairs, so that no two threads write to one. */
const SCRATCH_ALIGNMENT = 128;

/** Values for a kernel's exported variables, by name. */
export type Globals = Readonly<Record<string, number>>;

export interface KernelPlan<Shared extends Layout> {
  /** A `*.threads` kernel that exports `train(bytes, rate, seed)`, which reads its examples from `block`. */
  readonly name: string;
  readonly threads: number;
  /** The arrays that all threads work on. A variable of the same name, if the kernel has one, gets the address. */
  readonly shared: Shared;
  /** The size in bytes of each array that a thread has to itself. */
  readonly scratch: Globals & { readonly block: number };
  readonly constants: Globals;
  /** What is being held, and how to make it smaller, for the message if it does not fit. */
  readonly tooLarge: { readonly what: string; readonly remedy: string };
}

/** A training kernel's memory, laid out for several threads. */
export class SharedKernel<Shared extends Layout = Layout> {
  readonly memory: WebAssembly.Memory;
  readonly views: Views<Shared>;
  /** For each thread. */
  readonly globals: readonly Globals[];

  constructor(readonly plan: KernelPlan<Shared>) {
    const { shared, scratch, constants, threads } = plan;
    const strides = Object.entries(scratch).map(([name, bytes]) => [name, roundUp(bytes, SCRATCH_ALIGNMENT)] as const);
    const layout: Layout = { ...shared };
    for (const [name, stride] of strides) layout[name] = [Uint8Array, threads * stride];
    const bytes = Object.values(layout).reduce((sum, [type, length]) => sum + type.BYTES_PER_ELEMENT * length, 0);
    checkMemory(bytes, plan.tooLarge);

    const { memory, views } = allocate(layout, true);
    const addressOf = (name: string): number => (views[name] as ArrayBufferView).byteOffset;
    this.memory = memory;
    this.views = views as Views<Shared>;
    this.globals = Array.from({ length: threads }, (_, thread) => ({
      ...constants,
      ...Object.fromEntries(Object.keys(shared).map((name) => [name, addressOf(name)])),
      ...Object.fromEntries(strides.map(([name, stride]) => [name, addressOf(name) + thread * stride])),
    }));
  }

  /** The kernel's functions, for use in this thread while no other is training. */
  functions<Functions>(): Functions {
    const exports = instantiate<WebAssembly.Exports>(this.plan.name, this.memory);
    setGlobals(exports, this.globals[0]);
    return exports as Functions;
  }
}

export function setGlobals(exports: WebAssembly.Exports, globals: Globals): void {
  for (const [name, value] of Object.entries(globals)) {
    if (name in exports) (exports[name] as WebAssembly.Global).value = value;
  }
}

export function checkMemory(bytes: number, { what, remedy }: KernelPlan<Layout>['tooLarge']): void {
  const installed = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
  if (bytes <= Math.min(installed, MAX_MEMORY_BYTES)) return;
  const limit =
    installed < MAX_MEMORY_BYTES
      ? `there is only ${formatBytes(installed)}`
      : `training can address ${formatBytes(MAX_MEMORY_BYTES)}`;
  throw new WordwellError('out_of_space', `${what} need ${formatBytes(bytes)} of memory, and ${limit}. ${remedy}`);
}
