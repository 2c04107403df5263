/** The figures drawn from timings, and their wording. The terminal and the docs share them. */

import { JS_LIBRARIES, pythonTimes } from './libraries.mjs';

/** @typedef {import('./measure.mjs').Timings} Timings */
/** @typedef {import('./js-peers.mjs').Outcome} Outcome */

/**
 * Speed against the fastest of the Python peers that were timed.
 *
 * @param {Timings} timings
 * @returns {number}
 */
export function speedOf(timings) {
  return Math.min(...pythonTimes(timings).map(([, seconds]) => seconds)) / timings.ours;
}

/** @type {(timings: Timings[]) => number[]} */
export const firstCallSpeeds = (timings) =>
  timings.flatMap(({ first }) => (first ? [speedOf(first)] : []));

/**
 * Speed against the fastest JavaScript peer that gave the right result, if any did.
 *
 * @param {Timings} timings
 * @returns {number | undefined}
 */
export function jsSpeedOf({ ours, js = {} }) {
  const times = Object.values(js).flatMap((x) => (x.seconds && !x.wrong ? [x.seconds] : []));
  return times.length > 0 ? Math.min(...times) / ours : undefined;
}

/** @type {(speeds: number[]) => number} */
export const geometricMean = (speeds) =>
  Math.exp(speeds.reduce((sum, x) => sum + Math.log(x), 0) / speeds.length);

/** @type {(values: number[]) => number} */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

/** @type {(speed: number) => string} */
export const formatSpeed = (speed) =>
  `${speed.toFixed(speed < 9.995 ? 2 : speed < 99.95 ? 1 : 0)}×`;

/**
 * @param {number | undefined} seconds
 * @returns {string}
 */
export function formatTime(seconds) {
  if (seconds === undefined) return '';
  const rounded = Number(seconds.toPrecision(3));
  if (rounded >= 1) return `${rounded.toPrecision(3)} s`;
  if (rounded >= 1e-3) return `${(rounded * 1e3).toPrecision(3)} ms`;
  if (rounded >= 1e-6) return `${(rounded * 1e6).toPrecision(3)} µs`;
  return `${(rounded * 1e9).toPrecision(3)} ns`;
}

/**
 * @param {Outcome | undefined} outcome
 * @returns {string}
 */
export function formatOutcome(outcome) {
  if (outcome === undefined) return '';
  if (outcome.failed) return 'fails';
  if (outcome.over) return `> ${outcome.over} s`;
  if (outcome.wrong) return `${formatTime(outcome.seconds)} ✗`;
  return outcome.seconds === undefined ? 'n/a' : formatTime(outcome.seconds);
}

/**
 * @param {string} name
 * @param {Timings} timings
 * @returns {string[]} A line for each peer that failed or was wrong.
 */
export function faultsOf(name, { js }) {
  return JS_LIBRARIES.flatMap(({ key, title }) => {
    const { failed, wrong } = js?.[key] ?? {};
    if (failed) return [`${title}, ${name}: throws \`${failed}\`.`];
    return wrong ? [`${title}, ${name}: ${wrong}.`] : [];
  });
}

/**
 * @param {import('./groups.mjs').Workload} workload
 * @returns {string}
 */
export function describeInputs({ inputs, constants }) {
  const arrays = Object.values(inputs).map((spec = []) =>
    Array.isArray(spec) ? `[${spec}]` : `${spec.dtype ?? ''}[${spec.shape}]`,
  );
  return [...arrays, ...(constants?.iterations ? [`×${constants.iterations}`] : [])].join(' ');
}

/** @type {(isMet: boolean) => string} */
export const verdict = (isMet) => (isMet ? 'met' : 'missed');

/**
 * @param {Timings[]} timings
 * @param {import('./groups.mjs').Group['goal']} goal
 * @returns {string}
 */
export function summarise(timings, { mean, worst }) {
  /** @type {(speed: number, goal: number) => string} */
  const judge = (speed, goal) => `${formatSpeed(speed)} (goal ${goal}×: ${verdict(speed >= goal)})`;
  const speeds = timings.map(speedOf);
  const summary = `Geometric mean ${judge(geometricMean(speeds), mean)}, worst ${judge(Math.min(...speeds), worst)}.`;
  const first = firstCallSpeeds(timings);
  if (first.length === 0) return summary;
  return `${summary} First calls: ${formatSpeed(geometricMean(first))}, worst ${formatSpeed(Math.min(...first))}.`;
}
