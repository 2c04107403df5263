// JavaScript reads values now, but a recorded function runs later. Whatever needs values now says
// so here, and never has to know whether it is being recorded.

import type { TypedArray } from '../../types/dtype.js';
import { fail } from '../core/errors.js';
import type { NDArray } from '../core/ndarray.js';
import type { Storage } from '../core/storage.js';
import type { View } from '../core/view.js';
import { seam } from './emit.js';

export const READ_LATER = 'return the array and read it afterwards, or pass plain numbers';

/** For an op that cannot be recorded, such as one whose shape depends on values. */
export function requireEager(reason: string, instead: string): void {
  if (seam.recorder === undefined) return;
  fail('ERR_ND_TRACE', `${reason}, so it cannot be used inside compile or offload; ${instead}`);
}

/** Throws unless the storage has values now, and will have the same ones in every replay. */
export function requireValues(storage: Storage): void {
  if (!seam.recorder?.owns(storage)) requireEager('it reads values', READ_LATER);
  storage.check();
}

/** A transform that runs its function with values, but must know when JavaScript reads them. */
export interface Watcher {
  readonly name: 'grad' | 'vmap';
  /** With `isSetting`, an op takes the values as plain numbers. Otherwise the user asks for them. */
  checkRead(view: View, isSetting: boolean): void;
  /** The array will outlive the function. */
  noteKept(x: NDArray): void;
}

/** Those whose functions are running, outermost first. */
export const watchers: Watcher[] = [];

export function checkRead(view: View, isSetting = false): void {
  for (let at = 0; at < watchers.length; at++) watchers[at].checkRead(view, isSetting);
}

/** For an op that can be neither recorded nor run inside that transform. */
export function requireOutside(name: Watcher['name'], reason: string, instead: string): void {
  requireEager(reason, instead);
  if (!watchers.some((watcher) => watcher.name === name)) return;
  fail('ERR_ND_TRACE', `${reason}, so it cannot be used inside ${name}; ${instead}`);
}

/** For an op that reads a typed array's elements as plain numbers, such as a shape. */
export function noteNumbers(values: TypedArray): void {
  seam.recorder?.noteNumbers(values);
}
