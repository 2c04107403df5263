// Writes docs/reference.md and docs/reference/ from the doc comments of the public API.
import { existsSync, readdirSync } from 'node:fs';
import ts from 'typescript';
import { generate } from './support/generated.mjs';
import { fromRoot } from './support/project.mjs';
import {
  checker,
  description,
  entries,
  fileOf,
  isValue,
  signatures,
  tags,
} from './support/public-api.mjs';

/** @typedef {import('./support/public-api.mjs').Entry} Entry */

const NOTICE = '<!-- Generated from doc comments by `npm run generate`. -->';

const INTRODUCTION = `In the examples, \`nd\` is the package and \`// =>\` gives the value of a line, with arrays shown as
by \`toArray()\`. The tests run every example. [types/api.txt](../types/api.txt) spells out each type
that a signature names.`;

/**
 * The page of an export: lib/ops/roll.ts is on `roll`, and lib/memory/scope.ts on `memory`.
 * @param {Entry} entry
 */
function pageOf({ name, symbol, members }) {
  if (members.length > 0) return name.toLowerCase();
  const declaration = /** @type {ts.Declaration} */ (symbol.valueDeclaration);
  const [, folder, file] = fileOf(declaration).split(/[/.]/);
  return folder === 'ops' ? file : folder;
}

/**
 * @param {string} language
 * @param {string[]} lines
 */
const fenced = (language, lines) =>
  lines.length > 0 ? `\`\`\`${language}\n${lines.join('\n')}\n\`\`\`` : '';

/** @param {ts.Symbol} symbol */
const callSignatures = (symbol) => checker.getTypeOfSymbol(symbol).getCallSignatures();

/**
 * The keys of a parameter named `options`.
 * @param {ts.Symbol} parameter
 */
const optionsOf = (parameter) =>
  parameter.name === 'options'
    ? checker.getNonNullableType(checker.getTypeOfSymbol(parameter)).getProperties()
    : [];

/** @param {ts.Symbol} parameter */
function usageOf(parameter) {
  const keys = optionsOf(parameter).map((option) => option.name);
  if (keys.length > 0) return `{ ${keys.sort().join(', ')} }`;
  const node = /** @type {ts.ParameterDeclaration | undefined} */ (parameter.valueDeclaration);
  return `${node?.dotDotDotToken ? '...' : ''}${parameter.name}${node?.questionToken ? '?' : ''}`;
}

/**
 * How an export is called, such as `nd.roll(x, shift, { axis, out })`, which its type may not show.
 * @param {string} name
 * @param {ts.Symbol} symbol
 */
const usageLines = (name, symbol) =>
  callSignatures(symbol).map((call) => `nd.${name}(${call.parameters.map(usageOf).join(', ')})`);

/** @param {ts.Symbol} symbol */
function optionNotes(symbol) {
  const options = callSignatures(symbol).flatMap((call) => call.parameters.flatMap(optionsOf));
  const notes = options
    .filter(description)
    .map((option) => `- \`${option.name}\`: ${description(option).replaceAll('\n', ' ')}`);
  return [...new Set(notes)].sort();
}

/**
 * @param {string} name As exported, which may not be as declared.
 * @param {ts.Symbol} symbol
 */
function signatureLines(name, symbol) {
  if (symbol.flags & ts.SymbolFlags.Class) return [];
  return signatures(symbol).map((line) => line.replace(/^(function|const) \w+/, name));
}

/**
 * @param {'##' | '###'} level
 * @param {string} name
 * @param {ts.Symbol} symbol
 * @param {string[]} [aliases]
 */
function section(level, name, symbol, aliases = []) {
  const usage = level === '##' ? usageLines(name, symbol) : [];
  const notes = [
    ...optionNotes(symbol),
    ...tags(symbol, 'param').map((text) => text.replace(/^(\S+)\s+(- )?/, '- `$1`: ')),
    ...tags(symbol, 'returns').map((text) => `- Returns: ${text}`),
    ...tags(symbol, 'throws').map((text) => `- Throws: ${text}`),
  ];
  return [
    `${level} ${name}`,
    fenced('ts', [...usage, ...signatureLines(name, symbol)]),
    description(symbol),
    aliases.length > 0 ? `Also named ${aliases.map((alias) => `\`${alias}\``).join(', ')}.` : '',
    notes.join('\n'),
    fenced('js', tags(symbol, 'example')),
  ].filter(Boolean);
}

/** @param {Entry} entry */
const link = (entry) => `${pageOf(entry)}.md#${entry.name.toLowerCase().replace(/\W/g, '')}`;

/**
 * A method that is also a function, and has no example of its own, is only listed.
 * @param {Entry[]} members
 */
function memberSections(members) {
  const sections = [];
  const forwarded = [];
  for (const { symbol } of members) {
    const name = checker.symbolToString(symbol);
    const operation = values.find((entry) => entry.name === name);
    if (operation && tags(symbol, 'example').length === 0) {
      forwarded.push(`[${name}](${link(primary(operation))})`);
    } else {
      sections.push(...section('###', name, symbol));
    }
  }
  if (forwarded.length === 0) return sections;
  const note = 'These call the function of the same name, with the array as its first argument:';
  return [...sections, '### Operations as methods', `${note}\n${forwarded.join(',\n')}.`];
}

const values = entries.filter((entry) => isValue(entry.symbol));

/** @param {Entry} entry */
const namesakes = (entry) => values.filter((other) => other.symbol === entry.symbol);

/**
 * Of several names for one symbol, the one under which it is documented: its own, or the shortest.
 * @param {Entry} entry
 */
function primary(entry) {
  const same = namesakes(entry).sort((a, b) => a.name.length - b.name.length);
  return same.find(({ name }) => name === entry.symbol.name) ?? same[0];
}

const pages = [...new Set(values.map(pageOf))].sort();
const rows = pages.map((page) => {
  const listed = values.filter((entry) => pageOf(entry) === page);
  const sections = listed
    .filter((entry) => primary(entry) === entry)
    .flatMap((entry) => {
      const aliases = namesakes(entry).flatMap((other) => (other === entry ? [] : other.name));
      return [
        ...section('##', entry.name, entry.symbol, aliases),
        ...memberSections(entry.members),
      ];
    });
  generate(`docs/reference/${page}.md`, `${[NOTICE, `# ${page}`, ...sections].join('\n\n')}\n`);
  const links = listed.map((entry) => `[${entry.name}](reference/${link(primary(entry))})`);
  return `| [${page}](reference/${page}.md) | ${links.join(', ')} |`;
});

const table = ['| Page | Exports |', '|---|---|', ...rows].join('\n');
generate('docs/reference.md', `${[NOTICE, '# Reference', INTRODUCTION, table].join('\n\n')}\n`);

const folder = fromRoot('docs/reference');
for (const file of existsSync(folder) ? readdirSync(folder) : []) {
  if (!pages.includes(file.replace(/\.md$/, ''))) generate(`docs/reference/${file}`, undefined);
}
