// Reads indices that are written as text, such as '1:, ::2'.

import { fail, show } from '../../core/errors.js';
import type { BasicIndex } from '../../primitives/indexing/basic-index.js';

const INTEGER = String.raw`\s*(?:([+-]?\d+)\s*)?`;
const SLICE = new RegExp(`^${INTEGER}:${INTEGER}(?::${INTEGER})?$`);
const MAX_REMEMBERED = 512;

function parsePart(part: string, text: string): BasicIndex {
  if (part === '...') return part;
  if (part === 'null' || part === 'None') return null;
  if (/^[+-]?\d+$/.test(part)) return Number(part) + 0;
  const match = SLICE.exec(part);
  if (match === null) {
    fail('ERR_ND_INDEX', `${show(text)} is not an index; write it like '1:-1, ::2, ...'`);
  }
  const [start, stop, step = 1] = match
    .slice(1)
    .map((digits) => (digits ? Number(digits) + 0 : undefined));
  if (step === 0) fail('ERR_ND_INDEX', `the step in ${show(text)} must not be 0`);
  return { start, stop, step };
}

// Loops index with the same few strings, and parsing costs more than making the view.
const remembered = new Map<string, readonly BasicIndex[]>();

/** Python's syntax, with commas between axes. */
export function parseIndex(text: string): readonly BasicIndex[] {
  let indices = remembered.get(text);
  if (indices === undefined) {
    indices = text.split(',').map((part) => parsePart(part.trim(), text));
    if (remembered.size === MAX_REMEMBERED) remembered.clear();
    remembered.set(text, indices);
  }
  return indices;
}
