// A sharded safetensors checkpoint: an index in JSON, whose `weight_map` names the file that holds
// each array. A shard is opened only when one of its arrays is needed.

import { join, normalize, win32 } from 'node:path';
import { show } from '../core/errors.js';
import { isPlainObject } from '../memory/scope.js';
import type { OpenFiles } from './open-files.js';
import { openSafetensors, readJson } from './safetensors.js';
import { failFormat, readerAt, type Source } from './source.js';
import type { Contents, StoredArray } from './stored.js';
import { addingToErrors, type Task } from './task.js';

/**
 * Judges the name alone, by the rules of every platform. Links are followed wherever they lead,
 * since Hugging Face's cache keeps each shard as a link to another folder.
 */
function toShardName(shard: unknown, name: string): string {
  const claim = `the index puts ${show(name)} in ${show(shard)}`;
  if (typeof shard !== 'string' || shard === '' || shard.includes('\0')) {
    failFormat(`${claim}, which is not a file's name`);
  }
  if (win32.parse(shard).root !== '' || shard.split(/[\\/]/).includes('..')) {
    failFormat(`${claim}, which is outside the index's folder`);
  }
  return normalize(shard);
}

/** An index has numbers, such as `total_size`, where a shard's metadata has only text. */
function metadataAsText(metadata: unknown): Record<string, string> {
  const entries = isPlainObject(metadata) ? Object.entries(metadata) : [];
  const simple = entries.filter(([, value]) => typeof value !== 'object');
  return Object.fromEntries(simple.map(([key, value]) => [key, String(value)]));
}

export function* openShards(index: Source, folder: string, files: OpenFiles): Task<Contents> {
  const fields = yield* readJson(readerAt(index, 0), index.size, 'the index');
  if (!isPlainObject(fields.weight_map)) failFormat('the index has no weight_map');
  const opened = new Map<string, Contents>();

  function* openShard(shard: string): Task<Contents> {
    return yield* openSafetensors(yield* files.open(join(folder, shard)));
  }

  function* find(name: string, shard: string): Task<StoredArray> {
    const claim = `the index puts ${show(name)} in ${show(shard)}`;
    try {
      const contents =
        opened.get(shard) ?? (yield* addingToErrors(['ERR_ND_FORMAT'], claim, openShard(shard)));
      opened.set(shard, contents);
      return contents.arrays.get(name) ?? failFormat(`${claim}, which has no such array`);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
      return failFormat(`${claim}, which is missing from '${folder}'`);
    }
  }

  const arrays = new Map<string, StoredArray>();
  for (const [name, given] of Object.entries(fields.weight_map)) {
    const shard = toShardName(given, name);
    arrays.set(name, {
      *describe() {
        return yield* (yield* find(name, shard)).describe();
      },
      *open() {
        return yield* (yield* find(name, shard)).open();
      },
    });
  }
  return { arrays, metadata: metadataAsText(fields.metadata) };
}
