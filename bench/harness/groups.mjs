/** What a file in bench/groups exports, and the discovery of those files. */

import { readdirSync } from 'node:fs';
import { PYTHON_LIBRARIES } from './libraries.mjs';

/** @typedef {import('./libraries.mjs').PythonLibrary} PythonLibrary */

/**
 * One computation, written for each library. Each must make a new, C-ordered result, or several,
 * unless it sets `isView` or `writes`.
 *
 * @typedef {object} Workload
 * @property {string} name
 * @property {Partial<Record<string, import('./inputs.mjs').InputSpec>>} inputs
 * @property {Record<string, number>} [constants] Plain numbers, passed along with the inputs.
 * @property {(inputs: Record<string, any>) => unknown} [setup] Runs once, untimed.
 * @property {(inputs: Record<string, any>, fromSetup: any) => unknown} ours
 * @property {string} [numpy] A Python expression over the inputs, `np` and `scipy`.
 * @property {string | null} [torch] Over the inputs and `torch`. Null leaves the peer out.
 * @property {string} [jaxJit] Over the inputs and `jnp`, to be compiled by `jax.jit`.
 * @property {string | null} [faiss] Over the inputs and `faiss`.
 * @property {string | null} [opencv] Over the inputs, `cv2` and `np`.
 * @property {string} [onnx] Over the inputs, `ort`, `torch` and `np`.
 * @property {Partial<Record<PythonLibrary, string>>} [pythonSetup] Statements that run once, untimed.
 * @property {string} [pythonFile] A file whose functions the Python expressions may call.
 * @property {string} [numpyTs] The body of an arrow function, over the inputs, `np` and `tmp`.
 * @property {string} [tfjs] Over the inputs and `tf`.
 * @property {string} [jax] Over the inputs, `np`, `nn` and `lax`. Each of these three is left out
 *   where the library lacks the op or the dtype. With none of them, no JavaScript peer is timed.
 * @property {boolean} [isView] The result is a view of an input.
 * @property {string} [writes] The input that is changed and is the result. Python has a statement.
 * @property {number} [tolerance] Error allowed, relative to the largest value. Default: none.
 * @property {number[]} [compare] Which of several results must agree. Default: all.
 */

/** @typedef {<T>(usual: T, odd: T) => T} Pick Gives its second argument under `--odd`. */

/**
 * @typedef {object} Group
 * @property {string} title
 * @property {number} order Its place among the groups.
 * @property {{ mean: number, worst: number }} goal Speeds: geometric mean, and lowest.
 * @property {PythonLibrary[]} [peers] Speed is against the fastest. Default: NumPy and PyTorch.
 * @property {Partial<Record<PythonLibrary, string>>} [peerNames] In place of their usual names.
 * @property {boolean} [dropResults] Leave our results to the collector, not to `scope`.
 * @property {boolean} [wholePrograms] Time first calls too, and no copy.
 * @property {(pick: Pick) => Workload[]} workloads
 */

/**
 * @typedef {Omit<Group, 'workloads'>
 *   & { name: string, odd: boolean, peers: PythonLibrary[], workloads: Workload[] }
 *   & { peerNames: Record<PythonLibrary, string> }} LoadedGroup
 */

const DIRECTORY = new URL('../groups/', import.meta.url);

/**
 * @param {boolean} odd
 * @returns {Promise<LoadedGroup[]>}
 */
export async function loadGroups(odd) {
  const names = readdirSync(DIRECTORY)
    .filter((file) => file.endsWith('.mjs'))
    .map((file) => file.slice(0, -'.mjs'.length));
  const groups = await Promise.all(names.map((name) => loadGroup(name, odd)));
  return groups.sort((a, b) => a.order - b.order);
}

/**
 * @param {string} name
 * @param {boolean} odd
 * @returns {Promise<LoadedGroup>}
 */
export async function loadGroup(name, odd) {
  /** @type {Group} */
  const group = (await import(new URL(`${name}.mjs`, DIRECTORY).href)).default;
  const workloads = group.workloads((usual, other) => (odd ? other : usual));
  const peerNames = { ...PYTHON_LIBRARIES, ...group.peerNames };
  return { peers: ['numpy', 'torch'], ...group, peerNames, name, odd, workloads };
}
