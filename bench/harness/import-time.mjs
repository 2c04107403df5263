/** The time to load the package in a new process, from before `require` or `import` to after it. */

import { execFileSync } from 'node:child_process';
import { median } from './figures.mjs';

const PROCESSES = 21;
const GOAL_SECONDS = 0.03;

/** @typedef {{ required: number, imported: number, processes: number, goal: number }} ImportTimes In seconds. */

/**
 * @param {'commonjs' | 'module'} type
 * @param {string} load
 * @returns {number}
 */
function timeOnce(type, load) {
  const script = `const start = performance.now(); ${load};
    const end = performance.now(); process.stdout.write(String(end - start));`;
  const options = { input: script, cwd: new URL('../..', import.meta.url) };
  return Number(execFileSync(process.execPath, [`--input-type=${type}`], options)) / 1e3;
}

/** @returns {ImportTimes} */
export function measureImport() {
  const required = [];
  const imported = [];
  for (let i = 0; i < PROCESSES; i++) {
    required.push(timeOnce('commonjs', "require('stridewise')"));
    imported.push(timeOnce('module', "await import('stridewise')"));
  }
  return {
    required: median(required),
    imported: median(imported),
    processes: PROCESSES,
    goal: GOAL_SECONDS,
  };
}
