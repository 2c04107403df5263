// The views that ops are composed of. An op must make its views with these, so that transforms see
// them. The methods of `View` do the same arithmetic unseen, and are for lowerings.

import { range, type Shape } from '../../core/shape.js';
import type { View } from '../../core/view.js';
import { copyOf } from './copy.js';
import { viewPrimitive } from './define.js';

type Axes = readonly number[];

const TRANSPOSE = viewPrimitive<{ axes: Axes }>({
  name: 'transpose',
  lower: (x, { axes }) => x.permute(axes),
});

const SLICE = viewPrimitive<{ axis: number; start: number; length: number; step: number }>({
  name: 'slice',
  lower: (x, { axis, start, length, step }) => x.slice(axis, start, length, step),
});

const RESHAPE = viewPrimitive<{ shape: Shape }>({
  name: 'reshape',
  result: ({ dtype }, { shape }) => ({ shape, dtype }),
  lower: (x, { shape }) => x.reshape(shape) ?? (copyOf(x).reshape(shape) as View),
});

const BROADCAST = viewPrimitive<{ shape: Shape }>({
  name: 'broadcast',
  lower: (x, { shape }) => x.broadcastTo(shape),
});

const EXPAND_DIMS = viewPrimitive<{ axes: Axes }>({
  name: 'expandDims',
  lower: (x, { axes }) => x.withNewAxes(axes),
});

const SQUEEZE = viewPrimitive<{ axes: Axes }>({
  name: 'squeeze',
  lower: (x, { axes }) => x.withoutAxes(axes),
});

const COMPLEX_PART = viewPrimitive<{ index: 0 | 1 }>({
  name: 'complexPart',
  lower: (x, { index }) => x.part(index),
});

const READ_ONLY = viewPrimitive<undefined>({ name: 'readOnly', lower: (x) => x.readOnly() });

/** `axes` names every axis once, in the result's order. */
export function permuted(x: View, axes: Axes): View {
  return TRANSPOSE(x, { axes });
}

export function movedAxis(x: View, from: number, to: number): View {
  return from === to ? x : permuted(x, x.otherAxes([from]).toSpliced(to, 0, from));
}

export function reversedAxes(x: View): View {
  const axes: number[] = new Array(x.rank);
  for (let at = 0; at < axes.length; at++) axes[at] = axes.length - 1 - at;
  return permuted(x, axes);
}

/** Swaps the last two axes. */
export function transposed(x: View): View {
  return permuted(x, [...range(x.rank - 2), x.rank - 1, x.rank - 2]);
}

/** Moves these axes to the end, in this order. */
export function withAxesLast(x: View, axes: Axes): View {
  const first = x.rank - axes.length;
  const areLast = axes.every((axis, index) => axis === first + index);
  return areLast ? x : permuted(x, [...x.otherAxes(axes), ...axes]);
}

export function sliced(x: View, axis: number, start: number, length: number, step = 1): View {
  return SLICE(x, { axis, start, length, step });
}

/** The elements in C order under a shape of the same size, copied only if no view can do it. */
export function reshaped(x: View, shape: Shape): View {
  return RESHAPE(x, { shape });
}

/** A read-only view. */
export function broadcasted(x: View, shape: Shape): View {
  return BROADCAST(x, { shape });
}

/** Adds axes of size 1, at these distinct positions in the result. */
export function withNewAxes(x: View, axes: Axes): View {
  return EXPAND_DIMS(x, { axes });
}

/** Removes these axes, which have size 1. */
export function withoutAxes(x: View, axes: Axes): View {
  return SQUEEZE(x, { axes });
}

/** The real (0) or imaginary (1) parts of complex elements. */
export function complexPart(x: View, index: 0 | 1): View {
  return COMPLEX_PART(x, { index });
}

export function readOnly(x: View): View {
  return READ_ONLY(x, undefined);
}
