import { extname } from 'node:path';
import { fail, show } from '../core/errors.js';
import { toChoice } from '../ops/support/arguments.js';
import type { FileFormat } from './options.js';

const FORMATS: readonly FileFormat[] = ['npy', 'npz', 'safetensors'];

export function toFormat(format: unknown): FileFormat {
  return toChoice(format, 'format', FORMATS);
}

export function formatOf(path: string, format: unknown): FileFormat {
  if (format !== undefined) return toFormat(format);
  const extension = extname(path).slice(1).toLowerCase();
  const advice = /\.[ct]sv(\.gz)?$/i.test(path) ? 'use loadCsv or saveCsv' : 'set format';
  return (
    FORMATS.find((each) => each === extension) ??
    fail('ERR_ND_ARGUMENT', `${show(path)} does not end in .npy, .npz or .safetensors; ${advice}`)
  );
}

/** Hugging Face puts a variant before the extension, as in `model.safetensors.index.fp16.json`. */
export function isShardIndex(path: string): boolean {
  return /\.safetensors\.index(\.\w+)?\.json$/i.test(path);
}

/** As `formatOf`, but an index of shards, which is never written, counts too. */
export function formatToRead(path: string, format: unknown): FileFormat {
  return format === undefined && isShardIndex(path) ? 'safetensors' : formatOf(path, format);
}
