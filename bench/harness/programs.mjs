/** Turns the whole programs in bench/programs into workloads. */

import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { listCases } from '../programs/index.mjs';

/** @typedef {import('stridewise').NDArray} NDArray */

/**
 * Runs the body of a loop, either as a plain call or in `nd.scope`. So that both work, a body
 * returns the new arrays that outlive it.
 *
 * @typedef {<T>(body: () => T) => T} Step
 */

/**
 * What a program's file exports as `run`. Its Python twin takes the same inputs, by name.
 *
 * @typedef {(inputs: Record<string, NDArray> & { iterations: number }, step: Step) => NDArray | NDArray[]} Program
 */

/**
 * @typedef {object} Case
 * @property {string} name
 * @property {string} file The name of both of the program's files, without the extension.
 * @property {import('./groups.mjs').Workload['inputs']} inputs
 * @property {number} [iterations] For a program whose inputs do not set the length of its loop.
 */

const DIRECTORY = new URL('../programs/', import.meta.url);
/** The libraries add up sums in different orders, and a program's loop compounds the rounding. */
const TOLERANCE = 1e-9;

/** @type {Record<string, { run: (inputs: any, step: Step) => unknown }>} */
const MODULES = {};
for (const file of readdirSync(DIRECTORY).filter((name) => name.endsWith('.mjs'))) {
  MODULES[file] = await import(new URL(file, DIRECTORY).href);
}

/**
 * @param {import('./groups.mjs').Pick} pick
 * @param {Step} step
 * @returns {import('./groups.mjs').Workload[]}
 */
export function programWorkloads(pick, step) {
  return listCases(pick).map(({ name, file, inputs, iterations }) => {
    const { run } = MODULES[`${file}.mjs`];
    const constants = iterations === undefined ? undefined : { iterations };
    const names = Object.keys({ ...inputs, ...constants });
    return {
      name,
      inputs,
      constants,
      ours: (values) => run(values, step),
      pythonFile: fileURLToPath(new URL(`${file}.py`, DIRECTORY)),
      numpy: `run(${names.map((key) => `${key}=${key}`).join(', ')})`,
      tolerance: TOLERANCE,
    };
  });
}
