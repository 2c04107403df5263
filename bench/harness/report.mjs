/** Prints results as they arrive. */

import { availableParallelism, cpus } from 'node:os';
import * as nd from 'stridewise';
import { columnsOf } from './columns.mjs';
import { describeInputs, faultsOf, summarise } from './figures.mjs';
import { hasJsPeers } from './libraries.mjs';

/** @typedef {import('./groups.mjs').Workload} Workload */
/** @typedef {import('./measure.mjs').Timings} Timings */

const NUMBER_WIDTH = 10;

/** @returns {string} */
export function describeMachine() {
  const { version, simd, threads } = nd.info();
  const ours = `stridewise ${version} (${simd}, ${threads} threads) on Node ${process.versions.node}`;
  return `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores. ${ours}`;
}

/**
 * @param {import('./groups.mjs').LoadedGroup} group
 * @param {boolean} withJs
 * @returns {{ add: (workload: Workload, timings: Timings) => void, end: () => void }}
 */
export function startTable(group, withJs) {
  const { title, goal, workloads } = group;
  const columns = columnsOf(group, withJs && workloads.some(hasJsPeers));
  const widths = columns.map((column) => Math.max(NUMBER_WIDTH, column.title.length));
  const nameWidth = Math.max(title.length, ...workloads.map(({ name }) => name.length));
  /** @type {(name: string, inputs: string, cells: string[]) => void} */
  const printRow = (name, inputs, cells) => {
    const numbers = cells.map((cell, i) => cell.padStart(widths[i])).join(' ');
    console.log(`${name.padEnd(nameWidth)} ${numbers}  ${inputs}`.trimEnd());
  };

  console.log();
  printRow(
    title,
    '',
    columns.map((column) => column.title),
  );
  /** @type {Timings[]} */
  const measured = [];
  /** @type {string[]} */
  const faults = [];
  return {
    add(workload, timings) {
      measured.push(timings);
      faults.push(...faultsOf(workload.name, timings));
      printRow(
        workload.name,
        describeInputs(workload),
        columns.map(({ cell }) => cell(timings)),
      );
    },
    end: () => console.log([summarise(measured, goal), ...faults].join('\n')),
  };
}
