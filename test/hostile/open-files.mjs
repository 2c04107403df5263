// The members of an open file and of a writer. Their receivers come through promises and must be
// closed, so each target has a `prepare` that makes a fresh one, and seeds of its own.

import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as nd from 'stridewise';
import { array, list, value } from './recipes.mjs';

const ROWS = nd.encode({ x: nd.arange(12).reshape([4, 3]) }, 'npz', { compress: true });

async function openFile(folder) {
  const path = join(folder, 'opened.npz');
  // `open` waits a moment for a file that was only just written, so it is written once.
  if (!existsSync(path)) writeFileSync(path, ROWS);
  return nd.open(path);
}

const startWriter = (dtype) => (folder) =>
  nd.createWriter(join(folder, 'written.npy'), { dtype, rowShape: [2] });

async function loopOver(chunks) {
  const all = [];
  for await (const chunk of chunks) all.push(chunk);
  return all;
}

const member = (key) => (self, args) => self[key](...args);
const APPENDED = [[array('int8', [2, 2], [1, 2, 3])], [list([list([value(1), value(2)])])]];

/** Each target, with the arguments of some valid calls. */
export const FILE_MEMBERS = [
  ['open()#read', openFile, member('read'), [[value(1), value(3)]]],
  ['open()#chunks', openFile, (self, args) => loopOver(self.chunks(...args)), [[value(3)]]],
  ['open()#close', openFile, member('close'), [[]]],
  ['createWriter(float32)#append', startWriter('float32'), member('append'), APPENDED],
  ['createWriter(int16)#append', startWriter('int16'), member('append'), APPENDED],
  ['createWriter()#close', startWriter('int16'), member('close'), [[]]],
  ['createWriter()#abort', startWriter('int16'), member('abort'), [[]]],
].map(([name, prepare, call, examples]) => ({ name, prepare, call, examples }));

/** A writer is aborted, so that it leaves no file. */
export const release = (handle) => (handle.abort ?? handle.close)();
