// Storage is managed differently by size, so each memory rule is tested at each of these.

import * as nd from 'stridewise';

/** Lengths in bytes: cut from a slab, cut from the nursery, and large enough for huge pages. */
export const SIZES = [24, 100_003, 5_000_011];

/** A private uint8 array of one value, made by an op. */
export function filled(length: number, value: number): nd.NDArray<'uint8'> {
  const x = nd.tile(nd.array([value], { dtype: 'uint8' }), [length]);
  nd.evaluate(x);
  return x;
}

/** Makes results of this length, which overwrite any memory that is free for reuse. */
export function churn(length: number, value: number): void {
  nd.scope(() => {
    // Small ones must fill several slabs.
    const count = length < 1000 ? 5000 : 3;
    for (let i = 0; i < count; i++) filled(length, value);
  });
}

export function isAll(bytes: Uint8Array, value: number): boolean {
  return Buffer.compare(bytes, new Uint8Array(bytes.length).fill(value)) === 0;
}

export function isDisposed(x: nd.NDArray): boolean {
  try {
    x.copy().dispose();
    return false;
  } catch (error) {
    if ((error as { code?: string }).code === 'ERR_ND_DISPOSED') return true;
    throw error;
  }
}
