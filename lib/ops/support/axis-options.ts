// Ops that take a bare axis, as in `x.sum(0)`, in place of their options or before them.

import { fail, show } from '../../core/errors.js';
import { readOptions } from './arguments.js';

/** Options, or just their `axis`. */
export type AxisOr<Options extends { axis?: unknown }> = Options | Options['axis'];

/** The options that may follow a bare axis. */
export type AfterAxis<Options> = Omit<Options, 'axis'>;

/** A number, a list, an array or `null` is an axis, where options could stand as well. */
function isBareAxis(value: unknown): boolean {
  if (typeof value !== 'object') return value !== undefined;
  return value === null || Symbol.iterator in value;
}

/** Like `readOptions`, for an op that also takes a bare axis, alone or before the options. */
export function readAxisOptions<O extends { axis?: unknown }>(
  axisOrOptions: AxisOr<O> | undefined,
  options: AfterAxis<O> | undefined,
  known: readonly (keyof O & string)[],
): Partial<O> {
  if (options === undefined) {
    if (isBareAxis(axisOrOptions)) return { axis: axisOrOptions } as Partial<O>;
    return readOptions(axisOrOptions as O | undefined, known);
  }
  if (axisOrOptions === undefined) return readOptions(options as O, known);
  if (!isBareAxis(axisOrOptions)) {
    fail('ERR_ND_ARGUMENT', `surplus argument ${show(options)} after the options`);
  }
  const given = readOptions(options as O, known);
  if (given.axis !== undefined) {
    const both = `${show(axisOrOptions)} and as { axis: ${show(given.axis)} }`;
    fail('ERR_ND_ARGUMENT', `the axis is given twice, as ${both}`);
  }
  return { ...given, axis: axisOrOptions };
}
