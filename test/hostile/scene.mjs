// The values of one call, made from their recipes, and what is needed to harm and to check them.

import { join } from 'node:path';
import * as nd from 'stridewise';
import { sizeOf } from './recipes.mjs';
import { ACTS, WRAPPERS } from './traps.mjs';

const reversed = (x) => (x.ndim === 0 ? x : nd.flip(x));

export const VIEWS = {
  same: (x) => x,
  reversed,
  transposed: (x) => x.T,
  shifted: (x) => (x.ndim === 0 ? x : x.get('1:')),
};

/** The shape to allocate, and the view of it that has the shape wanted. */
export const LAYOUTS = {
  C: (shape) => [shape, VIEWS.same],
  F: (shape) => [shape.toReversed(), VIEWS.transposed],
  reversed: (shape) => [shape, reversed],
  stepped: (shape) => [[...shape, 2], (x) => x.get('...', 1)],
  broadcast: (shape) => [shape.map((size) => Math.min(size, 1)), (x) => nd.broadcastTo(x, shape)],
};

const bytesOf = ({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength);

function newBuffer(memory, byteLength) {
  if (memory === 'shared') return new SharedArrayBuffer(byteLength);
  return new ArrayBuffer(byteLength, memory === 'fixed' ? {} : { maxByteLength: byteLength });
}

export class Scene {
  /** The arrays given to the call, and those whose views they are. */
  arrays = [];
  bases = [];
  handles = [];
  buffers = [];
  lists = [];
  /** Made by a trap, so the call must leave them alive. */
  usersOwn = [];
  isEager;
  isTracing = false;
  /** Traps go off only during the call. */
  isArmed = false;
  #folder;
  #controller;
  /** For each array, a function that reads its bytes, and what it gave at first. */
  #watched = [];
  #harmed = new Set();

  constructor(folder, isEager) {
    this.#folder = folder;
    this.isEager = isEager;
  }

  get controller() {
    this.#controller ??= new AbortController();
    return this.#controller;
  }

  build(recipe) {
    switch (recipe.kind) {
      case 'value':
        return recipe.value;
      case 'list':
        return this.lists[this.lists.push(recipe.items.map((item) => this.build(item))) - 1];
      case 'record':
        return Object.fromEntries(
          Object.entries(recipe.fields).map(([key, field]) => [key, this.build(field)]),
        );
      case 'array':
        return this.#array(recipe);
      case 'alias':
        return this.#alias(recipe);
      case 'path':
        return join(this.#folder, recipe.name);
      case 'trap':
        return this.#trap(recipe);
      default:
        return recipe.make(this);
    }
  }

  detach(buffer) {
    if (!(buffer instanceof ArrayBuffer) || this.#harmed.has(buffer)) return;
    this.#harmed.add(buffer);
    structuredClone(buffer, { transfer: [buffer] });
  }

  shrink(buffer) {
    if (!buffer.resizable || this.#harmed.has(buffer)) return;
    this.#harmed.add(buffer);
    buffer.resize(buffer.maxByteLength >> 1);
  }

  expose(base) {
    try {
      return base.data.buffer;
    } catch {
      return undefined;
    }
  }

  /** An array that was disposed or detached has no values to compare. */
  get hasChanged() {
    return this.#watched.some(([read, before]) => {
      try {
        return !read().equals(before);
      } catch (error) {
        if (/^ERR_ND_(DISPOSED|DETACHED)$/.test(error.code)) return false;
        throw error;
      }
    });
  }

  dispose() {
    for (const x of [...this.handles, ...this.usersOwn]) x.dispose();
  }

  #array({ dtype, shape, values, layout, memory, state }) {
    const [stored, viewOf] = LAYOUTS[layout](shape);
    const numbers = new Float64Array(sizeOf(stored));
    for (let index = 0; index < numbers.length; index++) {
      numbers[index] = values[(layout === 'stepped' ? index >> 1 : index) % values.length];
    }
    let base = nd.scope(() => nd.asarray(numbers, { shape: stored }).astype(dtype));
    const packed = base.toTypedArray();
    let bare;
    if (memory === 'private') {
      this.#watched.push([() => bytesOf(base.toTypedArray()), bytesOf(packed)]);
    } else {
      const buffer = newBuffer(memory, packed.byteLength);
      const bytes = new Uint8Array(buffer);
      const before = bytesOf(packed);
      bytes.set(before);
      base.dispose();
      base = nd.frombuffer(buffer, { dtype, shape: stored });
      if (memory === 'bare') bare = new packed.constructor(buffer, 0, packed.length);
      if (memory === 'buffer') bare = buffer;
      this.buffers.push(buffer);
      this.#watched.push([() => (this.#harmed.has(buffer) ? before : Buffer.from(bytes)), before]);
    }
    const x = viewOf(base);
    this.bases.push(base);
    this.handles.push(base, x);
    if (state === 'live') this.arrays.push(x);
    else if (state === 'disposed') x.dispose();
    else if (memory === 'private') this.detach(this.expose(base));
    else this[state === 'shrunk' ? 'shrink' : 'detach'](this.buffers.at(-1));
    return bare ?? x;
  }

  #alias({ index, view }) {
    if (this.arrays.length === 0) return undefined;
    const x = VIEWS[view](this.arrays[index % this.arrays.length]);
    this.handles.push(x);
    return x;
  }

  #trap({ how, act, after, inner }) {
    // Some oddities cannot be looked into.
    const isOpaque = inner.kind === 'made' || inner.kind === 'trap';
    if (isOpaque && how !== 'callback') return this.build(inner);
    let runs = 0;
    const trigger = () => {
      if (this.isArmed && runs++ === after) ACTS[act](this);
      return runs > after;
    };
    return WRAPPERS[how](this.build(inner), trigger);
  }
}
