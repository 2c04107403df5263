import * as nd from 'stridewise';
import { typeOf } from './exact.js';

declare const floats: nd.NDArray<'float32'>;
declare const longs: nd.NDArray<'int64'>;
declare const anyArray: nd.NDArray;
declare const loaded: unknown;
declare const rank: number;

typeOf(floats.dot(floats).dtype).is<'float32'>();
typeOf(floats.dot(longs).dtype).is<'float64'>();
typeOf(floats.nbytes).is<number>();
typeOf(floats.itemsize).is<number>();

typeOf(floats.view('uint32').dtype).is<'uint32'>();
typeOf(floats.view().dtype).is<'float32'>();
// @ts-expect-error a shape is for reshape
floats.view([2, 2]);

// A library that emits declarations needs a public name for each type that it may infer.
typeOf(floats.flat).is<nd.Flat<'float32'>>();
typeOf(floats.toTypedArray()).is<nd.FreshTypedArrayOf<'float32'>>();

typeOf([...floats.flat]).is<number[]>();
typeOf(longs.flat[0]).is<bigint | undefined>();
floats.flat[0] = 1;
// @ts-expect-error only its elements can be assigned to
floats.flat = 1;
// @ts-expect-error brackets do not index an array
floats[0];

typeOf(floats.toArray({ ndim: 0 })).is<number>();
typeOf(longs.toArray({ ndim: 1 })).is<bigint[]>();
typeOf(floats.toArray({ ndim: 2 })).is<number[][]>();
typeOf(floats.toArray()).is<nd.Nested<number>>();
export const ofAnyRank: nd.Nested<number>[] = [
  floats.toArray({ ndim: rank }),
  floats.toArray({ ndim: 9 }),
];
// @ts-expect-error a rank that is not a literal says nothing of the depth
export const ofUnknownRank: number[][] = floats.toArray({ ndim: rank });
export const returned: ReturnType<typeof floats.toArray> = floats.toArray();

typeOf(nd.expect(loaded, { dtype: 'float32', shape: [null, 384] })).is<nd.NDArray<'float32'>>();
typeOf(nd.expect(anyArray, { dtype: 'int8' })).is<nd.NDArray<'int8'>>();
typeOf(nd.expect(floats, { shape: [2] })).is<nd.NDArray<'float32'>>();
typeOf(nd.expect(loaded).dtype).is<nd.DType>();
// @ts-expect-error the type that is wanted checks nothing
export const unchecked: nd.NDArray<'int8'> = nd.expect(loaded);

nd.testing.assertAllclose(floats, [1, 2], { rtol: 1e-5, atol: 0, equalNan: false, errMsg: 'x' });
nd.testing.assertArrayEqual(longs, 1n, { strict: true });
// @ts-expect-error an exact comparison has no tolerance
nd.testing.assertArrayEqual(floats, floats, { rtol: 1e-5 });

// What `Blob`, `fetch` and Web Audio ask for is a typed array over an ArrayBuffer.
export const blobParts: ArrayBufferView<ArrayBuffer>[] = [
  floats.toTypedArray(),
  anyArray.toTypedArray(),
];
export const samples: Float32Array<ArrayBuffer> = floats.toTypedArray();
// @ts-expect-error the element type is kept
export const wrongSamples: Float64Array = floats.toTypedArray();

// A variable that got its type from `toTypedArray` takes a typed array over any buffer.
export function either<D extends nd.DType>(x: nd.NDArray<D>): nd.TypedArrayOf<D> {
  let values = x.toTypedArray();
  if (!x.isPrivate) values = x.data;
  return values;
}
export let latest = floats.toTypedArray();
latest = new Float32Array(new SharedArrayBuffer(4));
typeOf(floats.toTypedArray().subarray(1)).is<Float32Array>();
