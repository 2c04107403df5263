/** Talks to a peer's process. Requests and replies are lines of JSON, and arrays pass as files. */

import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

/** @typedef {import('./inputs.mjs').RawArray} RawArray */
/** @typedef {Omit<RawArray, 'bytes'> & { name: string }} ArrayFile */

/**
 * @typedef {object} Channel
 * @property {string} version The peer's first line.
 * @property {(request: object) => Promise<any>} ask
 * @property {(arrays: Record<string, RawArray>) => ArrayFile[]} write
 * @property {(files: ArrayFile[]) => RawArray[]} read
 * @property {() => void} stop
 */

const root = mkdtempSync(join(tmpdir(), 'stridewise-bench-'));
process.once('exit', () => rmSync(root, { recursive: true, force: true }));

/**
 * Runs `program script library directory`.
 *
 * @param {string} program
 * @param {string} script
 * @param {string} library
 * @returns {Promise<Channel>}
 */
export async function openChannel(program, script, library) {
  const directory = mkdtempSync(join(root, library));
  const child = spawn(program, [script, library, directory], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  await new Promise((resolve, reject) => child.once('spawn', resolve).once('error', reject));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  /** @type {() => Promise<any>} */
  const receive = async () => {
    const { done, value } = await lines.next();
    if (done) throw new Error(`the ${library} process ended early (${program})`);
    const reply = JSON.parse(value);
    if (reply?.error !== undefined) throw new Error(reply.error);
    return reply;
  };

  return {
    version: await receive(),
    ask(request) {
      child.stdin.write(`${JSON.stringify(request)}\n`);
      return receive();
    },
    write: (arrays) =>
      Object.entries(arrays).map(([name, { dtype, shape, bytes }]) => {
        writeFileSync(join(directory, name), bytes);
        return { name, dtype, shape };
      }),
    read: (files) => files.map((x) => ({ ...x, bytes: readFileSync(join(directory, x.name)) })),
    stop() {
      child.kill();
      rmSync(directory, { recursive: true, force: true });
    },
  };
}
