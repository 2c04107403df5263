// A *tree* is an array, or a list or plain object of trees, such as a model's parameters. Its arrays are
// its *leaves*. `null` and `undefined` stand for no array, and keep their places.

import { types } from 'node:util';
import { fail, show } from '../../core/errors.js';
import { isNDArray } from '../../core/ndarray.js';
import { isScalar } from '../../core/scalar.js';
import type { View } from '../../core/view.js';
import { isPlainObject, readingUserValues } from '../../memory/scope.js';
import { toView } from './convert.js';

const MAX_DEPTH = 64;
const MAX_LEAVES = 2 ** 20;

type Branch = unknown[] | Record<string, unknown>;

/** Whether there is an NDArray in these lists and objects. A larger tree could not be read anyway. */
function holdsNDArray(root: Branch): boolean {
  let visits = 0;
  const search = (value: unknown, depth: number): boolean => {
    if (typeof value !== 'object' || depth > MAX_DEPTH) return false;
    if (!Array.isArray(value) && !isPlainObject(value)) return isNDArray(value);
    const members: unknown[] = Array.isArray(value) ? value : Object.values(value);
    for (let at = 0; at < members.length && visits++ < MAX_LEAVES; at++) {
      if (search(members[at], depth + 1)) return true;
    }
    return false;
  };
  return search(root, 0);
}

/** A list of numbers is one array, as everywhere else. */
function isBranch(value: unknown): value is Branch {
  if (!Array.isArray(value)) return isPlainObject(value) && !isScalar(value);
  let first: unknown = value;
  for (let depth = 0; Array.isArray(first) && depth < MAX_DEPTH; depth++) first = first[0];
  return !isScalar(first) || holdsNDArray(value);
}

const LEAF = Symbol('leaf');

const pathTo = (path: string, branch: Branch, key: string): string =>
  Array.isArray(branch) ? `${path}[${key}]` : `${path}.${key}`;

/** The leaves of a tree, and the lists and objects around them. Each getter is read once. */
export class Tree {
  readonly leaves: unknown[] = [];
  /** For messages, such as `params.layers[0].weight`. */
  readonly paths: string[] = [];
  readonly #name: string;
  readonly #skeleton: unknown;
  #visits = 0;

  constructor(value: unknown, name: string) {
    this.#name = name;
    this.#skeleton = readingUserValues((root) => this.#read(root, name, 0), value);
  }

  /** A tree of the same form, with these leaves. */
  rebuild(leaves: readonly unknown[]): unknown {
    let next = 0;
    const build = (node: unknown): unknown => {
      if (node === LEAF) return leaves[next++];
      if (Array.isArray(node)) return node.map(build);
      if (!isPlainObject(node)) return node;
      return Object.fromEntries(Object.entries(node).map(([key, each]) => [key, build(each)]));
    };
    return build(this.#skeleton);
  }

  /**
   * What `other` has in the place of each leaf. Its keys may come in any order. A part of it for which
   * `standsForAll` is true is repeated for every leaf beneath that place.
   */
  align(other: unknown, name: string, standsForAll = (_: unknown): boolean => false): unknown[] {
    const found: unknown[] = [];
    const visit = (node: unknown, value: unknown, path: string): void => {
      if (node === LEAF) found.push(value);
      if (node === LEAF || node === null || node === undefined) return;
      const branch = node as Record<string, unknown>;
      const isRepeated = standsForAll(value);
      if (!isRepeated) this.#requireAlike(branch, value, path);
      for (const key of Object.keys(branch)) {
        const part = isRepeated ? value : (value as typeof branch)[key];
        visit(branch[key], part, pathTo(path, branch, key));
      }
    };
    readingUserValues((root) => visit(this.#skeleton, root, name), other);
    return found;
  }

  #requireAlike(branch: Branch, value: unknown, path: string): void {
    const keys = Object.keys(branch);
    const isAlike = Array.isArray(branch)
      ? Array.isArray(value) && value.length === branch.length
      : isPlainObject(value) &&
        Object.keys(value).length === keys.length &&
        keys.every((key) => Object.hasOwn(value, key));
    if (isAlike) return;
    const expected = Array.isArray(branch) ? `a list of ${keys.length}` : `{ ${keys.join(', ')} }`;
    const given = isPlainObject(value) ? `{ ${Object.keys(value).join(', ')} }` : show(value);
    fail('ERR_ND_ARGUMENT', `${path} must be ${expected}, as in ${this.#name}, got ${given}`);
  }

  #read(value: unknown, path: string, depth: number): unknown {
    if (depth > MAX_DEPTH || ++this.#visits > MAX_LEAVES) {
      fail('ERR_ND_ARGUMENT', `${this.#name} is circular, or has too many levels or entries`);
    }
    if (value === null || value === undefined) return value;
    if (!isBranch(value)) {
      this.leaves.push(value);
      this.paths.push(path);
      return LEAF;
    }
    const read = (key: string | number, each: unknown): unknown =>
      this.#read(each, pathTo(path, value, `${key}`), depth + 1);
    if (!Array.isArray(value)) {
      return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, read(key, each)]));
    }
    const list: unknown[] = [];
    for (let at = 0, { length } = value; at < length; at++) list.push(read(at, value[at]));
    return list;
  }
}

/** Whether a leaf can be read as an array. */
export function isArrayLike(leaf: unknown): boolean {
  return isNDArray(leaf) || isScalar(leaf) || Array.isArray(leaf) || types.isTypedArray(leaf);
}

/** The arrays of a tree that may hold nothing else. */
export function viewsOf({ leaves, paths }: Pick<Tree, 'leaves' | 'paths'>): View[] {
  return leaves.map((leaf, at) =>
    isArrayLike(leaf)
      ? toView(leaf)
      : fail('ERR_ND_ARGUMENT', `${paths[at]} must be an array, got ${show(leaf)}`),
  );
}
