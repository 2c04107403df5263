// Valid calls of every target, recorded while the examples in the doc comments run.

import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { types } from 'node:util';
import * as nd from 'stridewise';
import { array, list, listsAsArray, made, recipeOfArray, record, value } from './recipes.mjs';
import { addMembers, targets } from './targets.mjs';

/** Forms that no example shows. */
const MORE_EXAMPLES = [
  `const x = nd.arange(6).reshape([2, 3]);
   x.get(1, '::-1'); x.get('...', null, [0, 2]); x.get(x.greater(2)); x.get([1, 0], [2, 1]);
   x.set(0, '1:', [7, 8]); x.set([1, 0], [2, 1], 5); x.set(x.greater(2), 0); x.item(1, 2);
   x.compress([true, false], { axis: 0 });`,
  `const x = nd.arange(8).reshape([2, 4]);
   x.view('uint8').view('float32'); x.view('complex128'); x.view('bool');
   x.sum(0, { keepdims: true }); nd.stack([x, x], 1, { dtype: 'float32' });
   nd.testing.assertAllclose(x, x, { atol: 0.5, equalNan: false, strict: true, errMsg: 'x' });`,
  `const x = nd.array([[1, 2, 3], [4, 5, 6]], { dtype: 'uint8' });
   for (const op of ['multiply', 'fmax', 'logicalAnd', 'bitwiseXor', 'lcm', 'logaddexp']) {
     nd.ufunc.reduce(op, x, { initial: 1, where: [true, false, true] });
     nd.ufunc.accumulate(op, x, 1); nd.ufunc.reduceat(op, x, [1, 0, 1], 1); nd.ufunc.outer(op, x, x);
   }
   for (const op of ['subtract', 'multiply', 'maximum']) nd.ufunc.at(op, x, [1, 0], [0, 2], 1);`,
  `nd.fromArrow({ type: { typeId: 16, listSize: 2, valueType: { typeId: 3, precision: 2 } },
     data: [{ length: 2, offset: 0, nullCount: 1, nullBitmap: new Uint8Array([1]),
       children: [{ offset: 0, nullCount: 0, values: new Float64Array(4) }] }] }, { nulls: 0 });`,
  `nd.decode(nd.encode([1, 2], 'npy'), 'npy');
   nd.decode(nd.encode({ a: [1] }, 'safetensors'), 'safetensors');`,
  `const optimizer = nd.optim.adam({ w: nd.ones(2), b: [nd.ones(1, { dtype: 'float16' })] });
   optimizer.step({ w: nd.ones(2), b: [[1]] }); optimizer.loadStateDict(optimizer.stateDict());`,
  `nd.compile((a, { b }) => [a.add(b).exp().sum(), a.T]).explain(nd.ones(2), { b: nd.ones(2) });`,
];

/** Tried on a member that no example calls. */
const GUESSES = [[], [value(0)], [value('number')]];

function examplesInSources() {
  const root = new URL('../../lib/', import.meta.url);
  const files = readdirSync(root, { recursive: true }).filter((file) => file.endsWith('.ts'));
  const text = files.sort().map((file) => readFileSync(new URL(file, root), 'utf8'));
  return [...text.join('').matchAll(/@example([\s\S]*?)\*\//g)].map(([, example]) =>
    example.replace(/^\s*\*/gm, '').replace(/\/\/ =>.*/g, ';'),
  );
}

const isPlain = (object) => Object.getPrototypeOf(object) === Object.prototype;
const isFileName = (text) => /^\w+\.(np[yz]|safetensors|[ct]sv)$/.test(text);

class Recorder {
  seeds = new Map();
  /** The recipes of objects that the library made, such as generators. */
  #origins = new Map();
  #restorers = [];
  #patched = new Set();
  #depth = 0;

  recipeOf(given) {
    if (typeof given === 'string' && isFileName(given)) return { kind: 'path', name: given };
    if (Object(given) !== given) return value(given);
    if (this.#origins.has(given)) return this.#origins.get(given);
    if (nd.isNDArray(given)) return recipeOfArray(given);
    if (types.isTypedArray(given)) return { ...recipeOfArray(nd.array(given)), memory: 'bare' };
    if (types.isAnyArrayBuffer(given)) {
      return { ...recipeOfArray(nd.array(new Uint8Array(given))), memory: 'buffer' };
    }
    if (Array.isArray(given)) return list(given.map((item) => this.recipeOf(item)));
    if (!isPlain(given)) return made(given.constructor.name, () => given);
    const entries = Object.entries(given).map(([key, field]) => [key, this.recipeOf(field)]);
    return record(Object.fromEntries(entries));
  }

  add(call) {
    const known = this.seeds.get(call.target) ?? [];
    if (known.length < 8) this.seeds.set(call.target, [...known, call]);
  }

  /** `run`, which also records the calls that an example makes of it. */
  observed(target, run, receiver) {
    const recorder = this;
    return function (...args) {
      if (recorder.#depth > 0) return run.apply(this, args);
      recorder.#depth++;
      try {
        const owner = receiver ?? (target.owner && this);
        const self = owner && recorder.recipeOf(owner);
        const call = { target, self, args: args.map((arg) => recorder.recipeOf(arg)) };
        const result = run.apply(this, args);
        recorder.add(call);
        return recorder.#follow(call, args, result);
      } finally {
        recorder.#depth--;
      }
    };
  }

  /** The members of a result, such as a generator or a compiled function, are targets too. */
  #follow({ target }, args, result) {
    const isData = Object(result) !== result || nd.isNDArray(result) || Array.isArray(result);
    if (isData || isPlain(result) || types.isPromise(result) || ArrayBuffer.isView(result)) {
      return result;
    }
    if (target.owner !== undefined) return result;
    this.#origins.set(
      result,
      made(`result of ${target.name}`, () => target.call(undefined, args)),
    );
    if (typeof result !== 'function') {
      const owner = Object.getPrototypeOf(result);
      if (!this.#patched.has(owner)) addMembers(`${target.name}()`, owner);
      this.patch(owner);
      return result;
    }
    const name = `${target.name}()`;
    if (!targets.has(name)) targets.set(name, { name, call: (self, rest) => self(...rest) });
    addMembers(name, result);
    const members = Object.keys(result).map((key) => [
      key,
      this.observed(targets.get(`${name}#${key}`), result[key], result),
    ]);
    const observed = this.observed(targets.get(name), result, result);
    return Object.assign(observed, Object.fromEntries(members));
  }

  patch(owner) {
    if (this.#patched.has(owner)) return;
    this.#patched.add(owner);
    for (const target of targets.values()) {
      if (target.owner !== owner || target.isGetter) continue;
      const original = owner[target.key];
      owner[target.key] = this.observed(target, original);
      this.#restorers.push(() => Reflect.set(owner, target.key, original));
    }
  }

  observedModule(namespace, prefix = '') {
    const entries = Object.entries(namespace).map(([key, member]) => {
      const target = targets.get(prefix + key);
      const isNamespace = typeof member === 'object' && member !== null;
      if (isNamespace) return [key, this.observedModule(member, `${prefix}${key}.`)];
      return [key, target ? this.observed(target, member) : member];
    });
    return Object.fromEntries(entries);
  }

  finish() {
    for (const restore of this.#restorers) restore();
    this.#depth = Infinity;
  }

  /** A method of arrays takes its function's calls, and any other member takes guesses. */
  seedMember(target) {
    const origin = [...this.#origins].find(
      ([each]) => Object.getPrototypeOf(each) === target.owner,
    );
    const self = origin?.[1] ?? array('float64', [1, 1], [2]);
    const calls = origin ? undefined : this.seeds.get(targets.get(target.key));
    for (const { args } of calls ?? []) {
      const first = { ...listsAsArray(args[0]), memory: 'private' };
      if (first.kind === 'array') this.add({ target, self: first, args: args.slice(1) });
    }
    if (this.seeds.has(target)) return;
    for (const args of GUESSES) this.add({ target, self, args });
  }

  /** A function that no example calls takes the calls of its namesake, or else one array. */
  seedFunction(target) {
    const name = target.name.split('.').at(-1);
    const calls =
      this.seeds.get(targets.get(name)) ?? this.seeds.get(targets.get(`NDArray#${name}`));
    for (const { self, args } of calls ?? [{ args: [array('float64', [2], [1, 2])] }]) {
      this.add({ target, args: self ? [self, ...args] : args });
    }
  }
}

/** The examples write their files to the current folder. Returns the calls of each target. */
export async function recordSeeds() {
  const recorder = new Recorder();
  for (const { owner } of [...targets.values()]) if (owner) recorder.patch(owner);
  const scope = {
    nd: recorder.observedModule(nd),
    require: createRequire(import.meta.url),
    console: { log() {} },
  };
  for (const example of [...MORE_EXAMPLES, ...examplesInSources()]) {
    try {
      const body = `return (async () => {${example}\n})()`;
      await new Function(...Object.keys(scope), body)(...Object.values(scope));
    } catch {
      // Some show an error. A target that is left with no valid call fails the run.
    }
  }
  recorder.finish();
  for (const target of targets.values()) {
    for (const args of target.examples ?? []) recorder.add({ target, args });
    if (!target.owner && !recorder.seeds.has(target)) recorder.seedFunction(target);
  }
  for (const target of targets.values()) if (target.owner) recorder.seedMember(target);
  return recorder.seeds;
}
