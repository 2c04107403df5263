// The methods of binary ops, such as `add.reduce`. Each is documented once, for all its ops.
import { checker, compare, entries, isValue } from '../support/public-api.mjs';
import { signaturesOf } from './calls.mjs';

/** @typedef {import('../support/public-api.mjs').Entry} Entry */

/**
 * The methods of an exported function, in the order of their names.
 * @param {Entry} entry
 */
export function methodsOf({ symbol }) {
  if (!isValue(symbol) || signaturesOf(symbol).length === 0) return [];
  const methods = checker.getTypeOfSymbol(symbol).getProperties();
  return methods.toSorted((a, b) => compare(a.name, b.name));
}

/** The op that stands for the others in a method's signature. It has every method. */
export const MODEL = 'add';

const model = /** @type {Entry} */ (entries.find(({ name }) => name === MODEL));

/** @type {(Entry & { owners: Entry[] })[]} */
export const ufuncMethods = methodsOf(model).map((symbol) => ({
  name: symbol.name,
  symbol,
  members: [],
  owners: entries.filter((entry) => methodsOf(entry).some(({ name }) => name === symbol.name)),
}));
