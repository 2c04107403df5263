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
