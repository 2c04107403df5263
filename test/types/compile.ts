// Type-checks code against the built declarations, as a strict consumer would.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const ROOT = join(__dirname, '..', '..');
const SAMPLES = join(__dirname, 'samples');
const sampleNames = (): string[] => readdirSync(SAMPLES).filter((name) => name !== 'exact.ts');

/** `npm test` rebuilds only the bundle, so the declarations may be older than their sources. */
function refreshDeclarations(): void {
  const changedAt = (...path: string[]): number =>
    statSync(join(ROOT, ...path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const builtAt = changedAt('dist', 'index.d.mts');
  const sources = readdirSync(join(ROOT, 'lib'), { recursive: true, encoding: 'utf8' });
  if (sources.some((file) => changedAt('lib', file) >= builtAt)) {
    execFileSync(process.execPath, [join(ROOT, 'scripts', 'build-types.mjs')], {
      encoding: 'utf8',
    });
  }
}

/** Compiles the samples and the `generated` files together, and gives the compiler's errors. */
export function compile(generated: Record<string, string>): string[] {
  refreshDeclarations();
  const directory = mkdtempSync(join(tmpdir(), 'stridewise-'));
  const config = {
    compilerOptions: {
      strict: true,
      exactOptionalPropertyTypes: true,
      noUncheckedIndexedAccess: true,
      noEmit: true,
      skipDefaultLibCheck: true,
      noErrorTruncation: true,
      target: 'es2022',
      lib: ['es2022'],
      module: 'node20',
      types: [],
      // Only for the generated files: the samples go through the package's `exports`.
      paths: {
        '#stridewise': [join(ROOT, 'dist', 'index.d.ts')],
        '#exact': [join(SAMPLES, 'exact.ts')],
      },
    },
    files: [...sampleNames().map((name) => join(SAMPLES, name)), ...Object.keys(generated)],
  };
  try {
    for (const [name, text] of Object.entries(generated))
      writeFileSync(join(directory, name), text);
    writeFileSync(join(directory, 'tsconfig.json'), JSON.stringify(config));
    const tsc = require.resolve('typescript/bin/tsc');
    execFileSync(process.execPath, [tsc, '--pretty', 'false'], {
      cwd: directory,
      encoding: 'utf8',
    });
    return [];
  } catch (error) {
    const { stdout } = error as { stdout?: string };
    if (!stdout) throw error;
    return stdout.trim().split(/\n(?! )/);
  } finally {
    rmSync(directory, { recursive: true });
  }
}
