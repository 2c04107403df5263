/** Starts what the chosen groups are timed against, and nothing else. */

import { startCopier } from './copy.mjs';
import { startJsPeers } from './js-peers.mjs';
import { hasJsPeers } from './libraries.mjs';
import { startPeer } from './peer.mjs';

/**
 * @typedef {object} Sides
 * @property {Record<string, import('./peer.mjs').Peer>} python By each library's key.
 * @property {import('./js-peers.mjs').JsPeer[]} js
 * @property {import('./copy.mjs').Copier} [copier]
 * @property {Record<string, string>} versions Of each Python peer, and of the JavaScript ones as `js`.
 * @property {() => void} stop
 */

/**
 * @param {import('./groups.mjs').LoadedGroup[]} groups
 * @param {boolean} withJs
 * @returns {Promise<Sides>}
 */
export async function startSides(groups, withJs) {
  const libraries = [...new Set(groups.flatMap(({ peers }) => peers))];
  const needsJs = withJs && groups.some(({ workloads }) => workloads.some(hasJsPeers));
  const [peers, js] = await Promise.all([
    Promise.all(libraries.map(startPeer)),
    needsJs ? startJsPeers() : undefined,
  ]);
  const copier = groups.every(({ wholePrograms }) => wholePrograms) ? undefined : startCopier();
  const versions = Object.fromEntries(libraries.map((key, i) => [key, peers[i].version]));
  return {
    python: Object.fromEntries(libraries.map((key, i) => [key, peers[i]])),
    js: js?.peers ?? [],
    copier,
    versions: js ? { ...versions, js: js.versions } : versions,
    stop() {
      for (const side of [...peers, ...(js?.peers ?? []), copier]) side?.stop();
    },
  };
}
