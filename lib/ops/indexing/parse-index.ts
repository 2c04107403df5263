// Reads indices that are written as text, such as '1:, ::2'.

import { fail, show } from '../../core/errors.js';
import type { BasicIndex } from '../../primitives/indexing/basic-index.js';

const NOT_AN_INTEGER = Number.NaN;

const MAX_REMEMBERED = 512;
const [PLUS, MINUS, ZERO] = ['+', '-', '0'].map((character) => character.charCodeAt(0));

function failText(text: string): never {
  return fail('ERR_ND_INDEX', `${show(text)} is not an index; write it like '1:-1, ::2, ...'`);
}

/** The integer from `begin` to `end`, or undefined if there is only white space. */
function integerIn(text: string, begin: number, end: number): number | undefined {
  if (begin === end) return undefined;
  const sign = text.charCodeAt(begin);
  const first = sign === PLUS || sign === MINUS ? begin + 1 : begin;
  let value = 0;
  let at = first;
  for (; at < end; at++) {
    const digit = text.charCodeAt(at) - ZERO;
    if (digit < 0 || digit > 9) break;
    value = 10 * value + digit;
  }
  if (at === end && at > first) return sign === MINUS ? 0 - value : value;
  const trimmed = text.slice(begin, end).trim();
  return trimmed.length < end - begin ? integerIn(trimmed, 0, trimmed.length) : NOT_AN_INTEGER;
}

/** Where the next `mark` is, or `end`. */
function find(text: string, mark: string, begin: number, end: number): number {
  let at = begin;
  while (at < end && text[at] !== mark) at++;
  return at;
}

function parsePart(text: string, begin: number, end: number): BasicIndex {
  const colon = find(text, ':', begin, end);
  const start = integerIn(text, begin, colon);
  if (colon === end) {
    if (start !== undefined && !Number.isNaN(start)) return start;
    const word = text.slice(begin, end).trim();
    if (word === '...') return '...';
    return word === 'null' || word === 'None' ? null : failText(text);
  }
  const second = find(text, ':', colon + 1, end);
  const stop = integerIn(text, colon + 1, second);
  const step = (second < end ? integerIn(text, second + 1, end) : undefined) ?? 1;
  if (Number.isNaN(start) || Number.isNaN(stop) || Number.isNaN(step)) failText(text);
  if (step === 0) fail('ERR_ND_INDEX', `the step in ${show(text)} must not be 0`);
  return { start, stop, step };
}

// Loops index with the same few strings, and looking one up is quicker still than parsing it.
let remembered = new Map<string, readonly BasicIndex[]>();

/** Python's syntax, with commas between axes. */
export function parseIndex(text: string): readonly BasicIndex[] {
  const known = remembered.get(text);
  if (known !== undefined) return known;
  const indices: BasicIndex[] = [];
  for (let begin = 0; begin <= text.length; ) {
    const end = find(text, ',', begin, text.length);
    indices.push(parsePart(text, begin, end));
    // A space is usual after a comma.
    begin = text[end + 1] === ' ' ? end + 2 : end + 1;
  }
  if (remembered.size === MAX_REMEMBERED) remembered = new Map();
  remembered.set(text, indices);
  return indices;
}
