// Makes one call, and judges what came of it.

import { types } from 'node:util';
import * as nd from 'stridewise';
import { release } from './open-files.mjs';
import { isPoisoned, poisonPool } from './poison.mjs';
import { Scene } from './scene.mjs';
import { ACTS, OwnError } from './traps.mjs';

const MAX_READ = 4096;

function tracing(scene, call) {
  scene.isTracing = true;
  try {
    return call();
  } finally {
    scene.isTracing = false;
  }
}

const MODES = {
  eager: (_scene, call, values) => call(values),
  scope(_scene, call, values) {
    let result;
    // A scope refuses a promise, but a job may be started inside one.
    nd.scope(() => {
      result = call(values);
      return types.isPromise(result) ? undefined : result;
    });
    return result;
  },
  compile: (scene, call, values) => nd.compile(() => tracing(scene, () => call(values)))(),
  compileArguments: (scene, call, values) =>
    nd.compile((...given) => tracing(scene, () => call(given)))(...values),
  offload: (scene, call, values) => nd.offload(() => tracing(scene, () => call(values))),
};

function isAllowed(error) {
  if (error instanceof OwnError || /^ERR_ND_[A-Z_]+$/.test(error?.code)) return true;
  if (error?.code === 'ERR_ASSERTION' && /^assert\w+: /.test(error.message)) return true;
  // Thrown by an example's own function, which was compiled and then given the wrong arguments.
  if (/^.*\n.*eval at recordSeeds/.test(error?.stack)) return true;
  // The file system's own errors, and what a revoked proxy or a counterfeit's getter throws.
  const fromValue = /proxy that has been revoked|incompatible receiver \[object Object\]/;
  return error?.syscall !== undefined || fromValue.test(error?.message);
}

/** The first few arrays in a result, short of the caller's own objects. */
function arraysIn(result, found = [], depth = 0) {
  if (nd.isNDArray(result)) found.push(result);
  else if (depth < 2 && !types.isProxy(result) && typeof result === 'object' && result !== null) {
    if (ArrayBuffer.isView(result)) return found;
    for (const key of Object.keys(result).slice(0, 8)) {
      arraysIn(Object.getOwnPropertyDescriptor(result, key).value, found, depth + 1);
    }
  }
  return found;
}

function showsStaleMemory(x) {
  try {
    return x.size <= MAX_READ && isPoisoned(x.toTypedArray());
  } catch (error) {
    // It may be a view of an argument that a trap took away.
    if (isAllowed(error)) return false;
    throw error;
  }
}

function isAlive(x) {
  try {
    return x.item(0) === 1;
  } catch {
    return false;
  }
}

function faultIn(scene, outcome, arrays) {
  if ('error' in outcome) {
    const { error } = outcome;
    if (!isAllowed(error)) return `an error with no code: ${error?.stack ?? String(error)}`;
    if (scene.hasChanged) return 'it failed, and changed an array';
  }
  if (arrays.some(showsStaleMemory)) return 'its result shows stale memory';
  if (!scene.usersOwn.every(isAlive)) return "it disposed an array that the caller's code made";
  return undefined;
}

/** Resolves with `error` or the `result`'s shape and dtype, and a `fault` if either is wrong. */
export async function attempt({ target, self, args, mode = 'eager', afterwards }, folder) {
  const scene = new Scene(
    folder,
    mode === 'eager' && !/^(scope|compile|offload)/.test(target.name),
  );
  const prepared = await target.prepare?.(folder);
  const receiver = prepared ?? (self && scene.build(self));
  const values = args.map((arg) => scene.build(arg));
  const outcome = {};
  let arrays = [];
  poisonPool();
  scene.isArmed = true;
  try {
    let result = MODES[mode](scene, (given) => target.call(receiver, given), values);
    if (types.isPromise(result)) {
      if (afterwards !== undefined) ACTS[afterwards](scene);
      result = await result;
    }
    if (/^(open|createWriter)$/.test(target.name)) await release(result);
    if (types.isGeneratorObject(result)) result = [result.next().value, result.next().value];
    arrays = arraysIn(result);
    outcome.isSmall = arrays.every(({ size }) => size <= MAX_READ);
    if (nd.isNDArray(result)) outcome.result = { dtype: result.dtype, shape: [...result.shape] };
  } catch (error) {
    outcome.error = error;
  }
  scene.isArmed = false;
  if (prepared) await release(prepared);
  outcome.fault = faultIn(scene, outcome, arrays);
  for (const x of arrays) x.dispose();
  scene.dispose();
  return outcome;
}
