// A fixture's case as a function of some of its arrays, for the tests of `grad` and `vmap`.

import * as nd from 'stridewise';
import { invoke, operandsOf, unlazy } from './cases';
import { type Case, mapDeep } from './fixture';
import { show } from './index';

export function arraysIn(value: unknown): nd.NDArray[] {
  const arrays: nd.NDArray[] = [];
  mapDeep([value], (item) => (nd.isNDArray(item) ? arrays.push(item) : undefined));
  return arrays;
}

/** The case's arrays, and a call that takes others in their places and lists the arrays that it gives. */
export function functionOf(c: Case): [nd.NDArray[], (...arrays: nd.NDArray[]) => nd.NDArray[]] {
  const operands = operandsOf(c);
  const call = (...arrays: nd.NDArray[]) => {
    let next = 0;
    // Some ops write to an argument, so each gets a copy.
    const given = mapDeep(operands, (item) =>
      nd.isNDArray(item) ? arrays[next++].copy() : undefined,
    );
    return arraysIn(unlazy(invoke(c, given as never)) ?? given);
  };
  return [arraysIn(operands), call];
}

/** A short form of the call, for a failure. */
export const describeCase = (c: Case) => `${c.op}${show(operandsOf(c, String))}`.slice(0, 400);
