import { join } from 'node:path';
import { runScript } from '../support/child';

const EXAMPLE = join(__dirname, '..', '..', 'examples', 'nearest-server.mjs');

// The example's clients check every answer, and a wrong one fails the process.
test.each([
  ['offload', []],
  ['eager', ['--eager']],
])('the server answers rightly in %s mode, and stops by itself', (mode, flags) => {
  const args = ['--rows', '1500', '--seconds', '0.3', ...flags];
  const output = runScript(EXAMPLE, { args });
  expect(output).toContain(`Mode: ${mode}`);
  expect(output).toMatch(/^Throughput: [1-9]\d* requests\/s$/m);
  expect(output).toMatch(/^Event-loop delay: .* p99 [\d.]+ ms/m);
});
