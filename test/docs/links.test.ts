// Each file and heading that the manual points to exists. reference.test.ts checks the reference.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

const ROOT = path.join(__dirname, '../..');
const read = (file: string) => readFileSync(path.join(ROOT, file), 'utf8');
const exists = (file: string) => existsSync(path.join(ROOT, file));

const guides = readdirSync(path.join(ROOT, 'docs'))
  .filter((file) => file.endsWith('.md'))
  .map((file) => `docs/${file}`);
const pages = ['README.md', 'prebuilds/README.md', 'examples/electron/README.md', ...guides];

/** A path from the root of the repository, into a folder that is kept in git. */
const PATH =
  /(?<![\w./-])(?:\.ci|\.github|bench|cmake|docs|examples|lib|native|scripts|test|types)\/[\w./-]*\w/g;

const withoutCode = (text: string) => text.replace(/^```.*?^```/gms, '');

/** As GitHub names them: "Node's permission model" is `nodes-permission-model`. */
function anchorsOf(file: string): string[] {
  const headings = withoutCode(read(file)).match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function brokenLinks(page: string, text: string): string[] {
  const links = withoutCode(text).match(/(?<=\]\()(?!https?:)[^)]+/g) ?? [];
  return links.filter((link) => {
    const [to, anchor] = link.split('#');
    const file = to ? path.join(path.dirname(page), to) : page;
    return !exists(file) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
  });
}

const missingPaths = (text: string) => (text.match(PATH) ?? []).filter((file) => !exists(file));

// `npm run test:platforms` tests a copy of the project that leaves out the C++ and the benchmarks.
const describeInCheckout = exists('native') ? describe : describe.skip;

describeInCheckout.each(pages)('%s', (page) => {
  test('links only to files and headings that exist', () => {
    expect(brokenLinks(page, read(page))).toEqual([]);
  });

  test('names only paths that exist', () => {
    expect(missingPaths(read(page))).toEqual([]);
  });
});

test('the README links to every page', () => {
  expect(guides.filter((page) => !read('README.md').includes(`](${page})`))).toEqual([]);
});

test('a wrong file, heading or path is found', () => {
  const links = '[a](memory.md#memory) [b](absent.md) [c](memory.md#absent) [d](#absent)';
  expect(brokenLinks('docs/errors.md', links)).toEqual([
    'absent.md',
    'memory.md#absent',
    '#absent',
  ]);
  expect(missingPaths('`lib/index.ts`, `lib/absent.ts`')).toEqual(['lib/absent.ts']);
});
