import type { Path } from '../../types/platform.js';
import { readOptions } from '../ops/support/arguments.js';
import { contentsAt } from './contents.js';
import { formatToRead } from './format.js';
import type { LoadOptions } from './load.js';
import { OpenFiles } from './open-files.js';
import type { ArrayInfo, FileInfo, ProgressOptions } from './options.js';
import { toPath } from './source.js';
import { asyncOp, Progress } from './task.js';

/**
 * The shapes, dtypes and metadata in a file, read from its headers alone.
 * @example await nd.save('model.safetensors', { w: nd.ones([2, 3]) }, { metadata: { epoch: '7' } });
 * const { arrays, metadata } = await nd.inspectFile('model.safetensors');
 * arrays.w.shape // => [2, 3]
 * metadata.epoch // => '7'
 */
export const inspectFile: (
  path: Path,
  options?: Pick<LoadOptions & ProgressOptions, 'format' | 'signal'>,
) => Promise<FileInfo> = asyncOp('inspectFile', function* (location, options) {
  const given = readOptions(options, ['format', 'signal']);
  const path = toPath(location);
  const format = formatToRead(path, given.format);
  const progress = new Progress(given);
  const files = new OpenFiles();
  try {
    const { arrays, metadata } = yield* contentsAt(path, format, files, progress);
    const infos: [string, ArrayInfo][] = [];
    for (const [name, stored] of arrays) {
      const { shape, dtype, storedAs } = yield* stored.describe();
      infos.push([
        name,
        { shape, dtype: typeof dtype === 'string' ? undefined : dtype.name, storedAs },
      ]);
      progress.throwIfAborted();
    }
    return { format, arrays: Object.fromEntries(infos), metadata };
  } finally {
    yield* files.close();
  }
});
