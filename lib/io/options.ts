// The public types that the file functions have in common.

import type { DType } from '../../types/dtype.js';
import type { Signal } from '../../types/platform.js';

export type FileFormat = 'npy' | 'npz' | 'safetensors';

export interface ProgressOptions {
  /** Aborting it stops the work, and rejects with the signal's reason. @default None */
  signal?: Signal;
  /** Called after each piece of work, with counts of bytes. @default None */
  onProgress?: (progress: { done: number; total: number }) => void;
}

/** One array of a file, as `inspectFile` describes it. */
export interface ArrayInfo {
  /** The array's shape; for an entry of a .npz file that is no array, its length in bytes. */
  shape: readonly number[];
  /** The dtype that it loads as; `undefined` if it cannot be loaded. */
  dtype: DType | undefined;
  /** The file's own name for the type, such as `'<f4'` or `'F8_E4M3'`; `'bytes'` for no array. */
  storedAs: string;
}

/** What `inspectFile` returns. */
export interface FileInfo {
  /** The kind of file. */
  format: FileFormat;
  /** Each array by its name. The one array of a .npy file is named `''`. */
  arrays: Record<string, ArrayInfo>;
  /** The text in the header of a .safetensors file, or in the index of its shards. */
  metadata: Record<string, string>;
}
