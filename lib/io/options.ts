// The public types that the file functions have in common.

import type { DType } from '../../types/dtype.js';
import type { Signal } from '../../types/platform.js';

export type FileFormat = 'npy' | 'npz' | 'safetensors';

export interface ProgressOptions {
  /** Aborting it stops the work, and rejects with the signal's reason; none by default. */
  signal?: Signal;
  /** Called after each piece of work, with counts of bytes; none by default. */
  onProgress?: (progress: { done: number; total: number }) => void;
}

export interface ArrayInfo {
  /** For an entry of a .npz file that is no array, its length in bytes. */
  shape: readonly number[];
  /** None if the array cannot be loaded. */
  dtype: DType | undefined;
  /** The file's own name for the type, such as `'<f4'` or `'F8_E4M3'`; `'bytes'` for no array. */
  storedAs: string;
}

export interface FileInfo {
  format: FileFormat;
  /** The one array of a .npy file is named `''`. */
  arrays: Record<string, ArrayInfo>;
  metadata: Record<string, string>;
}
