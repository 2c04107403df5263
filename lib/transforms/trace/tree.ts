// Arguments and results: values nested in lists and plain objects.

import { errorIn } from '../../core/errors.js';
import { isPlainObject } from '../../memory/scope.js';

const MAX_DEPTH = 64;
const MAX_PARTS = 2 ** 22;

export function checkDepth(depth: number): void {
  if (depth <= MAX_DEPTH) return;
  const detail = `an argument or result is circular, or nested more than ${MAX_DEPTH} deep`;
  throw errorIn('compile', 'ERR_ND_ARGUMENT', detail);
}

export function checkLength(parts: number): void {
  if (parts <= MAX_PARTS) return;
  const detail = 'lists are compared and copied by value, and these are too long; use an NDArray';
  throw errorIn('compile', 'ERR_ND_TOO_LARGE', detail);
}

/** A copy of the lists and plain objects, with every other value passed through `convert`. */
export function mapTree(value: unknown, convert: (leaf: unknown) => unknown, depth = 0): unknown {
  checkDepth(depth);
  if (Array.isArray(value)) {
    const { length } = value;
    checkLength(length);
    return Array.from({ length }, (_, index) => mapTree(value[index], convert, depth + 1));
  }
  if (!isPlainObject(value)) return convert(value);
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [key, mapTree(each, convert, depth + 1)]),
  );
}
