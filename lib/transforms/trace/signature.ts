import { errorIn, show } from '../../core/errors.js';
import { peekView } from '../../core/ndarray.js';
import { SliceIndex } from '../../core/slice.js';
import type { View } from '../../core/view.js';
import { isPlainObject } from '../../memory/scope.js';
import { checkDepth, checkLength } from './tree.js';

const [ARRAY, LIST, OBJECT] = [Symbol('array'), Symbol('list'), Symbol('object')];
const SLICE = Symbol('slice');

/** All that a trace may depend on in a compiled function's arguments, and the arrays among them. */
export class Signature {
  readonly parts: unknown[] = [];
  readonly views: View[] = [];
  readonly #viewOf: (value: object) => View | undefined;

  /** `viewOf` gives nothing for a value that is not an array. */
  constructor(args: readonly unknown[], viewOf: (value: object) => View | undefined) {
    this.#viewOf = viewOf;
    for (const arg of args) this.#add(arg, 0);
  }

  matches(other: readonly unknown[]): boolean {
    const { parts } = this;
    if (parts.length !== other.length) return false;
    for (let index = 0; index < parts.length; index++) {
      if (!Object.is(parts[index], other[index])) return false;
    }
    return true;
  }

  /** The arguments again, with `replace` giving each array, so that getters are not read twice. */
  rebuild(replace: (view: View, index: number) => unknown): unknown[] {
    let at = 0;
    let arrays = 0;
    const bound = (): number | null => this.parts[at++] as number | null;
    const next = (): unknown => {
      const part = this.parts[at++];
      if (part === SLICE) return new SliceIndex(bound(), bound(), bound());
      if (part !== ARRAY && part !== LIST && part !== OBJECT) return part;
      const length = this.parts[at++] as number;
      if (part === LIST) return Array.from({ length }, next);
      if (part === OBJECT) {
        return Object.fromEntries(Array.from({ length }, () => [next(), next()]));
      }
      at += length;
      return replace(this.views[arrays], arrays++);
    };
    const args: unknown[] = [];
    while (at < this.parts.length) args.push(next());
    return args;
  }

  #add(value: unknown, depth: number): void {
    const { parts } = this;
    if (typeof value !== 'object' || value === null) {
      parts.push(value);
      return;
    }
    checkDepth(depth);
    const view = this.#viewOf(value);
    if (view !== undefined) {
      this.views.push(view);
      parts.push(ARRAY, 2 + 2 * view.rank, view.dtype, view.isWritable);
      for (let axis = 0; axis < view.rank; axis++)
        parts.push(view.shape[axis], view.strides[axis] + 0);
    } else if (value instanceof SliceIndex) {
      parts.push(SLICE, value.start, value.stop, value.step);
    } else if (Array.isArray(value)) {
      const { length } = value;
      checkLength(parts.push(LIST, length) + length);
      for (let index = 0; index < length; index++) this.#add(value[index], depth + 1);
    } else if (isPlainObject(value)) {
      const entries = Object.entries(value);
      checkLength(parts.push(OBJECT, entries.length));
      for (const [key, each] of entries) {
        parts.push(key);
        this.#add(each, depth + 1);
      }
    } else {
      const detail = 'cannot be compared by value; pass arrays, primitives, lists or plain objects';
      throw errorIn('compile', 'ERR_ND_ARGUMENT', `the argument ${show(value)} ${detail}`);
    }
  }
}

/** The arguments' views, if all are arrays and have this signature. It is quicker than building one. */
export function viewsMatching(
  parts: readonly unknown[],
  args: readonly unknown[],
): View[] | undefined {
  const views: View[] = new Array(args.length);
  let at = 0;
  for (let index = 0; index < args.length; index++) {
    const view = peekView(args[index]);
    if (view === undefined || !view.storage.hasValues()) return undefined;
    const { shape, strides } = view;
    if (parts[at++] !== ARRAY || parts[at++] !== 2 + 2 * shape.length) return undefined;
    if (parts[at++] !== view.dtype || parts[at++] !== view.isWritable) return undefined;
    for (let axis = 0; axis < shape.length; axis++) {
      if (parts[at++] !== shape[axis] || parts[at++] !== strides[axis]) return undefined;
    }
    views[index] = view;
  }
  return at === parts.length ? views : undefined;
}
