// The scalars in deferred results. Loops use the same few again and again, and making an array for
// one costs as much as the rest of the call.

import { type DTypeInfo, dtypes } from '../../core/dtype.js';
import { View } from '../../core/view.js';
import { BufferStorage } from '../../memory/storage.js';

const MAX_REMEMBERED = 64;

const remembered = Object.values(dtypes).map(() => new Map<number | '-0', View>());

/** A rank-0 array that only a recipe may be given. It lasts until the next call. */
export function constantView(value: number, dtype: DTypeInfo): View {
  let known = remembered[dtype.code];
  // A Map takes -0 for 0.
  const key = Object.is(value, -0) ? '-0' : value;
  let view = known.get(key);
  if (view !== undefined) return view;
  if (known.size === MAX_REMEMBERED) {
    for (const { storage } of known.values()) storage.dispose();
    // After `clear`, V8 links the old table to the new, which keeps every later one from dying young.
    known = remembered[dtype.code] = new Map();
  }
  view = new View(BufferStorage.take(dtype.itemSize), dtype, [], [], 0, false, 1);
  view.storage.write(0, dtype, value);
  known.set(key, view);
  return view;
}
