/** Prints results as they arrive. */

import { availableParallelism, cpus } from 'node:os';
import * as nd from 'stridewise';
import { COLUMNS, cellsOf, describeGoal, describeInputs, faultsOf, speedOf } from './figures.mjs';

/** @typedef {import('./groups.mjs').Workload} Workload */
/** @typedef {import('./measure.mjs').Timings} Timings */

const NUMBER_WIDTH = 10;

/**
 * @param {string[]} peers
 * @returns {string}
 */
export function describeMachine(...peers) {
  const { version, simd, threads } = nd.info();
  const ours = `stridewise ${version} (${simd}, ${threads} threads) on Node ${process.versions.node}`;
  return `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores. ${[ours, ...peers].join('; ')}.`;
}

/**
 * @param {import('./groups.mjs').LoadedGroup} group
 * @returns {{ add: (workload: Workload, timings: Timings) => void, end: () => void }}
 */
export function startTable({ title, goal, workloads }) {
  const nameWidth = Math.max(title.length, ...workloads.map(({ name }) => name.length));
  const inputsWidth = Math.max(...workloads.map((workload) => describeInputs(workload).length));
  /** @type {(name: string, inputs: string, cells: string[]) => void} */
  const printRow = (name, inputs, cells) => {
    const numbers = cells.map((cell) => cell.padStart(NUMBER_WIDTH)).join(' ');
    console.log(`${name.padEnd(nameWidth)}  ${inputs.padEnd(inputsWidth)} ${numbers}`.trimEnd());
  };

  console.log();
  printRow(title, '', COLUMNS);
  /** @type {number[]} */
  const speeds = [];
  /** @type {string[]} */
  const faults = [];
  return {
    add(workload, timings) {
      speeds.push(speedOf(timings));
      faults.push(...faultsOf(workload.name, timings));
      printRow(workload.name, describeInputs(workload), cellsOf(timings));
    },
    end: () => console.log([describeGoal(speeds, goal), ...faults].join('\n')),
  };
}
