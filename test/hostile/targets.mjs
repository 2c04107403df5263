// Everything that can be called, found by walking the module and what it returns.

import * as nd from 'stridewise';
import { FILE_MEMBERS } from './open-files.mjs';
import { array, list, record, value } from './recipes.mjs';

/** By name: `{ name, call(self, args) }`, and for a member its `owner` and `key`. */
export const targets = new Map();

const isClass = (value) => /^class\b/.test(Function.prototype.toString.call(value));

/** Adds the methods and getters of a prototype, or those of a function that has some. */
export function addMembers(prefix, owner) {
  for (const key of Reflect.ownKeys(owner)) {
    const { value, get } = Object.getOwnPropertyDescriptor(owner, key);
    const member = get ?? value;
    const name = `${prefix}#${String(key)}`;
    if (key === 'constructor' || typeof member !== 'function' || targets.has(name)) continue;
    const call =
      typeof owner === 'function'
        ? (self, args) => self[key](...args)
        : (self, args) => member.apply(self, args);
    targets.set(name, { name, owner, key, call, isGetter: get !== undefined });
  }
}

const BYTES = array('uint8', [2, 3], [1, 2, 3]);
const INDICES = list([value(1), value(0), value(1)]);
const ALONG_ROWS = record({ axis: value(1) });

/** Valid calls of the ufunc methods, for whichever op: all of them take bytes. */
const UFUNC_EXAMPLES = {
  outer: [[BYTES, BYTES]],
  at: [
    [BYTES, INDICES, value(1)],
    [BYTES, INDICES, INDICES, array('uint8', [3], [2])],
  ],
  reduce: [[BYTES], [BYTES, record({ initial: value(1), where: array('bool', [3], [1, 0]) })]],
  accumulate: [[BYTES], [BYTES, ALONG_ROWS]],
  reduceat: [[BYTES, INDICES, ALONG_ROWS]],
};

function addFunction(name, run) {
  targets.set(name, { name, call: (_self, args) => run(...args) });
  for (const key of Object.keys(run)) {
    const call = (_self, args) => run[key](...args);
    targets.set(`${name}.${key}`, { name: `${name}.${key}`, call, examples: UFUNC_EXAMPLES[key] });
  }
}

function addExports(namespace, prefix) {
  for (const [key, member] of Object.entries(namespace)) {
    const name = prefix + key;
    if (key === 'default' || key === 'module.exports') continue;
    if (typeof member === 'object' && member !== null) addExports(member, `${name}.`);
    else if (typeof member !== 'function') continue;
    else if (isClass(member)) addMembers(name, member.prototype);
    else addFunction(name, member);
  }
}

addExports(nd, '');
for (const target of FILE_MEMBERS) targets.set(target.name, target);
