// User code that runs in the middle of a call, and what it does there.

import * as nd from 'stridewise';
import { poisonPool } from './poison.mjs';

/** May pass through any call. */
export class OwnError extends Error {}

export const ACTS = {
  nothing() {},
  throw() {
    throw new OwnError();
  },
  dispose(scene) {
    for (const x of scene.handles) x.dispose();
    if (!scene.isTracing) poisonPool();
  },
  detach(scene) {
    for (const buffer of scene.buffers) scene.detach(buffer);
  },
  shrink(scene) {
    for (const buffer of scene.buffers) scene.shrink(buffer);
  },
  exposeAndDetach(scene) {
    if (!scene.isTracing) for (const base of scene.bases) scene.detach(scene.expose(base));
  },
  emptyLists(scene) {
    for (const items of scene.lists) items.length = 0;
  },
  growLists(scene) {
    for (const items of scene.lists) items.push(7);
  },
  spoilLists(scene) {
    for (const items of scene.lists) items.fill(2 ** 40);
  },
  makeArray(scene) {
    if (scene.isEager) scene.usersOwn.push(nd.arange(3).add(1));
  },
  callLibrary() {
    nd.scope(() => nd.compile((x) => x.multiply(2).sum())(nd.ones([2, 3])));
    nd.trim();
  },
  abort(scene) {
    scene.controller.abort(new OwnError());
  },
};

const isRecord = (inner) => inner?.constructor === Object;

/** Each element or field behind a getter, which from the trigger on may give another value. */
function withGetters(target, inner, trigger, replacement) {
  for (const key of Object.keys(inner)) {
    const get = () => (trigger() && replacement !== undefined ? replacement : inner[key]);
    Object.defineProperty(target, key, { get, set() {}, enumerable: true, configurable: true });
  }
  return target;
}

function getters(inner, trigger, replacement) {
  if (isRecord(inner)) return withGetters({}, inner, trigger, replacement);
  return withGetters([], Array.isArray(inner) ? inner : [inner], trigger, replacement);
}

/** A typed array or a buffer whose own properties hide the real ones. */
function lying(inner, trigger, lie) {
  if (!ArrayBuffer.isView(inner) && !(inner instanceof ArrayBuffer)) return getters(inner, trigger);
  for (const key of ['length', 'byteLength', 'byteOffset']) {
    const real = inner[key];
    Object.defineProperty(inner, key, { get: () => (trigger() ? lie : real), configurable: true });
  }
  return inner;
}

/** `trigger` says whether the act has been done. */
export const WRAPPERS = {
  getter: getters,
  fickleGetter: (inner, trigger) => getters(inner, trigger, -(2 ** 33)),
  inheritedGetter: (inner, trigger) =>
    isRecord(inner) ? Object.create(Object.create(getters(inner, trigger))) : inner,
  proxy(inner, trigger) {
    const forward =
      (name) =>
      (...args) => {
        trigger();
        return Reflect[name](...args);
      };
    const traps = ['get', 'has', 'ownKeys', 'getPrototypeOf'].map((name) => [name, forward(name)]);
    return new Proxy(Object(inner) === inner ? inner : [inner], Object.fromEntries(traps));
  },
  valueOf(inner, trigger) {
    const convert = () => {
      trigger();
      return Object(inner) === inner ? 1 : inner;
    };
    return { valueOf: convert, toString: convert, [Symbol.toPrimitive]: convert };
  },
  iterator(inner, trigger) {
    const items = Array.isArray(inner) ? inner : [inner];
    return Object.assign([...items], {
      *[Symbol.iterator]() {
        for (const item of items.slice()) yield trigger() ? [item] : item;
      },
    });
  },
  callback: (inner, trigger) => () => {
    trigger();
    return inner;
  },
  longer: (inner, trigger) => lying(inner, trigger, 4096),
  negative: (inner, trigger) => lying(inner, trigger, -8),
};
