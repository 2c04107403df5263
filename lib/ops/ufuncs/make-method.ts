import type { NDArray } from '../../core/ndarray.js';
import { op } from '../../runtime/op.js';
import type { UfuncInfo } from '../elementwise/ufunc.js';
import { accumulate } from './accumulate.js';
import { at } from './at.js';
import { outer } from './outer.js';
import { reduce } from './reduce.js';
import { reduceat } from './reduceat.js';

const BODIES = { accumulate, at, outer, reduce, reduceat };

export type MethodName = keyof typeof BODIES;

/** The op that a ufunc has under that name. Each body takes the ufunc as its first argument. */
export function makeMethod(ufunc: UfuncInfo, key: MethodName): (...args: never[]) => NDArray {
  const body: (ufunc: UfuncInfo, ...args: never[]) => NDArray = BODIES[key];
  const arity = key === 'at' ? Infinity : body.length - 1;
  return op(`${ufunc.name}.${key}`, (...args: never[]) => body(ufunc, ...args), arity);
}
