// The reference as its reader has it: read from the Markdown, with no help from the generator.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

export interface Option {
  name: string;
  type: string;
  fallback: string;
  meaning: string;
}

/** One line of an entry, such as `nd.sum(x: ArrayLike, options?): NDArray`. */
export interface Usage {
  line: string;
  /** `nd`, `rng`, or the name of an array. */
  receiver: string;
  /** Such as `sum` or `linalg.norm`. */
  path: string;
  /** Undefined for a constant or a property. */
  parameters: { name: string; type: string }[] | undefined;
}

export interface Entry {
  heading: string;
  usages: Usage[];
  options: Option[];
}

export const DOCS = path.join(__dirname, '../../docs');

const files = readdirSync(path.join(DOCS, 'reference')).map((file) => `reference/${file}`);

export const pages = new Map(
  ['reference.md', ...files].map((file) => [file, readFileSync(path.join(DOCS, file), 'utf8')]),
);

/** The pieces between top-level commas, up to the bracket that closes the list. */
function splitList(text: string): string[] {
  const pieces = [''];
  let depth = 0;
  for (const character of text.replaceAll('=>', '→')) {
    depth += Number('([{<'.includes(character)) - Number(')]}>'.includes(character));
    if (depth < 0) break;
    if (character === ',' && depth === 0) pieces.push('');
    else pieces[pieces.length - 1] += character;
  }
  return pieces.map((piece) => piece.trim()).filter(Boolean);
}

function readUsage(line: string): Usage[] {
  const match = /^(\w+)\.([\w.]+)(?:<[^>]*>)?(?:\((.*))?/.exec(line);
  if (!match) return [];
  const parameters =
    match[3] === undefined
      ? undefined
      : splitList(match[3]).map((text) => {
          const [name, type = ''] = text.split(/: (.*)/);
          return { name: name.replace('?', ''), type };
        });
  return [{ line, receiver: match[1], path: match[2], parameters }];
}

function readOptions(section: string): Option[] {
  const rows = /^\| Option \|.*\n.*\n((?:\|.*\n)+)/m.exec(section)?.[1].trimEnd().split('\n') ?? [];
  return rows.map((row) => {
    const cells = row.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll('\\|', '|'));
    const [, name, type, fallback, meaning] = cells;
    return { name: name.slice(1, -1), type: type.slice(1, -1), fallback, meaning };
  });
}

export const entries: Entry[] = files.flatMap((file) =>
  (pages.get(file) ?? '')
    .split(/^###? /m)
    .slice(1)
    .map((section) => ({
      heading: section.slice(0, section.indexOf('\n')),
      usages: (/```ts\n([^`]*)\n```/.exec(section)?.[1].split('\n') ?? []).flatMap(readUsage),
      options: readOptions(section),
    })),
);
