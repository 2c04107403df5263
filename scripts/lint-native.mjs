// Checks native/ with clang-format and clang-tidy, or only the files named. --format rewrites them.
import { readdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { fromRoot, run } from './support/project.mjs';
import { configure } from './targets/compile.mjs';
import { host } from './targets/targets.mjs';

const { values, positionals } = parseArgs({
  options: { format: { type: 'boolean' } },
  allowPositionals: true,
});
const files =
  positionals.length > 0
    ? positionals
    : readdirSync(fromRoot('native'), { recursive: true, encoding: 'utf8' })
        .filter((file) => /\.(cpp|h)$/.test(file))
        .map((file) => `native/${file}`);

if (values.format) {
  run('clang-format-19', ['-i', ...files]);
} else {
  run('clang-format-19', ['--dry-run', '--Werror', ...files]);
  // For an up-to-date compile_commands.json.
  configure(host);
  // Each Highway target would parse and check every kernel again.
  const oneTarget = '-extra-arg=-DHWY_COMPILE_ONLY_STATIC';
  // Debian allows one libomp-dev at a time, and the sanitizers need this one.
  const openMp = '-extra-arg=-idirafter/usr/lib/llvm-19/lib/clang/19/include';
  const tidy = ['-clang-tidy-binary=clang-tidy-22', '-p=build', '-quiet', oneTarget, openMp];
  run('run-clang-tidy-22', [...tidy, ...files]);
}
