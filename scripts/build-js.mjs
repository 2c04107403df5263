// Bundles lib/ into dist/index.js (CommonJS) and the files in dist/parts that it loads on demand,
// and writes dist/index.mjs, which re-exports it.
import { createHash } from 'node:crypto';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { commonJsEntry, esModule, relay } from './bundle/entries.mjs';
import { bundle, readModules } from './bundle/esbuild.mjs';
import { borrowedModule, Links, linker, partFile, stubModule } from './bundle/links.mjs';
import { assignParts, CORE } from './bundle/parts.mjs';
import { fromRoot } from './support/project.mjs';

const ENTRY = 'lib/index.ts';

/**
 * Replaces the file in one step, since tests may be loading it.
 * @param {string} name
 * @param {string} text
 */
function writeDist(name, text) {
  const temporary = fromRoot('dist', `${name}.${process.pid}`);
  writeFileSync(temporary, text);
  renameSync(temporary, fromRoot('dist', name));
}

const modules = await readModules(ENTRY);
const { parts, postponed } = assignParts(modules, ENTRY);
const lazyParts = [...new Set(parts.values())].filter((part) => part !== CORE);
/** @type {(file: string) => string[]} */
const exportsOf = (file) => modules.get(file)?.exports ?? [];
const names = exportsOf(ENTRY);

const links = new Links(parts);
const stubs = new Map(postponed.map((file) => [file, stubModule(file, exportsOf(file), links)]));

// Last to first, so that all that is taken from a part is known before it is built.
/** @type {Map<string, string>} */
const lazyCode = new Map();
for (const part of lazyParts.toReversed()) {
  const { imports, list } = links.listOf(part);
  const code = await bundle(`${imports}\n$list = ${list};`, (file) =>
    parts.get(file) === part ? undefined : borrowedModule(file, exportsOf(file)),
  );
  lazyCode.set(part, links.resolve(code));
}
const { imports, list } = links.listOf(CORE);
const coreEntry = `${commonJsEntry(names)}\n${imports}\n$lists.${CORE} = ${list};`;
const core = await bundle(coreEntry, (file) => stubs.get(file));

const everything = [core, ...lazyCode.values()].join('');
const build = createHash('sha256').update(everything).digest('hex').slice(0, 16);
mkdirSync(fromRoot('dist', 'parts'), { recursive: true });
for (const [part, code] of lazyCode) writeDist(`parts/${part}.js`, partFile(code, build));
writeDist('index.js', `'use strict';${linker(lazyParts, build)}\n${core}`);
writeDist('relay.js', relay);
writeDist('index.mjs', esModule(names));
