// What a prebuild must keep to, so that it loads on any machine of its kind and in any host.
import * as fs from 'node:fs';
import path from 'node:path';
import { countCompressStores, inspect } from './inspect.mjs';

/** @typedef {import('./inspect.mjs').Binary} Binary */

const MAX_BYTES = 20e6;
const MAX_GLIBC_MINOR = 28;
const REGISTRATION = ['napi_register_module_v1', 'node_api_module_get_api_version_v1'];
const NODE_API = /^(napi|node_api)_/;
const EXTERNAL_BUFFER = /_create_external_\w*buffer$/;
/** musl's symbols have no versions, so there the host's are told from them by their names. */
const HOST_INTERNALS = /^(uv_|_Z|node_|SSL_|EVP_|inflate|deflate)/;

/** @type {Record<string, RegExp>} */
const SYSTEM_LIBRARIES = {
  glibc: /^(lib(c|m|dl|pthread|rt)|ld-linux-[\w-]+)\.so\.\d$/,
  musl: /^libc\.(musl-\w+\.so\.1|so)$/,
  win32: /^(kernel32|advapi32|ntdll|msvcrt|ucrtbase|api-ms-win-[\w-]+)\.dll$/i,
  darwin: /^\/(usr\/lib|System\/Library\/Frameworks)\//,
};

/**
 * @param {Binary} addon
 * @param {string[]} bundled The symbols of the libraries beside it.
 * @param {string} system
 */
function* symbolFaults({ fromHost, exports }, bundled, system) {
  if (!fromHost.some((name) => NODE_API.test(name))) yield 'imports nothing from Node-API';
  for (const name of fromHost) {
    if (EXTERNAL_BUFFER.test(name)) yield `imports ${name}, which Electron forbids`;
    const isForeign = !NODE_API.test(name) && !bundled.includes(name);
    if (isForeign && (system !== 'musl' || HOST_INTERNALS.test(name))) {
      yield `imports ${name}, which is not Node-API`;
    }
  }
  if (!exports.includes(REGISTRATION[0])) yield `does not export ${REGISTRATION[0]}`;
  for (const name of exports) if (!REGISTRATION.includes(name)) yield `exports ${name}`;
}

/**
 * @param {Binary} binary
 * @param {string} folder
 * @param {string} system
 */
function* linkFaults(binary, folder, system) {
  if (binary.target !== path.basename(folder)) yield `is built for ${binary.target}`;
  const own = binary.searchPaths.filter((entry) => /^(\$ORIGIN|@loader_path)\/?\.?$/.test(entry));
  for (const entry of binary.searchPaths) if (!own.includes(entry)) yield `searches ${entry}`;
  for (const library of binary.libraries) {
    if (SYSTEM_LIBRARIES[system].test(library)) continue;
    if (/^node\.exe$/i.test(library)) yield 'needs node.exe at once, and not by a delayed import';
    else if (!besideIt(library, folder)) yield `needs ${library}, which is not in its folder`;
    else if (system !== 'win32' && own.length === 0 && !library.startsWith('@loader_path/')) {
      yield `does not look for ${library} in its folder`;
    }
  }
  for (const version of binary.glibcVersions) {
    if (!(Number(version.split('.')[1]) <= MAX_GLIBC_MINOR)) yield `needs glibc ${version}`;
  }
}

/**
 * @param {string} library
 * @param {string} folder
 * @returns {string | undefined} Its file name, if it is in the folder.
 */
function besideIt(library, folder) {
  const name = library.replace(/^@(loader_path|rpath)\//, '');
  return fs.readdirSync(folder).includes(name) ? name : undefined;
}

/**
 * The size is that of what one machine needs: a Linux folder may also hold the other libc's addon.
 * @param {string} file An addon in its folder.
 * @returns {{ bytes: number, faults: string[] }}
 */
export function judge(file) {
  const folder = path.dirname(file);
  const [platform] = path.basename(folder).split('-');
  const system = platform !== 'linux' ? platform : file.endsWith('.musl.node') ? 'musl' : 'glibc';

  const addon = inspect(file);
  const binaries = new Map([[path.basename(file), addon]]);
  const faults = [];
  // A map's iterator reaches what is added on the way.
  for (const [name, binary] of binaries) {
    for (const fault of linkFaults(binary, folder, system)) faults.push(`${name} ${fault}`);
    for (const library of binary.libraries) {
      const beside = besideIt(library, folder);
      if (beside && !binaries.has(beside)) binaries.set(beside, inspect(path.join(folder, beside)));
    }
  }
  const bundled = [...binaries.values()].slice(1).flatMap((binary) => binary.exports);
  for (const fault of symbolFaults(addon, bundled, system)) {
    faults.push(`${path.basename(file)} ${fault}`);
  }
  const stores = addon.target.endsWith('-x64') ? countCompressStores(file) : 0;
  if (stores > 0) faults.push(`it has ${stores} compress-stores, which Zen 4 runs in microcode`);

  const sizeOf = (/** @type {string} */ name) => fs.statSync(path.join(folder, name)).size;
  const licences = fs.readdirSync(folder).filter((name) => /^LICENSE/.test(name) && sizeOf(name));
  if (licences.length === 0) faults.push('the folder holds no licence text');
  const bytes = [...binaries.keys(), ...licences].reduce((sum, name) => sum + sizeOf(name), 0);
  if (bytes > MAX_BYTES) faults.push(`it has ${bytes} bytes, and the limit is ${MAX_BYTES}`);
  return { bytes, faults };
}
