// The reference covers the whole package, in words and types that its reader can look up.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import * as nd from 'stridewise';
import { DOCS, entries, pages } from './reference-pages.js';

const usages = entries.flatMap((entry) => entry.usages);

const exportsOf = (prefix: string, owner: object): string[] =>
  Object.entries(owner).flatMap(([name, value]) => {
    const isNamespace = typeof value === 'object' && value !== null;
    return isNamespace ? exportsOf(`${prefix}.${name}`, value) : `${prefix}.${name}`;
  });

/** `asymmetricMatch` is there for test runners, not for users. */
const membersOf = (prefix: string, prototype: object): string[] =>
  Object.getOwnPropertyNames(prototype)
    .filter((name) => name !== 'constructor' && name !== 'asymmetricMatch')
    .map((name) => `${prefix}.${name}`);

test('every export and every member of a class is shown in use', () => {
  const shown = usages.map(({ receiver, path }) => {
    return `${['nd', 'rng'].includes(receiver) ? receiver : 'x'}.${path}`;
  });
  const notes = [...pages.values()].flatMap((text) => text.match(/^Also named .*/gm) ?? []);
  const aliases =
    notes
      .join()
      .match(/(?<=`)[\w.]+(?=`)/g)
      ?.map((name) => `nd.${name}`) ?? [];
  const classes = ['nd.NDArray', 'nd.random.Generator'];
  const actual = [
    ...exportsOf('nd', require('stridewise')),
    ...membersOf('x', nd.NDArray.prototype),
    ...membersOf('rng', nd.random.Generator.prototype),
  ];
  expect([...new Set([...shown, ...aliases, ...classes])].sort()).toEqual(actual.sort());
});

test('every type that is named has an entry, or is built in', () => {
  const builtIn = ['ArrayBufferView', 'Iterator', 'Record'];
  const known = [...builtIn, ...entries.map(({ heading }) => heading.split('.').at(-1))];
  const optionTypes = entries.flatMap(({ options }) => options.map(({ type }) => type));
  const unknown = [...usages.map(({ line }) => line), ...optionTypes].flatMap((text) => {
    const declared = /^[\w.]+<([^>]*)>\(/.exec(text)?.[1].split(', ') ?? [];
    const names = text.replace(/'[^']*'/g, '').match(/(?<![\w.])[A-Z]\w*\b(?!\??:)/g) ?? [];
    return names.filter((name) => ![...known, ...declared].includes(name) && !(name in globalThis));
  });
  expect([...new Set(unknown)]).toEqual([]);
});

test('every option has a type, a default and a meaning', () => {
  const lacking = entries.flatMap(({ heading, options }) =>
    options
      .filter((option) => !Object.values(option).every(Boolean))
      .map(({ name }) => `${heading} ${name}`),
  );
  expect(lacking).toEqual([]);
});

function leadsSomewhere(file: string, link: string): boolean {
  const [to, anchor] = link.split('#');
  const target = path.join(DOCS, path.dirname(file), to || path.basename(file));
  if (!existsSync(target)) return false;
  const headings = readFileSync(target, 'utf8').match(/^#+ .*/gm) ?? [];
  return !anchor || headings.some((text) => text.toLowerCase().replace(/\W/g, '') === anchor);
}

describe.each([...pages])('%s', (file, text) => {
  test('shows no member of a built-in type, and nothing of the type checker', () => {
    expect(text.match(/toLocaleString|valueOf|hasOwnProperty|toFixed/g)).toBeNull();
    expect(text.match(/__@|NoInfer|import\(|\b[A-Z]\w* extends |: (any|never)\b/g)).toBeNull();
  });

  test('links only to what exists', () => {
    const links = text.replace(/```.*?```/gs, '').match(/(?<=\]\()[^)]*/g) ?? [];
    expect(links.filter((link) => !leadsSomewhere(file, link))).toEqual([]);
  });
});
