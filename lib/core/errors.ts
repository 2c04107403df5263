import { inspect } from 'node:util';

const ERROR_CLASSES = {
  ERR_ND_DTYPE: TypeError,
  ERR_ND_ARGUMENT: TypeError,
  ERR_ND_SHAPE: RangeError,
  ERR_ND_AXIS: RangeError,
  ERR_ND_INDEX: RangeError,
  ERR_ND_VALUE: RangeError,
  ERR_ND_TOO_LARGE: RangeError,
  ERR_ND_MEMORY: RangeError,
  ERR_ND_DISPOSED: Error,
  ERR_ND_DETACHED: Error,
  ERR_ND_READONLY: Error,
  ERR_ND_LAYOUT: Error,
  ERR_ND_LINALG: Error,
  ERR_ND_FORMAT: Error,
  ERR_ND_TRACE: Error,
} as const;

/** The `code` of every error that stridewise throws. */
export type ErrorCode = keyof typeof ERROR_CLASSES;

/** @internal The op that the user called, whose name goes on errors from the ops it is built on. */
export const running: { op: string | undefined } = { op: undefined };

/** @internal */
export function errorIn(op: string | undefined, code: ErrorCode, detail: string): Error {
  return Object.assign(new ERROR_CLASSES[code](`${op ?? 'stridewise'}: ${detail}`), { code });
}

/** @internal */
export function fail(code: ErrorCode, detail: string): never {
  throw errorIn(running.op, code, detail);
}

/** @internal */
export function failReceiver(expected: string, self: unknown): never {
  // The message leaves out `self`: if it is a proxy for an array, showing it would fail here again.
  return fail('ERR_ND_ARGUMENT', `a member of ${expected} was used on another ${typeof self}`);
}

/** @internal Each loaded copy of the package marks its arrays with a symbol of its own. */
export const OF_THIS_COPY = Symbol('an array of this copy of stridewise');

const OF_ANOTHER_COPY =
  'an NDArray of another copy of stridewise (two copies are loaded: find them with `npm ls stridewise` and keep one, or pass the array from toMessage of its copy to fromMessage of this one)';

/** @internal A short rendering of any value, for messages. */
export function show(value: unknown): string {
  if (Object.prototype.toString.call(value) === '[object NDArray]') {
    return OF_THIS_COPY in (value as object) ? 'an NDArray' : OF_ANOTHER_COPY;
  }
  const limits = { depth: 0, maxArrayLength: 8, maxStringLength: 60, breakLength: Infinity };
  return inspect(value, { ...limits, compact: true });
}

/** @internal */
export function showShape(shape: readonly number[]): string {
  return `[${shape.join(', ')}]`;
}
