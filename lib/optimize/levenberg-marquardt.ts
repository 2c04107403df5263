// The iteration of a fit, as a trust region with a scale for each parameter, and when it ends.

import { fail, show } from '../core/errors.js';
import { LinearFit } from './linear-fit.js';
import type { Linearization, Residuals } from './residuals.js';
import { dot, norm } from './vectors.js';

interface Estimate {
  readonly parameters: Float64Array;
  /** That of the residuals. */
  readonly length: number;
  readonly linearization: Linearization;
  /** The length of each column of the Jacobian. */
  readonly sensitivities: Float64Array;
}

/** A step that promises less of the sum of squares than this cannot be told from rounding. */
const UNSEEN_PROMISE = 2 ** -50;
/** A fit ends at once where the undamped step promises or moves less than these shares. */
const SETTLED = { promise: 1e-14, move: 1e-12 } as const;
/** These suffice where no step helps any more. */
const STALLED = { promise: 1.5e-8, move: 1.5e-8, cosine: 1e-5 } as const;
const EVALUATIONS_PER_PARAMETER = 200;

const orOne = (scale: number): number => scale || 1;

function estimateAt(
  residuals: Residuals,
  parameters: Float64Array,
  length: number,
): Estimate | undefined {
  const linearization = residuals.linearize(parameters);
  if (linearization === undefined) return undefined;
  const sensitivities = Float64Array.from(linearization.columns, norm);
  return { parameters, length, linearization, sensitivities };
}

/** With scales from this point alone, so that a parameter whose effect has faded still counts. */
function localFit({ linearization, sensitivities, length }: Estimate): LinearFit {
  return new LinearFit(linearization, sensitivities.map(orOne), length);
}

function isSettled(estimate: Estimate, noise: number): boolean {
  const { parameters, length } = estimate;
  if (length <= noise) return true;
  const { change, promise } = localFit(estimate).step(Infinity);
  const isStill = change.every(
    (each, at) => Math.abs(each) <= SETTLED.move * Math.abs(parameters[at]),
  );
  return promise <= SETTLED.promise || isStill;
}

/** Whether a point that no step improves is a minimum, and not a plateau or the edge of the domain. */
function isMinimum(estimate: Estimate, noise: number): boolean {
  const { parameters, length, linearization, sensitivities } = estimate;
  const step = localFit(estimate).step(Infinity);
  if (step.promise <= Math.max(STALLED.promise, (16 * noise) / length)) return true;
  const size = norm(parameters.map((each, at) => each * sensitivities[at]));
  if (step.length <= STALLED.move * size && step.promise > 0.5) return true;
  // Where the Jacobian is nearly singular the promise means little, but the gradient still vanishes.
  const unit = linearization.residuals.map((each) => each / length);
  return linearization.columns.every(
    (column, at) => Math.abs(dot(column, unit)) <= STALLED.cosine * sensitivities[at],
  );
}

function failToConverge(reason: string, { parameters }: Estimate): never {
  const where = `it stopped at ${show(Array.from(parameters))}`;
  return fail('ERR_ND_LINALG', `the fit did not converge: ${reason}; ${where}, so try another p0`);
}

function firstEstimate(residuals: Residuals, p0: Float64Array): Estimate {
  const length = residuals.lengthAt(p0);
  const estimate = Number.isFinite(length) ? estimateAt(residuals, p0, length) : undefined;
  if (estimate !== undefined) return estimate;
  const what = Number.isFinite(length) ? "the model's derivative" : 'the model';
  return fail('ERR_ND_VALUE', `${what} is not finite at p0, ${show(Array.from(p0))}`);
}

function search(residuals: Residuals, p0: Float64Array): Estimate {
  let estimate = firstEstimate(residuals, p0);
  let scales = estimate.sensitivities.map(orOne);
  let radius = Math.max(norm(p0.map((each, at) => each * scales[at])), 1e-3 * estimate.length);
  const maxEvaluations = EVALUATIONS_PER_PARAMETER * (p0.length + 1);
  let evaluations = 0;
  while (!isSettled(estimate, residuals.noise)) {
    const { parameters, length, linearization, sensitivities } = estimate;
    scales = scales.map((scale, at) => Math.max(scale, sensitivities[at]));
    const fit = new LinearFit(linearization, scales, length);
    let next: Estimate | undefined;
    while (next === undefined) {
      if (++evaluations > maxEvaluations) {
        failToConverge(`${maxEvaluations} steps were not enough`, estimate);
      }
      const step = fit.step(radius);
      const tried = parameters.map((each, at) => each + step.change[at]);
      if (!(step.promise > UNSEEN_PROMISE) || tried.every((each, at) => each === parameters[at])) {
        if (isMinimum(estimate, residuals.noise)) return estimate;
        failToConverge('no step lowers the error, although it is not at a minimum', estimate);
      }
      const triedLength = residuals.lengthAt(tried);
      const achieved = (1 - (triedLength / length) ** 2) / step.promise;
      if (achieved > 1e-4) next = estimateAt(residuals, tried, triedLength);
      if (next === undefined) radius = step.length / 4;
      else if (achieved < 0.25) radius = step.length / 2;
      else if (achieved > 0.75) radius = Math.max(radius, 2 * step.length);
    }
    estimate = next;
  }
  return estimate;
}

/** The covariance is infinite where the data cannot give it, as SciPy's is. */
export function levenbergMarquardt(
  residuals: Residuals,
  p0: Float64Array,
): { parameters: Float64Array; covariance: Float64Array } {
  const estimate = search(residuals, p0);
  const { parameters, length, sensitivities } = estimate;
  if (length > residuals.noise && sensitivities.every((each) => each === 0)) {
    failToConverge('no parameter has any effect on the model', estimate);
  }
  const freedom = residuals.count - p0.length;
  const covariance =
    freedom > 0 ? localFit(estimate).covariance(length / Math.sqrt(freedom)) : undefined;
  return { parameters, covariance: covariance ?? new Float64Array(p0.length ** 2).fill(Infinity) };
}
