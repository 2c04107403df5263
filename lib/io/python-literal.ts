// The part of Python's literal syntax that a .npy header uses.

import { show } from '../core/errors.js';
import { failFormat } from './source.js';

type Literal = string | number | boolean | null | Literal[] | Map<Literal, Literal>;

const MAX_DEPTH = 32;
const CLOSERS = new Map([
  ['(', ')'],
  ['[', ']'],
  ['{', '}'],
]);
const WORDS = new Map<string, Literal>([
  ['True', true],
  ['False', false],
  ['None', null],
]);
const TOKEN = /u?'(?:[^'\\]|\\.)*'|u?"(?:[^"\\]|\\.)*"|\w+|\S/g;

/** Tuples and lists become arrays. Escapes stay as written, since no supported value has one. */
export function parseLiteral(text: string, label: string): Literal {
  const tokens = text.match(TOKEN) ?? [];
  let at = 0;

  const failAt = (token: string | undefined): never =>
    failFormat(`${label} has a malformed header: unexpected ${token ? show(token) : 'end'}`);
  const skip = (token: string): boolean => tokens[at] === token && ++at > 0;

  const readItems = (closer: string, readItem: () => void): void => {
    while (!skip(closer)) {
      readItem();
      if (!skip(',') && tokens[at] !== closer) failAt(tokens[at]);
    }
  };

  const readDictionary = (depth: number): Literal => {
    const entries = new Map<Literal, Literal>();
    readItems('}', () => {
      const key = readValue(depth);
      if (entries.has(key) || !skip(':')) failAt(tokens[at - 1]);
      entries.set(key, readValue(depth));
    });
    return entries;
  };

  const readValue = (depth: number): Literal => {
    const token = tokens[at++] ?? failAt(undefined);
    const closer = CLOSERS.get(token);
    if (closer !== undefined && depth < MAX_DEPTH) {
      if (closer === '}') return readDictionary(depth + 1);
      const items: Literal[] = [];
      readItems(closer, () => items.push(readValue(depth + 1)));
      return items;
    }
    if (/^u?['"]./.test(token)) return token.slice(token[0] === 'u' ? 2 : 1, -1);
    // Python 2 wrote long integers with an L.
    if (/^\d+L?$/.test(token)) return Number.parseInt(token, 10);
    return WORDS.has(token) ? (WORDS.get(token) as Literal) : failAt(token);
  };

  const value = readValue(0);
  return at === tokens.length ? value : failAt(tokens[at]);
}
