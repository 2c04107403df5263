/** Running out of JavaScript heap ends the process, so call this before making a large value. */
export function fitsHeap(bytes: number): boolean {
  // Loaded only here, since it would slow every import of the library.
  const v8: typeof import('node:v8') = require('node:v8');
  return bytes <= v8.getHeapStatistics().total_available_size * 0.8;
}
