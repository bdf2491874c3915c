// Compiles each file directly in src/kernels/assembly to dist/kernels/NAME.wasm.
import { mkdirSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';

const SOURCES = 'src/kernels/assembly';
const OUTPUT = 'dist/kernels';

const FLAGS = '-O3 --noAssert --runtime stub --use abort= --importMemory --noExportMemory --enable simd,relaxed-simd';
// 112: helpers export functions on v128, which JavaScript never calls. 201: only 32-bit addresses are built.
const QUIET = '--disableWarning 112 --disableWarning 201';
// Typed arrays copy slowly to and from shared memory, so only kernels named *.threads.ts get it.
const THREAD_FLAGS = '--enable threads --sharedMemory --maximumMemory 65536';

const changedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

const files = readdirSync(SOURCES, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));
const entries = files.filter((file) => basename(file) === file);
const lastChange = Math.max(...files.map((file) => changedAt(join(SOURCES, file))));

mkdirSync(OUTPUT, { recursive: true });
for (const entry of entries) {
  const source = join(SOURCES, entry);
  const output = join(OUTPUT, entry.replace(/\.ts$/, '.wasm'));
  if (changedAt(output) > lastChange) continue;
  const flags = entry.endsWith('.threads.ts') ? `${FLAGS} ${QUIET} ${THREAD_FLAGS}` : `${FLAGS} ${QUIET}`;
  const { main } = await import('assemblyscript/asc');
  const { error } = await main([source, '-o', output, ...flags.split(' ')], { stderr: process.stderr });
  if (error) process.exit(1);
}
