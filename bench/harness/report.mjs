/** Prints results as they arrive, in aligned columns or as Markdown. */

import { availableParallelism, cpus } from 'node:os';
import * as nd from 'stridewise';

/** @typedef {import('./groups.mjs').Workload} Workload */
/** @typedef {import('./measure.mjs').Timings} Timings */

/**
 * @typedef {object} Report
 * @property {(...peers: string[]) => void} machine
 * @property {(group: import('./groups.mjs').LoadedGroup) => Table} group
 * @property {(resident: import('./resident.mjs').Resident) => void} resident
 * @property {(times: import('./import-time.mjs').ImportTimes) => void} importTime
 */

/** @typedef {{ add: (workload: Workload, timings: Timings) => void, end: () => void }} Table */

const TEXT_COLUMNS = ['Workload', 'Inputs'];
const NUMBER_COLUMNS = ['stridewise', 'NumPy', 'PyTorch', 'Copy', 'Speed'];
const NUMBER_WIDTH = 10;

/**
 * @param {boolean} markdown
 * @returns {Report}
 */
export function createReport(markdown) {
  /** @type {(title: string) => void} */
  const heading = (title) => console.log(markdown ? `\n### ${title}\n` : `\n${title}`);

  return {
    machine(...peers) {
      const { version, simd, threads } = nd.info();
      const ours = `stridewise ${version} (${simd}, ${threads} threads)`;
      console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}.`);
      console.log(`${[ours, ...peers].join(', ')}.`);
    },

    group({ title, goal, workloads }) {
      /** @type {(workload: Workload) => string[]} */
      const label = (workload) => {
        const inputs = describeInputs(workload);
        return [workload.name, markdown ? `\`${inputs}\`` : inputs];
      };
      const widths = TEXT_COLUMNS.map((column, i) =>
        Math.max(column.length, ...workloads.map((workload) => label(workload)[i]?.length ?? 0)),
      );
      /** @type {(texts: string[], numbers: string[]) => void} */
      const row = (texts, numbers) => {
        const cells = [
          ...texts.map((text, i) => text.padEnd(widths[i] ?? 0)),
          ...numbers.map((number) => number.padStart(NUMBER_WIDTH)),
        ];
        console.log(markdown ? `| ${cells.join(' | ')} |` : cells.join('  '));
      };

      heading(title);
      row(TEXT_COLUMNS, NUMBER_COLUMNS);
      if (markdown) {
        row(
          TEXT_COLUMNS.map(() => '---'),
          NUMBER_COLUMNS.map(() => '--:'),
        );
      }
      /** @type {number[]} */
      const speeds = [];
      return {
        add(workload, { ours, numpy, torch, copy }) {
          const speed = Math.min(numpy, torch) / ours;
          speeds.push(speed);
          row(label(workload), [...[ours, numpy, torch, copy].map(formatTime), formatSpeed(speed)]);
        },
        end() {
          const mean = Math.exp(speeds.reduce((sum, x) => sum + Math.log(x), 0) / speeds.length);
          const summary = `Geometric mean ${judge(mean, goal.mean)}, worst ${judge(Math.min(...speeds), goal.worst)}.`;
          console.log(markdown ? `\n${summary}` : summary);
        },
      };
    },

    resident({ results, megabytesEach, peak, goal }) {
      heading('Memory');
      console.log(
        `A synchronous loop that drops ${results.toLocaleString('en')} results of ${megabytesEach} MB ` +
          `peaks at ${Math.round(peak)} MB resident (goal under ${goal} MB: ${verdict(peak < goal)}).`,
      );
    },

    importTime({ required, imported, processes, goal }) {
      heading('Import');
      const isMet = Math.max(required, imported) < goal;
      console.log(
        `\`require\` takes ${formatTime(required)} and \`import\` ${formatTime(imported)}, as medians of ` +
          `${processes} new processes each (goal under ${formatTime(goal)}: ${verdict(isMet)}).`,
      );
    },
  };
}

/**
 * @param {Workload} workload
 * @returns {string}
 */
function describeInputs({ inputs }) {
  return Object.values(inputs)
    .map((spec = []) => (Array.isArray(spec) ? `[${spec}]` : `${spec.dtype ?? ''}[${spec.shape}]`))
    .join(' ');
}

/**
 * @param {number | undefined} seconds
 * @returns {string}
 */
function formatTime(seconds) {
  if (seconds === undefined) return '';
  const rounded = Number(seconds.toPrecision(3));
  if (rounded >= 1) return `${rounded} s`;
  if (rounded >= 1e-3) return `${(rounded * 1e3).toPrecision(3)} ms`;
  if (rounded >= 1e-6) return `${(rounded * 1e6).toPrecision(3)} µs`;
  return `${(rounded * 1e9).toPrecision(3)} ns`;
}

/** @type {(speed: number) => string} */
const formatSpeed = (speed) => `${speed.toFixed(2)}×`;

/** @type {(isMet: boolean) => string} */
const verdict = (isMet) => (isMet ? 'met' : 'missed');

/** @type {(speed: number, goal: number) => string} */
const judge = (speed, goal) => `${formatSpeed(speed)} (goal ${goal}×: ${verdict(speed >= goal)})`;
