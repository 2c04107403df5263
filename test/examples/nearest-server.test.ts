import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

const EXAMPLE = join(__dirname, '..', '..', 'examples', 'nearest-server.mjs');

// The example's clients check every answer, and a wrong one fails the process.
test.each([
  ['offload', []],
  ['eager', ['--eager']],
])('the server answers rightly in %s mode, and stops by itself', (mode, flags) => {
  const args = [EXAMPLE, '--rows', '1500', '--seconds', '0.3', ...flags];
  const output = execFileSync(process.execPath, args, { encoding: 'utf8' });
  expect(output).toContain(`Mode: ${mode}`);
  expect(output).toMatch(/^Throughput: [1-9]\d* requests\/s$/m);
  expect(output).toMatch(/^Event-loop delay: .* p99 [\d.]+ ms/m);
});
