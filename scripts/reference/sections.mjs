// The text of one entry: a function, a constant, a member of a class, or a type.
import ts from 'typescript';
import { checker, description, print, tags } from '../support/public-api.mjs';
import { callLines, optionObjectsOf, signaturesOf } from './calls.mjs';
import { code, fenced, table } from './markdown.mjs';
import { optionTable } from './options.mjs';
import { alternativesOf, isOptional, isOurs, typeTextOf, unionText } from './type-text.mjs';

/** @typedef {import('../support/public-api.mjs').Entry} Entry */

/**
 * What the fields of a function's result hold, where its signature spells them out.
 * @param {ts.Symbol} symbol
 */
function resultNotes(symbol) {
  const notes = signaturesOf(symbol)
    .flatMap((signature) => alternativesOf(signature.getReturnType()))
    .filter((type) => isOurs(type.symbol) && !(type.symbol.flags & ts.SymbolFlags.Class))
    .flatMap((type) => type.getProperties().filter((field) => isOurs(field) && description(field)))
    .map((field) => `- ${code(field.name)}: ${description(field).replaceAll('\n', ' ')}`);
  return notes.length > 0 ? `In the result:\n\n${[...new Set(notes)].join('\n')}` : '';
}

/**
 * @param {string} path Such as `nd.add` or `x.shape`.
 * @param {ts.Symbol} symbol
 */
export function usageLines(path, symbol) {
  if (symbol.flags & ts.SymbolFlags.Class) return [];
  const signatures = signaturesOf(symbol);
  return signatures.length > 0 ? callLines(path, signatures) : [`${path}: ${typeTextOf(symbol)}`];
}

/**
 * @param {string} heading
 * @param {Entry} entry
 * @param {string[]} usage
 * @param {string[]} [aliases]
 */
export function valueSection(heading, entry, usage, aliases = []) {
  const { symbol } = entry;
  return [
    heading,
    fenced('ts', usage),
    description(symbol),
    aliases.length > 0 ? `Also named ${aliases.map(code).join(', ')}.` : '',
    optionTable(entry, optionObjectsOf(symbol)),
    resultNotes(symbol),
    fenced('js', tags(symbol, 'example')),
  ];
}

/** @param {ts.Type} type */
function fieldTable(type) {
  const rows = type
    .getProperties()
    .filter(isOurs)
    .map((field) => {
      const label = `${field.name}${isOptional(field) ? '?' : ''}`;
      return [code(label), code(typeTextOf(field)), description(field)];
    });
  if (rows.some((row) => row[2])) return table(['Field', 'Type', 'Meaning'], rows);
  return table(
    ['Field', 'Type'],
    rows.map((row) => row.slice(0, 2)),
  );
}

/**
 * An interface gets a table, and a union is spelled out. A type that computes another has only its
 * description.
 * @param {Entry} entry
 */
export function typeSection(entry) {
  const { name, symbol } = entry;
  const type = checker.getDeclaredTypeOfSymbol(symbol);
  const [node] = /** @type {(ts.InterfaceDeclaration | ts.TypeAliasDeclaration)[]} */ (
    symbol.declarations
  );
  const parameters = node.typeParameters?.map((parameter) => parameter.name.text).join(', ');
  const head = parameters ? `${name}<${parameters}>` : name;
  const section = (/** @type {string} */ line) => [
    `## ${name}`,
    fenced('ts', [line]),
    description(symbol),
  ];
  if (ts.isInterfaceDeclaration(node)) {
    const fields = name.endsWith('Options') ? optionTable(entry, [type]) : fieldTable(type);
    return [...section(`interface ${head}`), fields];
  }
  if (!parameters) return section(`type ${head} = ${unionText(alternativesOf(type), name)}`);
  return section(ts.isUnionTypeNode(node.type) ? print(node) : `type ${head}`);
}
