import type { SpecialCalls } from '../special-calls.js';

export const CALLS: SpecialCalls = [
  [/^ufunc\.at$/, { op: 'add', '...index': () => [[2, 0]], '...args': () => [[2, 0], 1] }],
  [/^ufunc\./, { op: 'add' }],
];
