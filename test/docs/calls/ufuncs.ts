import type { SpecialCalls } from '../special-calls.js';

export const CALLS: SpecialCalls = [
  [/^add\.at$/, { '...index': () => [[2, 0]], '...args': () => [[2, 0], 1] }],
];
