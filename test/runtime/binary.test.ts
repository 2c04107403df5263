import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { version } from '../../package.json';
import { runScenario } from '../support/child';
import { glibcVersion, isMusl, testOnLinux } from '../support/platform';

const ROOT = join(__dirname, '..', '..');
// A copy of a linked folder would be a link, and the tests would write through it.
const WORKING = fs.realpathSync(require('node-gyp-build').path(ROOT));
const PLATFORM = `${process.platform}-${process.arch}`;
const [libc, otherLibc] = isMusl ? ['musl', 'glibc'] : ['glibc', 'musl'];
const NAME = process.platform === 'linux' ? `stridewise.${libc}.node` : 'stridewise.node';
const PREBUILD = join('prebuilds', PLATFORM, NAME);
const BUILD = join('build', 'Release', 'stridewise.node');

let app: string;
let installed: string;

function write(file: string, content: string | Buffer): string {
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  return file;
}

/** With the libraries that lie beside it. */
function placeWorking(file: string): string {
  const filter = (source: string) => !source.endsWith('.node');
  fs.cpSync(dirname(WORKING), dirname(file), { recursive: true, filter });
  fs.copyFileSync(WORKING, file);
  return file;
}

const placeBroken = (file: string) => write(file, 'not a library\n'.repeat(100));
const placeCode = (file: string) => write(file, fs.readFileSync(join(ROOT, 'dist', 'index.js')));

function load(env: Record<string, string> = {}, entry = installed) {
  return runScenario<{ code: string; message: string }>(join(__dirname, 'scenarios', 'load.mjs'), {
    args: [entry],
    env: { STRIDEWISE_PREBUILD: undefined, PREBUILDS_ONLY: undefined, ...env },
  });
}

const loaded = (file: string) => ({ sum: 6, binaries: [file] });

beforeEach(() => {
  app = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'stridewise-')));
  installed = join(app, 'node_modules', 'stridewise');
  placeCode(join(installed, 'dist', 'index.js'));
  fs.copyFileSync(join(ROOT, 'package.json'), join(installed, 'package.json'));
  const loader = dirname(require.resolve('node-gyp-build'));
  fs.cpSync(loader, join(app, 'node_modules', basename(loader)), { recursive: true });
});

afterEach(() => fs.rmSync(app, { recursive: true }));

describe('where no binary loads', () => {
  test('the error lists the platform, each path, and the command that builds', () => {
    placeBroken(join(installed, 'prebuilds', 'aix-ppc64', 'stridewise.node'));
    const withLibc = glibcVersion ? ` with glibc ${glibcVersion}` : isMusl ? ' with musl' : '';
    expect(load()).toEqual({
      code: 'ERR_ND_LOAD',
      message: [
        `stridewise: no native binary loads on ${PLATFORM}${withLibc} (node ${process.versions.node}). Tried:`,
        `  ${join(installed, BUILD)}`,
        '    not found',
        `  ${join(installed, PREBUILD)}`,
        '    not found',
        'To build from source, run:',
        '  npm explore stridewise -- npm run build:source',
      ].join('\n'),
    });
  });

  test('a file that is there is not called missing', () => {
    const file = placeBroken(join(installed, PREBUILD));
    const { code, message } = load();
    expect(code).toBe('ERR_ND_LOAD');
    expect(message).toContain(`  ${file}\n`);
    expect(message).not.toContain(`  ${file}\n    not found`);
  });

  testOnLinux("it gives the system's reason", () => {
    const bytes = fs.readFileSync(WORKING, 'latin1').replace(/omp(?=[\w.-]*\.so)/, 'xyz');
    write(join(installed, PREBUILD), Buffer.from(bytes, 'latin1'));
    expect(load().message).toMatch(/xyz.*No such file/);
  });
});

test('a build comes before a prebuild, unless it does not load', () => {
  const prebuild = placeWorking(join(installed, PREBUILD));
  const build = placeWorking(join(installed, BUILD));
  expect(load()).toEqual(loaded(build));
  placeBroken(build);
  expect(load()).toEqual(loaded(prebuild));
});

test('STRIDEWISE_PREBUILD names the only folder searched', () => {
  placeWorking(join(installed, PREBUILD));
  const env = { STRIDEWISE_PREBUILD: join(app, 'elsewhere') };
  expect(load(env).message).toContain('STRIDEWISE_PREBUILD is set');
  const file = placeWorking(join(app, 'elsewhere', BUILD));
  expect(load(env)).toEqual(loaded(file));
});

test('the variables of a cross-install do not mislead it', () => {
  const file = placeWorking(join(installed, PREBUILD));
  placeBroken(join(installed, 'prebuilds', 'aix-ppc64', 'stridewise.node'));
  expect(load({ npm_config_platform: 'aix', npm_config_arch: 'ppc64' })).toEqual(loaded(file));
});

testOnLinux("the other C library's binary is never loaded", () => {
  const file = placeWorking(join(installed, PREBUILD));
  placeWorking(file.replace(`.${libc}.`, `.${otherLibc}.`));
  expect(load({ LIBC: otherLibc })).toEqual(loaded(file));
});

describe('outside its package, as in a bundle', () => {
  const loadBundle = () => load({}, placeCode(join(app, 'out', 'app.js')));

  test("it takes the installed binary, and not the app's own addon", () => {
    placeWorking(join(app, 'build', 'Release', 'other.node'));
    const file = placeWorking(join(installed, PREBUILD));
    expect(loadBundle()).toEqual(loaded(file));
  });

  test('it refuses the binary of another version', () => {
    placeWorking(join(installed, PREBUILD));
    write(join(installed, 'package.json'), '{ "name": "stridewise", "version": "0.0.0" }');
    const { message } = loadBundle();
    expect(message).toContain(`is version 0.0.0, but ${version} was bundled`);
    expect(message).toContain(join(app, 'out', PREBUILD));
    expect(message).toContain('copy its prebuilds folder beside the bundle');
  });
});

test("Turbopack's name for the package's folder leads to the binary", () => {
  const file = placeWorking(join(installed, PREBUILD));
  const code = fs.readFileSync(join(ROOT, 'dist', 'index.js'), 'utf8');
  const renamed = code.replaceAll('__dirname', '"/ROOT/node_modules/stridewise/dist"');
  // The app may lie below the root, in a workspace.
  const enter = `process.chdir(${JSON.stringify(join(app, 'web'))});`;
  fs.rmSync(join(installed, 'package.json'));
  expect(load({}, write(join(app, 'web', 'chunk.js'), enter + renamed))).toEqual(loaded(file));
});
