// The calls of esbuild.
import { relative, sep } from 'node:path';
import { build } from 'esbuild';
import { manifest, root } from '../support/project.mjs';
import { tidy } from './tidy.mjs';

/** @satisfies {import('esbuild').BuildOptions} */
const options = {
  absWorkingDir: root,
  bundle: true,
  packages: 'external',
  platform: 'node',
  target: 'node20',
  define: { STRIDEWISE_VERSION: JSON.stringify(manifest.version) },
  write: false,
};

/** @param {import('esbuild').BuildOptions} what */
async function describe(what) {
  const format = 'esm';
  const all = { ...options, ...what, outdir: 'unwritten', outbase: '.' };
  return (await build({ ...all, format, metafile: true, logLevel: 'error' })).metafile;
}

/**
 * Every module that `entry` leads to.
 * @param {string} entry
 */
export async function readModules(entry) {
  const { inputs } = await describe({ entryPoints: [entry] });
  const files = Object.keys(inputs);
  const alone = await describe({ entryPoints: files, bundle: false });
  // An index may have an `export *`, whose names only bundling finds.
  const indexes = await describe({ entryPoints: files.filter((x) => x.endsWith('/index.ts')) });
  /** @type {Map<string, import('./parts.mjs').Module>} */
  const modules = new Map();
  for (const { entryPoint = '', exports } of Object.values({
    ...alone.outputs,
    ...indexes.outputs,
  })) {
    const imports = inputs[entryPoint]?.imports.filter(({ external }) => !external) ?? [];
    modules.set(entryPoint, { imports: imports.map(({ path }) => path), exports });
  }
  return modules;
}

/**
 * CommonJS code for `contents` and all that it imports.
 * @param {string} contents
 * @param {(file: string) => string | undefined} substitute Gives other code for some modules.
 */
export async function bundle(contents, substitute) {
  /** @type {import('esbuild').Plugin} */
  const plugin = {
    name: 'substitute',
    setup: ({ onLoad }) =>
      onLoad({ filter: /\.ts$/ }, (loaded) => {
        const code = substitute(relative(root, loaded.path).replaceAll(sep, '/'));
        return code === undefined ? undefined : { contents: code };
      }),
  };
  const { outputFiles } = await build({
    ...options,
    stdin: { contents, resolveDir: root, sourcefile: 'exports.js' },
    format: 'cjs',
    plugins: [plugin],
  });
  return tidy(outputFiles.map((file) => file.text).join(''));
}
