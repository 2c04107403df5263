/** What `slice` returns. It is an index of `get` and `set`, and can be used any number of times. */
export interface Slice {
  readonly start: number | null;
  readonly stop: number | null;
  readonly step: number | null;
}

/** @internal */
export class SliceIndex implements Slice {
  // These have no `declare`, for the reason given at `offset` in view.ts.
  readonly start: number | null;
  readonly stop: number | null;
  readonly step: number | null;

  constructor(start: number | null, stop: number | null, step: number | null) {
    this.start = start;
    this.stop = stop;
    this.step = step;
  }
}
