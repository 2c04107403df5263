// The ways in which live-model.test.ts reads part of an array later.

import * as nd from 'stridewise';
import type { Matrix, Modelled } from './live-model';

/** Starts to read `part`, which is a slice of `parent`. Returns the way to get its values. */
type Reader = (parent: Matrix, part: Modelled, file: string) => () => Promise<Float64Array>;

const later = (job: Promise<nd.NDArray>) => async (): Promise<Float64Array> =>
  (await job).toTypedArray() as Float64Array;

/** In two reads, so that a job has several spans of one input. */
function endsFirst(x: nd.NDArray): nd.NDArray {
  const [first, rest] = [x.get(':1').copy(), x.get('1:').multiply(1)];
  return nd.concatenate([first, rest]);
}

const copy = nd.compile((x: nd.NDArray) => x.copy());
const copyPart = nd.compile((x: nd.NDArray, index: string) => endsFirst(x.get(index)));

export const READERS: Record<string, Reader> = {
  'offload of a view': (_, { array }) => later(nd.offload(() => array.copy())),
  'offload that slices': (parent, { index }) =>
    later(nd.offload(() => endsFirst(parent.get(index)))),
  'async of a view': (_, { array }) => later(copy.async(array)),
  'async that slices': (parent, { index }) => later(copyPart.async(parent, index)),
  'async of a capture': (parent, { index }) =>
    later(nd.compile(() => parent.get(index).copy()).async()),
  deferred: (_, { array }) => later(Promise.resolve(array.add(1).subtract(1))),
  'deferred among others': (parent, { array }) => {
    const others = Array.from(parent, (row) => row.add(1));
    const result = array.multiply(1);
    for (const other of others.slice(2)) other.dispose();
    return later(Promise.resolve(result));
  },
  save: (_, { array }, file) =>
    later(nd.save(file, array).then(() => nd.load(file) as Promise<nd.NDArray>)),
};
