import { namingErrors } from './op.js';
import { requireOutside } from './reading.js';

/** Why a function cannot be recorded, and what to do instead. */
export type Refusal = readonly [reason: string, instead: string];

export const STARTS_A_JOB: Refusal = [
  'it starts a job',
  'call the function directly, and it joins this one',
];

/** Errors become rejections, except inside a trace, where nothing could await them. */
export function startingAsync<T>(
  name: string,
  refusal: Refusal,
  start: () => Promise<T>,
): Promise<T> {
  return namingErrors(name, () => {
    requireOutside('grad', ...refusal);
    requireOutside('vmap', ...refusal);
    try {
      return start();
    } catch (error) {
      return Promise.reject(error);
    }
  });
}
