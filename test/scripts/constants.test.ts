// Reading such a constant in optimised code can keep Node 20 from exiting; see docs/architecture.md.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const LIB = join(__dirname, '../../lib');

/** Indented code is inside a function or a class. */
const readsConstant = (line: string) =>
  /^\s+(?![\s*/]).*\b(Number|Math)\.[A-Z][A-Z_\d]*\b/.test(line);

test.each([
  ['  if (size > Number.MAX_SAFE_INTEGER) fail();', true],
  ['    return 2 * Math.PI;', true],
  ['const LIMIT = Number.MAX_SAFE_INTEGER;', false],
  ['   * @example nd.sin(Math.PI)', false],
  ['  return Math.max(a, Number.parseFloat(b));', false],
])('%j reads a constant in a function: %s', (line, expected) => {
  expect(readsConstant(line)).toBe(expected);
});

test('no function in lib reads a constant of Number or Math', () => {
  const files = readdirSync(LIB, { recursive: true, encoding: 'utf8' });
  const found = files
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) => readFileSync(join(LIB, file), 'utf8').split('\n').filter(readsConstant));
  expect(found).toEqual([]);
});
