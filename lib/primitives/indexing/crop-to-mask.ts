// Cuts a masked write down to the part of its array that the mask selects from.

import type { View } from '../../core/view.js';
import { densify } from '../support/copy.js';

const ZEROS = new Uint8Array(4096);

/** Comparing with zeros is many times as fast as a loop over the flags. */
function areClear(flags: Uint8Array, begin: number, end: number): boolean {
  return Buffer.compare(flags.subarray(begin, end), ZEROS) === 0;
}

/** The place of the first flag that is set, and the one after the last. */
function boundsOf(flags: Uint8Array): [begin: number, end: number] {
  const { length } = ZEROS;
  let [begin, end] = [0, flags.length];
  while (end - begin >= length && areClear(flags, begin, begin + length)) begin += length;
  while (begin < end && flags[begin] === 0) begin++;
  while (end - begin >= length && areClear(flags, end - length, end)) end -= length;
  while (begin < end && flags[end - 1] === 0) end--;
  return [begin, end];
}

/** Slices of both that select the same elements. The mask covers the target's axes from `axis` on. */
export function cropToMask(target: View, mask: View, axis: number): [target: View, mask: View] {
  let [part, flags] = [target, densify(mask)];
  flags.storage.check();
  let [begin, end] = boundsOf(flags.storage.readableBytes(flags.offset, flags.size));
  // It goes on to the next axis for as long as all the set flags lie in one row.
  for (let each = 0; each < flags.rank && flags.size > 0; each++) {
    const rowSize = flags.size / flags.shape[each];
    const first = Math.floor(begin / rowSize);
    const rows = Math.ceil(end / rowSize) - first;
    part = part.slice(axis + each, first, rows);
    flags = flags.slice(each, first, rows);
    if (rows > 1) break;
    begin -= first * rowSize;
    end -= first * rowSize;
  }
  return [part, flags];
}
