// The tutorial's blocks, run in order as one ES module, print what their `// =>` comments show.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { useFolder } from '../support';

const ROOT = path.join(__dirname, '../..');
const read = (file: string) => readFileSync(path.join(ROOT, file), 'utf8');

const manifest = JSON.parse(read('package.json'));
const blocks = [...read('docs/tutorial.md').matchAll(/^```(\w*)\n(.*?)^```$/gms)];
const blocksIn = (language: string) =>
  blocks.filter((block) => block[1] === language).map((block) => block[2]);
const program = blocksIn('js').join('\n');
const inFolder = useFolder();

test('one block installs, and all the others are JavaScript', () => {
  expect(blocks.map((block) => block[1]).join(' ')).toMatch(/^sh( js)+$/);
});

test('the program prints what the page shows', () => {
  // Imports are resolved from the checkout, before the program moves to the folder that it writes in.
  const printed = execFileSync(process.execPath, ['--input-type=module'], {
    input: `process.chdir(${JSON.stringify(inFolder())});\n${program}`,
    cwd: ROOT,
    env: { ...process.env, FORCE_COLOR: '0' },
    encoding: 'utf8',
  });
  expect(printed.trimEnd().split('\n')).toEqual(program.match(/(?<=\/\/ => ).*/g));
});

test('the commands install the packed tarball, and the packages that the program is tested with', () => {
  const { name, version, devDependencies } = manifest;
  const others = program.match(/(?<=^import .* from ')[^']+/gm)?.filter((from) => from !== name);
  const [, tarball, ...installed] =
    /(?<=^npm )install .*/m.exec(blocksIn('sh')[0])?.[0].split(' ') ?? [];
  expect(tarball).toBe(`../${name}/${name}-${version}.tgz`);
  expect(installed.sort()).toEqual(others?.sort());
  expect(Object.keys(devDependencies)).toEqual(expect.arrayContaining(installed));
});
