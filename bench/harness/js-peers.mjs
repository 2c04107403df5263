/** The JavaScript peers, each in a process of its own. They are installed on first use. */

import { execFileSync, execSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findDisagreement } from './agree.mjs';
import { openChannel } from './channel.mjs';
import { JS_LIBRARIES } from './libraries.mjs';

/** @typedef {import('./inputs.mjs').RawArray} RawArray */

/**
 * How a JavaScript peer did on a workload. With no field set, it has no such op or dtype.
 *
 * @typedef {object} Outcome
 * @property {number} [seconds] Median per call.
 * @property {string} [wrong] How its result disagrees with ours.
 * @property {string} [failed] The error that it threw.
 * @property {number} [over] The seconds after which its first call was abandoned.
 */

/**
 * @typedef {object} JsPeer
 * @property {import('./libraries.mjs').JsLibrary} library
 * @property {string} version
 * @property {(workload: import('./groups.mjs').Workload, inputs: Record<string, RawArray>, ours: RawArray[]) => Promise<{ outcome: Outcome, takeTurn?: import('./measure.mjs').TakeTurn }>} load
 * @property {() => void} stop
 */

const DIRECTORY = fileURLToPath(new URL('../js-peers', import.meta.url));
const SCRIPT = join(DIRECTORY, 'serve.mjs');
const LOCK = join(DIRECTORY, 'package-lock.json');
/** Written last, so that an interrupted or outdated installation is not taken for a whole one. */
const INSTALLED_LOCK = join(DIRECTORY, 'node_modules/installed-lock.json');
const NODE = join(DIRECTORY, 'node_modules/node/bin/node');

const DEADLINE_SECONDS = 2;

/** @returns {Promise<{ versions: string, peers: JsPeer[] }>} */
export async function startJsPeers() {
  if (!existsSync(INSTALLED_LOCK) || !readFileSync(INSTALLED_LOCK).equals(readFileSync(LOCK))) {
    console.error(`Installing the JavaScript peers into ${DIRECTORY}, once.`);
    execSync('npm ci --no-audit --no-fund --loglevel=error', {
      cwd: DIRECTORY,
      stdio: ['ignore', 2, 2],
    });
    copyFileSync(LOCK, INSTALLED_LOCK);
  }
  const node = execFileSync(NODE, ['-p', 'process.versions.node'], { encoding: 'utf8' }).trim();
  const peers = await Promise.all(JS_LIBRARIES.map(startJsPeer));
  return { versions: `${peers.map(({ version }) => version).join(', ')} on Node ${node}`, peers };
}

/**
 * @param {import('./libraries.mjs').JsLibrary} library
 * @returns {Promise<JsPeer>}
 */
async function startJsPeer(library) {
  const open = () => openChannel(NODE, SCRIPT, library.file);
  let channel = await open();
  let isLoaded = false;

  /**
   * A fresh process, since this one is busy, or holds what the failed call allocated.
   *
   * @param {Outcome} outcome
   */
  const giveUp = async (outcome) => {
    channel.stop();
    channel = await open();
    return { outcome };
  };

  return {
    library,
    version: channel.version,
    async load(workload, inputs, ours) {
      const expression = workload[library.key];
      if (expression === undefined) return { outcome: {} };
      if (isLoaded) await channel.ask({ verb: 'release' });
      isLoaded = false;
      await channel.ask({ verb: 'load', expression, inputs: channel.write(inputs) });

      const answer = await Promise.race([
        channel.ask({ verb: 'results' }).catch((error) => error),
        new Promise((resolve) => setTimeout(resolve, DEADLINE_SECONDS * 1000).unref()),
      ]);
      if (answer === undefined) return giveUp({ over: DEADLINE_SECONDS });
      if (answer instanceof Error) return giveUp({ failed: answer.message });
      isLoaded = true;
      return {
        outcome: { wrong: findDisagreement(workload, ours, channel.read(answer)) },
        takeTurn: (turnSeconds, batchSeconds) =>
          channel.ask({ verb: 'turn', turnSeconds, batchSeconds }),
      };
    },
    stop: () => channel.stop(),
  };
}
