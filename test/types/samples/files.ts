import * as nd from 'stridewise';
import { typeOf } from './exact.js';

declare const path: string;
declare const bytes: Uint8Array;

typeOf(nd.loadSync('data/v1.2/x.npy')).is<nd.NDArray>();
typeOf(nd.load(`${path}.npz`)).is<Promise<Record<string, nd.NDArray>>>();
typeOf(nd.loadSync(path)).is<nd.NDArray | Record<string, nd.NDArray>>();
typeOf(nd.loadSync(path, { format: 'npy' })).is<nd.NDArray>();
typeOf(nd.loadSync(path, { names: ['w'] })).is<Record<'w', nd.NDArray>>();
typeOf(nd.decode(bytes, 'safetensors')).is<Record<string, nd.NDArray>>();
typeOf(nd.loadCsv(path, { dtype: 'float32' })).is<Promise<nd.CsvTable<'float32'>>>();
typeOf(nd.fromStrided({ data: new Int16Array(2), shape: [2] })).is<nd.NDArray<'int16'>>();
typeOf(nd.fromOnnx({ type: 'bool', dims: [1], data: bytes })).is<nd.NDArray<'bool'>>();
typeOf(nd.fromMessage(nd.toMessage(nd.share(bytes)).message)).is<nd.NDArray<'uint8'>>();

typeOf(nd.load('x.npy', { rows: [0, null], dtype: 'float32' })).is<
  Promise<nd.NDArray<'float32'>>
>();
typeOf(nd.loadSync('m.safetensors.index.json')).is<Record<string, nd.NDArray>>();
typeOf(nd.loadSync(path, { names: ['w'], dtype: 'int8' })).is<Record<'w', nd.NDArray<'int8'>>>();
// @ts-expect-error without the option, the dtype is unknown
export const unchecked: nd.NDArray<'int8'> = nd.loadSync('x.npy');
// @ts-expect-error rows has two bounds
nd.load('x.npy', { rows: [1] });

export async function copyRows(): Promise<void> {
  typeOf(await nd.open(path)).is<nd.ArrayFile>();
  await using file = await nd.open(path, { name: 'w', dtype: 'float16' });
  await using writer = await nd.createWriter(path, { dtype: file.dtype, rowShape: file.shape });
  typeOf(await file.read(0, 2)).is<nd.NDArray<'float16'>>();
  for await (const rows of file.chunks(8)) {
    typeOf(rows).is<nd.NDArray<'float16'>>();
    await writer.append(rows);
  }
  // @ts-expect-error rowShape is required
  nd.createWriter(path, { dtype: 'int8' });
}
