// Arguments and results: values nested in lists and plain objects.

import { errorIn } from '../../core/errors.js';
import { isPlainObject } from '../../memory/scope.js';

const MAX_DEPTH = 64;

export function checkDepth(depth: number): void {
  if (depth <= MAX_DEPTH) return;
  const detail = `an argument or result is circular, or nested more than ${MAX_DEPTH} deep`;
  throw errorIn('compile', 'ERR_ND_ARGUMENT', detail);
}

/** A copy of the lists and plain objects, with every other value passed through `convert`. */
export function mapTree(value: unknown, convert: (leaf: unknown) => unknown, depth = 0): unknown {
  checkDepth(depth);
  if (Array.isArray(value)) return Array.from(value, (each) => mapTree(each, convert, depth + 1));
  if (!isPlainObject(value)) return convert(value);
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [key, mapTree(each, convert, depth + 1)]),
  );
}
