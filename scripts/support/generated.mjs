// Writes generated files, or with --check fails if those on disk differ.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fromRoot } from './project.mjs';

/**
 * @param {string} sign
 * @param {string} text
 * @param {string} other
 */
function printLinesOnlyIn(sign, text, other) {
  const known = new Set(other.split('\n'));
  for (const line of text.split('\n')) if (!known.has(line)) console.error(`${sign} ${line}`);
}

/**
 * @param {string} file From the project's root.
 * @param {string | undefined} text Undefined if the file should not exist.
 */
export function generate(file, text) {
  const target = fromRoot(file);
  const current = existsSync(target) ? readFileSync(target, 'utf8') : undefined;
  if (current === text) return;
  if (process.argv.includes('--check')) {
    console.error(`${file} is out of date. If the change is meant, run \`npm run generate\`.`);
    printLinesOnlyIn('-', current ?? '', text ?? '');
    printLinesOnlyIn('+', text ?? '', current ?? '');
    process.exitCode = 1;
  } else if (text === undefined) {
    rmSync(target);
  } else {
    mkdirSync(path.dirname(target), { recursive: true });
    writeFileSync(target, text);
  }
}
