import type { DTypeInfo } from './dtype.js';
import { fail, showShape } from './errors.js';
import { realOf } from './promotion.js';
import {
  asPlainInteger,
  broadcastsTo,
  denseStrides,
  type Order,
  type Shape,
  sizeOf,
  withEntry,
} from './shape.js';
import type { Storage } from './storage.js';

/**
 * Where an array's elements lie in a storage. Views are immutable and own nothing, so ops make
 * them freely; the user gets one only inside an NDArray.
 */
export class View {
  declare readonly storage: Storage;
  declare readonly dtype: DTypeInfo;
  declare readonly shape: Shape;
  /** In elements. */
  declare readonly strides: Shape;
  declare readonly isWritable: boolean;
  // These two have no `declare`, so they start as undefined and V8 does not treat them as number
  // fields. Otherwise one large value would make it allocate a double for them in every later view.
  /** In bytes, from the start of the storage. */
  readonly offset: number;
  readonly size: number;

  constructor(
    storage: Storage,
    dtype: DTypeInfo,
    shape: Shape,
    strides: Shape,
    offset: number,
    isWritable: boolean,
    size: number = sizeOf(shape),
  ) {
    this.storage = storage;
    this.dtype = dtype;
    this.shape = shape;
    this.strides = strides;
    this.offset = offset;
    this.isWritable = isWritable;
    this.size = size;
  }

  get rank(): number {
    return this.shape.length;
  }

  isDense(order: Order = 'C'): boolean {
    const { shape, strides } = this;
    let expected = 1;
    for (let step = 0; step < shape.length; step++) {
      const axis = order === 'C' ? shape.length - 1 - step : step;
      if (shape[axis] !== 1 && strides[axis] !== expected) return this.size === 0;
      expected *= shape[axis];
    }
    return true;
  }

  /** The distance, in elements, from the first element to the one at `position` in C order. */
  skipTo(position: number): number {
    let rest = position;
    let skip = 0;
    for (let axis = this.rank - 1; axis >= 0; axis--) {
      const index = rest % this.shape[axis];
      skip += index * this.strides[axis];
      rest = (rest - index) / this.shape[axis];
    }
    return skip;
  }

  /**
   * A view of the same storage with other shape and strides, starting `skip` elements further on.
   */
  restride(shape: Shape, strides: Shape, skip = 0): View {
    const offset = this.size === 0 ? this.offset : this.offset + skip * this.dtype.itemSize;
    return new View(this.storage, this.dtype, shape, strides, offset, this.isWritable);
  }

  /** The same place in another storage. */
  over(storage: Storage): View {
    const { dtype, shape, strides, offset, isWritable, size } = this;
    return new View(storage, dtype, shape, strides, offset, isWritable, size);
  }

  /** The real (0) or imaginary (1) parts of complex elements. */
  part(index: 0 | 1): View {
    const dtype = realOf(this.dtype);
    const strides = this.strides.map((stride) => 2 * stride);
    const offset = this.size === 0 ? this.offset : this.offset + index * dtype.itemSize;
    return new View(this.storage, dtype, this.shape, strides, offset, this.isWritable);
  }

  readOnly(): View {
    return new View(
      this.storage,
      this.dtype,
      this.shape,
      this.strides,
      this.offset,
      false,
      this.size,
    );
  }

  /** Keeps the given axes, in that order. Any other axis is dropped, and read at index 0. */
  permute(axes: readonly number[]): View {
    const shape: number[] = new Array(axes.length);
    const strides: number[] = new Array(axes.length);
    for (let at = 0; at < axes.length; at++) {
      shape[at] = this.shape[axes[at]];
      strides[at] = this.strides[axes[at]];
    }
    return this.restride(shape, strides);
  }

  reverseAxes(): View {
    const axes: number[] = new Array(this.rank);
    for (let at = 0; at < axes.length; at++) axes[at] = axes.length - 1 - at;
    return this.permute(axes);
  }

  otherAxes(axes: readonly number[]): number[] {
    const others: number[] = [];
    for (let axis = 0; axis < this.rank; axis++) if (!axes.includes(axis)) others.push(axis);
    return others;
  }

  withoutAxes(axes: readonly number[]): View {
    return this.permute(this.otherAxes(axes));
  }

  /** Moves these axes to the end, in this order. */
  withAxesLast(axes: readonly number[]): View {
    const first = this.rank - axes.length;
    for (let index = 0; index < axes.length; index++) {
      if (axes[index] !== first + index) return this.permute([...this.otherAxes(axes), ...axes]);
    }
    return this;
  }

  /** Adds axes of size 1, at these distinct positions in the result. */
  withNewAxes(axes: readonly number[]): View {
    const rank = this.rank + axes.length;
    const shape: number[] = new Array(rank);
    const strides: number[] = new Array(rank);
    for (let at = 0, axis = 0; at < rank; at++) {
      if (axes.includes(at)) {
        shape[at] = 1;
        strides[at] = axis < this.rank ? this.strides[axis] * this.shape[axis] : 1;
      } else {
        shape[at] = this.shape[axis];
        strides[at] = this.strides[axis++];
      }
    }
    return this.restride(shape, strides);
  }

  slice(axis: number, start: number, length: number, step = 1): View {
    const stride = this.strides[axis];
    return this.restride(
      withEntry(this.shape, axis, length),
      length > 1 && step !== 1
        ? withEntry(this.strides, axis, asPlainInteger(stride * step))
        : this.strides,
      length > 0 ? start * stride : 0,
    );
  }

  broadcastTo(shape: Shape): View {
    if (!broadcastsTo(this.shape, shape)) {
      fail(
        'ERR_ND_SHAPE',
        `cannot broadcast shape ${showShape(this.shape)} to ${showShape(shape)}`,
      );
    }
    const lead = shape.length - this.rank;
    const strides: number[] = new Array(shape.length);
    for (let axis = 0; axis < shape.length; axis++) {
      const isKept = axis >= lead && this.shape[axis - lead] === shape[axis];
      strides[axis] = isKept ? this.strides[axis - lead] : 0;
    }
    return new View(this.storage, this.dtype, shape, strides, this.offset, false);
  }

  /** A view of the same elements in C order, with a new shape. Undefined if that needs a copy. */
  reshape(shape: Shape): View | undefined {
    if (this.isDense()) return this.restride(shape, denseStrides(shape));
    const strides = shape.slice();
    // Old axes can be merged where their elements are evenly spaced. Going from the last axis to
    // the first, `left` counts the merged elements that no new axis has taken yet. While the next
    // new axis does not divide that count, one more old axis is merged in.
    let oldAxis = this.rank - 1;
    let left = 1;
    let stride = 1;
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      for (; left % shape[axis] !== 0; oldAxis--) {
        if (this.shape[oldAxis] === 1) continue;
        if (left === 1) stride = this.strides[oldAxis];
        else if (this.strides[oldAxis] !== stride * left) return undefined;
        left *= this.shape[oldAxis];
      }
      strides[axis] = stride;
      left /= shape[axis];
      stride *= shape[axis];
    }
    return this.restride(shape, strides);
  }
}
