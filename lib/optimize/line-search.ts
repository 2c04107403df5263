// Finds a step along a direction. The path bends where it meets a bound.

import type { Box } from './box.js';

export interface Point {
  readonly x: Float64Array;
  readonly value: number;
  readonly gradient: Float64Array;
  /** False outside the function's domain. */
  readonly isFinite: boolean;
}

export interface Problem {
  readonly box: Box;
  evaluate(x: Float64Array): Point;
}

interface Trial {
  readonly step: number;
  readonly point: Point;
  readonly slope: number;
}

/** Wolfe's conditions: the share of the promised fall to achieve, and of the slope to be left. */
const ENOUGH_FALL = 1e-4;
const ENOUGH_FLATTENING = 0.9;
/** Values that differ by this share may differ by rounding alone. */
export const ROUNDING = 1e-13;
const MAX_TRIALS = 100;
const GROWTH = 4;

function slopeAt({ x, gradient }: Point, direction: Float64Array, box: Box): number {
  let slope = 0;
  for (let at = 0; at < x.length; at++) {
    if (!box.blocks(at, x[at], direction[at])) slope += gradient[at] * direction[at];
  }
  return slope;
}

function hasFallen(start: Trial, { point, slope }: Trial): boolean {
  const { x, value, gradient } = start.point;
  if (!point.isFinite) return false;
  const rise = point.value - value;
  // Close to a minimum the values stop telling points apart, but the slopes still do.
  if (Math.abs(rise) <= ROUNDING * Math.abs(value))
    return slope <= ENOUGH_FLATTENING * -start.slope;
  let promised = 0;
  for (let at = 0; at < x.length; at++) promised += gradient[at] * (point.x[at] - x[at]);
  return rise < ENOUGH_FALL * Math.min(promised, 0);
}

/** The lowest point of the cubic through both ends, kept away from them. */
function between(short: Trial, long: Trial): number {
  const width = long.step - short.step;
  const chord = (long.point.value - short.point.value) / width;
  const bend = short.slope + long.slope - 3 * chord;
  const root = Math.sqrt(bend * bend - short.slope * long.slope);
  const share = 1 - (long.slope + root - bend) / (long.slope - short.slope + 2 * root);
  if (Number.isFinite(share)) return short.step + width * Math.min(Math.max(share, 0.1), 0.9);
  return short.step + width * (short.step === 0 ? 0.1 : 0.5);
}

/** A better point than `from`, if it finds one. A step of 1 is tried first. */
export function searchLine(
  { box, evaluate }: Problem,
  from: Point,
  direction: Float64Array,
): Point | undefined {
  const start: Trial = { step: 0, point: from, slope: slopeAt(from, direction, box) };
  if (!(start.slope < 0)) return undefined;
  let short = start;
  let long: Trial | undefined;
  for (let count = 0, step = 1; count < MAX_TRIALS; count++) {
    const x = box.along(from.x, direction, step);
    const isAt = ({ point }: Trial): boolean => x.every((each, at) => each === point.x[at]);
    if (long && (isAt(short) || isAt(long))) {
      // Rounding, or a corner of the box, makes many steps end at one point.
      if (isAt(short)) short = { ...short, step };
      else long = { ...long, step };
      step = (short.step + long.step) / 2;
      continue;
    }
    const point = evaluate(x);
    const trial: Trial = { step, point, slope: slopeAt(point, direction, box) };
    if (!hasFallen(start, trial)) long = trial;
    else if (trial.slope >= ENOUGH_FLATTENING * start.slope) return point;
    else short = trial;
    step = long ? between(short, long) : step * GROWTH;
  }
  return short.point.value < from.value ? short.point : undefined;
}
