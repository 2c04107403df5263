// Checks of the arguments that are not arrays. `what` names the argument in messages.

import { types } from 'node:util';
import type { TypedArray } from '../../../types/dtype.js';
import { bracketsAdvice } from '../../core/advice.js';
import { fail, show, showShape } from '../../core/errors.js';
import { isNDArray, viewOf } from '../../core/ndarray.js';
import { isScalar } from '../../core/scalar.js';
import { asPlainInteger, checkRank, type Order, type Shape } from '../../core/shape.js';
import { isPlainObject, readingUserValues } from '../../memory/scope.js';
import { noteNumbers } from '../../runtime/reading.js';
import { readValues } from './read.js';

const NO_OPTIONS = Object.freeze({});

/** Lists of integers describe axes, so none is long; this bounds the work done on a wrong one. */
const MAX_LIST = 2 ** 20;

function copyOptions(options: object, known: readonly string[]): object {
  const isPlain = isPlainObject(options);
  // An instance of the user's class may serve, but not a list, a Date or the like.
  if (!isPlain && Object.prototype.toString.call(options) !== '[object Object]') {
    const expected = `expected options { ${known.join(', ')} }`;
    fail('ERR_ND_ARGUMENT', `${expected}, got ${show(options)}${bracketsAdvice(options)}`);
  }
  const copy: Record<string, unknown> = {};
  for (const key in options) {
    if (!known.includes(key)) {
      fail('ERR_ND_ARGUMENT', `unknown option ${show(key)}; it takes { ${known.join(', ')} }`);
    }
    if (isPlain) copy[key] = options[key as keyof object];
  }
  if (isPlain) return copy;
  const given = known.filter((key) => key in options);
  return Object.fromEntries(given.map((key) => [key, Reflect.get(options, key)]));
}

/** A copy, with each getter read once. */
export function readOptions<O extends object>(
  options: O | undefined,
  known: readonly (keyof O & string)[],
): Partial<O> {
  if (options === undefined) return NO_OPTIONS;
  return readingUserValues((given) => copyOptions(given, known), options);
}

/** Splits off the options of an op whose last positional arguments are optional. */
export function splitOptions<O>(
  args: readonly unknown[],
  most: number,
): [unknown[], O | undefined] {
  const positional = args.slice(0, args.findLastIndex((arg) => arg !== undefined) + 1);
  const hasOptions = positional.length > most || isPlainObject(positional.at(-1));
  const options = hasOptions ? (positional.pop() as O) : undefined;
  return [positional, options];
}

/** Removes the options, if there are any, from the end of a list of any number of arrays. */
export function popOptions<O>(args: unknown[]): O | undefined {
  const last = args.at(-1);
  const hasOptions = last === undefined || (isPlainObject(last) && !isScalar(last));
  return hasOptions ? (args.pop() as O | undefined) : undefined;
}

export function toBoolean(value: unknown, what: string, fallback: boolean): boolean {
  if (value === undefined) return fallback;
  if (typeof value === 'boolean') return value;
  return fail('ERR_ND_ARGUMENT', `${what} must be true or false, got ${show(value)}`);
}

export function toOptionalBoolean(value: unknown, what: string): boolean | undefined {
  return value === undefined ? undefined : toBoolean(value, what, false);
}

/** Without a fallback, the value is required. */
export function toChoice<const T extends string>(
  value: unknown,
  what: string,
  choices: readonly T[],
  fallback?: T,
): T {
  const chosen = value === undefined ? fallback : value;
  if (choices.includes(chosen as T)) return chosen as T;
  const expected = choices.map((choice) => `'${choice}'`).join(', ');
  return fail('ERR_ND_ARGUMENT', `${what} must be one of ${expected}, got ${show(value)}`);
}

export function toOrder(value: unknown, what = 'order'): Order {
  return value === undefined ? 'C' : toChoice(value, what, ['C', 'F']);
}

export function toSignal(value: unknown): AbortSignal | undefined {
  if (value === undefined) return undefined;
  const signal = value as AbortSignal | null;
  // Not `instanceof`, which fails across realms.
  const methods = [signal?.throwIfAborted, signal?.addEventListener, signal?.removeEventListener];
  if (methods.every((method) => typeof method === 'function')) return signal as AbortSignal;
  return fail('ERR_ND_ARGUMENT', `signal must be an AbortSignal, got ${show(value)}`);
}

/** A rank-0 array, such as the result of a reduction, stands for its element. */
export function unwrapScalar(value: unknown): unknown {
  return isNDArray(value) && value.ndim === 0 ? readValues(viewOf(value))[0] : value;
}

export function toNumber(value: unknown, what: string): number {
  const scalar = unwrapScalar(value);
  if (typeof scalar === 'number' || typeof scalar === 'bigint') return Number(scalar);
  return fail('ERR_ND_ARGUMENT', `${what} must be a number, got ${show(value)}`);
}

/** Without a fallback, the value is required. */
export function toNonNegative(value: unknown, what: string, fallback?: number): number {
  const number = toNumber(value === undefined ? fallback : value, what);
  if (number >= 0 && number < Infinity) return number;
  return fail('ERR_ND_VALUE', `${what} must be finite and not negative, got ${number}`);
}

export function toPositive(value: unknown, what: string): number {
  const number = toNumber(value, what);
  if (number > 0 && number < Infinity) return number;
  return fail('ERR_ND_VALUE', `${what} must be finite and positive, got ${number}`);
}

/** A whole number or bigint, exactly as given, however large. */
export function toWhole(value: unknown, what: string): number | bigint {
  const scalar = typeof value === 'number' ? value : unwrapScalar(value);
  if (typeof scalar === 'bigint') return scalar;
  if (Number.isInteger(scalar)) return asPlainInteger(scalar as number);
  return fail('ERR_ND_ARGUMENT', `${what} must be an integer, got ${show(value)}`);
}

export function toInteger(value: unknown, what: string): number {
  const whole = toWhole(value, what);
  return typeof whole === 'number' ? whole : asPlainInteger(Number(whole));
}

export function toCount(value: unknown, what: string): number {
  const count = toInteger(value, what);
  if (count < 0) fail('ERR_ND_VALUE', `${what} must not be negative, got ${count}`);
  return count;
}

/** One integer, or a list, typed array or 1-d array of them, each passed through `convert`. */
export function toList<T>(
  value: unknown,
  what: string,
  convert: (element: unknown, what: string) => T,
): T[] {
  if (typeof value !== 'object') return [convert(value, what)];
  let elements: ArrayLike<unknown> = [value];
  if (Array.isArray(value)) elements = value;
  else if (types.isTypedArray(value)) {
    elements = value;
    if (value.length <= MAX_LIST) noteNumbers(value as TypedArray);
  } else if (isNDArray(value)) {
    if (value.ndim > 1) {
      fail('ERR_ND_SHAPE', `${what} must be flat, got shape ${showShape(value.shape)}`);
    }
    elements = value.size > MAX_LIST ? { length: value.size } : readValues(viewOf(value));
  }
  return readingUserValues((given) => {
    const { length } = given;
    if (length > MAX_LIST) fail('ERR_ND_SHAPE', `${what} has too many entries: ${length}`);
    const list: T[] = [];
    for (let index = 0; index < length; index++) list.push(convert(given[index], what));
    return list;
  }, elements);
}

/** A copy, since the list may change once it has been checked. */
export function toStrings(value: unknown, what: string): string[] {
  const refuse = (): never =>
    fail('ERR_ND_ARGUMENT', `${what} must be a list of strings, got ${show(value)}`);
  if (!Array.isArray(value)) refuse();
  return toList(value, what, (text) => (typeof text === 'string' ? text : refuse()));
}

export function toIntegers(value: unknown, what: string): number[] {
  return toList(value, what, toInteger);
}

export function toShape(value: unknown, what = 'shape'): Shape {
  const shape = toIntegers(value, what);
  checkRank(shape.length);
  for (const size of shape) {
    if (size < 0) fail('ERR_ND_SHAPE', `${what} ${showShape(shape)} has a negative size`);
  }
  return shape;
}

/** Negative axes count from the end. */
export function toAxis(value: unknown, rank: number, what = 'axis'): number {
  const axis = toInteger(value, what);
  if (axis < -rank || axis >= rank) {
    fail('ERR_ND_AXIS', `axis ${axis} is out of range for rank ${rank}`);
  }
  return axis < 0 ? axis + rank : axis;
}

/** Distinct axes, in the order given. */
export function toAxes(value: unknown, rank: number, what = 'axis'): number[] {
  const given = toIntegers(value, what);
  const axes: number[] = new Array(given.length);
  for (let at = 0; at < given.length; at++) axes[at] = toAxis(given[at], rank);
  for (let at = 1; at < axes.length; at++) {
    if (axes.indexOf(axes[at]) < at)
      fail('ERR_ND_AXIS', `${what} ${showShape(given)} repeats an axis`);
  }
  return axes;
}
