// Everything that can be called, found by walking the module and what it returns.

import * as nd from 'stridewise';
import { FILE_MEMBERS } from './open-files.mjs';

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

function addExports(namespace, prefix) {
  for (const [key, value] of Object.entries(namespace)) {
    const name = prefix + key;
    if (key === 'default' || key === 'module.exports') continue;
    if (typeof value === 'object' && value !== null) addExports(value, `${name}.`);
    else if (typeof value !== 'function') continue;
    else if (isClass(value)) addMembers(name, value.prototype);
    else targets.set(name, { name, call: (_self, args) => value(...args) });
  }
}

addExports(nd, '');
for (const target of FILE_MEMBERS) targets.set(target.name, target);
