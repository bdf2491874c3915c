import { expect, test } from 'vitest';
import { fixture, projectPath, scratchFolder } from '../../support/files.js';
import { python, serve, start } from '../../support/services.js';

const CHECKS = 'not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance';

test('Schemathesis finds no 5xx and no reply that breaks its schema', async () => {
  const models = [projectPath('models/starter.wordwell'), fixture('models/tiny-softmax.bin')];
  const server = await serve([...models, '--default-model=starter']);
  const program = python().replace(/python[\d.]*$/, 'schemathesis');
  const flags = [`--checks=${CHECKS}`, '--seed=1', '--max-examples=40', '--generation-database=none', '--no-color'];
  const phases = ['--phases=examples,coverage,fuzzing', '--suppress-health-check=all'];
  const fuzzer = start([
    'env',
    `--chdir=${scratchFolder()}`,
    program,
    'run',
    `${server.url}/openapi.json`,
    ...flags,
    ...phases,
  ]);
  let report = '';
  fuzzer.child.stdout.on('data', (chunk) => {
    report += chunk;
  });
  expect(await fuzzer.exited, report + fuzzer.log()).toBe(0);
  expect(report).toMatch(/\d{3,} generated/);
  expect(server.log()).not.toContain('"level":"error"');
});
