// The tutorial's blocks, run in order as one ES module, print what their `// =>` comments show.
import { useFolder } from '../support';
import { manifest, readPage, runProgram } from './page-program.js';

const page = readPage('tutorial');
const inFolder = useFolder();

test('one block installs, and all the others are JavaScript', () => {
  expect(page.languages.join(' ')).toMatch(/^sh( js)+$/);
});

test('the program prints what the page shows', () => {
  expect(runProgram(page.program, inFolder())).toEqual(page.shown);
});

test('the commands install the packed tarball, and the packages that the program is tested with', () => {
  const { name, version, devDependencies } = manifest;
  const [tarball, ...installed] = page.installed;
  expect(tarball).toBe(`../${name}/${name}-${version}.tgz`);
  expect(installed.sort()).toEqual(page.otherPackages.sort());
  expect(Object.keys(devDependencies)).toEqual(expect.arrayContaining(installed));
});
