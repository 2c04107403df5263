// Checks near the point where a search has ended, for when the gradient alone would mislead.

import { freeGradient } from './curvature.js';
import { type Point, type Problem, ROUNDING } from './line-search.js';

/** About 4,000 units in the last place. */
const NUDGE = 2 ** -40;
/** Far enough for a second derivative to show in the value. */
const SIDESTEP = 2 ** -13;
const IRRATIONAL = Math.SQRT2;

/** From 1 to 2, and irregular, so that the effects of moving neighbouring elements do not cancel. */
const unevenly = (at: number): number => 1 + ((at * IRRATIONAL) % 1);

/**
 * Whether each element of the gradient is within the tolerance, or as small as the rounding of `x`
 * lets it be. Each slight nudge then changes it by many times its size. At a kink, only the first does.
 */
export function isAtRoundingLimit(
  { box, evaluate }: Problem,
  point: Point,
  tolerance: number,
): boolean {
  const free = freeGradient(point, box);
  const downhill = point.x.map((x, at) => -Math.sign(free[at]) * Math.abs(x) * unevenly(at));
  const [near, far] = [NUDGE, 2 * NUDGE].map((step) =>
    evaluate(box.along(point.x, downhill, step)),
  );
  if (!near.isFinite || !far.isFinite) return false;
  const noiseIn = (at: number): number => Math.abs(far.gradient[at] - near.gradient[at]) / 64;
  return free.every((each, at) => Math.abs(each) <= Math.max(tolerance, noiseIn(at)));
}

/**
 * Whether the value falls on moving the elements that never had a gradient. They may have started on
 * a maximum, or the function may have read them as plain numbers.
 */
export function hasHiddenDescent({ box, evaluate }: Problem, point: Point, start: Point): boolean {
  const aside = point.x.map((x, at) => {
    const isIdle = point.gradient[at] === 0 && x === start.x[at];
    return isIdle ? (Math.abs(x) || 1) * unevenly(at) : 0;
  });
  if (aside.every((each) => each === 0)) return false;
  const limit = point.value - ROUNDING * Math.abs(point.value);
  return [SIDESTEP, -SIDESTEP].some(
    (step) => evaluate(box.along(point.x, aside, step)).value < limit,
  );
}
