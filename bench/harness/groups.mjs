/** What a file in bench/groups exports, and the discovery of those files. */

import { readdirSync } from 'node:fs';

/**
 * One computation, written for each library. Each must make a new, C-ordered result, or several.
 *
 * @typedef {object} Workload
 * @property {string} name
 * @property {Partial<Record<string, import('./inputs.mjs').InputSpec>>} inputs
 * @property {(inputs: Record<string, any>) => unknown} [setup] Runs once, untimed.
 * @property {(inputs: Record<string, any>, fromSetup: any) => unknown} ours
 * @property {string} numpy A Python expression over the inputs, `np` and `scipy`.
 * @property {string} torch A Python expression over the inputs and `torch`.
 * @property {string} [numpyTs] The body of an arrow function, over the inputs, `np` and `tmp`.
 * @property {string} [tfjs] Over the inputs and `tf`.
 * @property {string} [jax] Over the inputs, `np`, `nn` and `lax`. Each of these three is left out
 *   where the library lacks the op or the dtype.
 * @property {number} [tolerance] Error allowed, relative to the largest value. Default: none.
 * @property {number[]} [compare] Which of several results must agree. Default: all.
 */

/** @typedef {<T>(usual: T, odd: T) => T} Pick Gives its second argument under `--odd`. */

/**
 * @typedef {object} Group
 * @property {string} title
 * @property {number} order Its place among the groups.
 * @property {{ mean: number, worst: number }} goal Speeds: geometric mean, and lowest.
 * @property {boolean} [dropResults] Leave our results to the collector, not to `scope`.
 * @property {(pick: Pick) => Workload[]} workloads
 */

/** @typedef {Omit<Group, 'workloads'> & { name: string, workloads: Workload[] }} LoadedGroup */

const DIRECTORY = new URL('../groups/', import.meta.url);

/**
 * @param {boolean} odd
 * @returns {Promise<LoadedGroup[]>}
 */
export async function loadGroups(odd) {
  const names = readdirSync(DIRECTORY)
    .filter((file) => file.endsWith('.mjs'))
    .map((file) => file.slice(0, -'.mjs'.length));
  const groups = await Promise.all(
    names.map(async (name) => {
      /** @type {Group} */
      const group = (await import(new URL(`${name}.mjs`, DIRECTORY).href)).default;
      return {
        ...group,
        name,
        workloads: group.workloads((usual, other) => (odd ? other : usual)),
      };
    }),
  );
  return groups.sort((a, b) => a.order - b.order);
}
