// The public API as a consumer's compiler sees it: the declarations of lib/, emitted in memory.
import path from 'node:path';
import ts from 'typescript';
import { fromRoot } from './project.mjs';

/**
 * @typedef {object} Entry An export, or a member of an exported class.
 * @property {string} name Such as `add`, `linalg.solve` or `NDArray#reshape`.
 * @property {ts.Symbol} symbol
 * @property {Entry[]} members
 */

function loadDeclarations() {
  const { config } = ts.readConfigFile(fromRoot('tsconfig.build.json'), ts.sys.readFile);
  const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, fromRoot());

  // Each lib/x.d.ts stands in for its lib/x.ts, so a stale dist/ is never read.
  /** @type {Map<string, string>} */
  const emitted = new Map();
  const sources = ts.createProgram(fileNames, { ...options, noCheck: true, outDir: undefined });
  const { emitSkipped } = sources.emit(undefined, (file, text) => emitted.set(file, text));
  if (emitSkipped) throw new Error('No declarations were emitted: run `npm run build:types`');

  const host = ts.createCompilerHost(options, true);
  host.readFile = (file) => emitted.get(file) ?? ts.sys.readFile(file);
  host.fileExists = (file) =>
    emitted.has(file) || (!emitted.has(file.replace(/\.ts$/, '.d.ts')) && ts.sys.fileExists(file));
  return ts.createProgram([fromRoot('lib/index.d.ts')], options, host);
}

const program = loadDeclarations();
const printer = ts.createPrinter({ removeComments: true });
export const checker = program.getTypeChecker();

/**
 * Code-point order, which no locale changes.
 * @param {string} a
 * @param {string} b
 */
export const compare = (a, b) => Number(a > b) - Number(a < b);

/** @param {ts.Symbol} symbol */
export const resolveAlias = (symbol) =>
  symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

/** @param {ts.Symbol} symbol */
export const isValue = (symbol) => (symbol.flags & ts.SymbolFlags.Value) !== 0;

/**
 * The file of a node, from the project's root and with forward slashes.
 * @param {ts.Node} node
 */
export const fileOf = (node) =>
  path.relative(fromRoot(), node.getSourceFile().fileName).replaceAll(path.sep, '/');

/** @param {ts.Declaration} node */
export const isPublic = (node) =>
  !(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Private) &&
  !ts.getNameOfDeclaration(node)?.getText().startsWith('#');

/** @param {string} text */
const oneLine = (text) =>
  text
    // A type named through its module: `import('./x.js').Options`, or `x.Options`.
    .replace(/(import\(["'][^"']*["']\)|\b[a-z]\w*)\.(?=[A-Z])/g, '')
    .replace(/^(export )?(declare )?/, '')
    .replace(/\s+/g, ' ')
    .replace(/(?<=\[) | (?=\])/g, '')
    .replaceAll('"', "'")
    .replace(/;$/, '');

/**
 * A declaration on one line, without comments or the paths of modules.
 * @param {ts.Node} node
 */
export const print = (node) =>
  oneLine(printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()));

/**
 * One line for each overload. The checker prints properties that come from interfaces, since those
 * of a mapped type have no declaration of their own.
 * @param {ts.Symbol} symbol
 */
export function signatures(symbol) {
  const declarations = symbol.declarations ?? [];
  const mapped =
    symbol.flags & ts.SymbolFlags.Property && !declarations.some(ts.isPropertyDeclaration);
  if (!mapped) return declarations.map(print);
  const type = checker.getTypeOfSymbol(symbol);
  const text = checker.typeToString(type, undefined, ts.TypeFormatFlags.NoTruncation);
  return [oneLine(`${checker.symbolToString(symbol)}: ${text}`)];
}

/** @param {ts.Symbol} symbol */
export const description = (symbol) =>
  ts
    .displayPartsToString(symbol.getDocumentationComment(checker))
    .replace(/\{@link ([^}]+?)\s*\}/g, '`$1`');

/**
 * The text of each doc tag with this name.
 * @param {ts.Symbol} symbol
 * @param {string} name
 */
export const tags = (symbol, name) =>
  symbol
    .getJsDocTags(checker)
    .filter((tag) => tag.name === name)
    .map((tag) => ts.displayPartsToString(tag.text).trim());

/**
 * @param {string} name
 * @param {ts.Symbol} symbol
 * @returns {Entry[]}
 */
function membersOf(name, symbol) {
  if (!(symbol.flags & ts.SymbolFlags.Class)) return [];
  return checker
    .getPropertiesOfType(checker.getDeclaredTypeOfSymbol(symbol))
    .filter((member) => (member.declarations ?? []).every(isPublic))
    .map((member) => ({
      name: `${name}#${checker.symbolToString(member)}`,
      symbol: member,
      members: [],
    }))
    .sort((a, b) => compare(a.name, b.name));
}

/**
 * @param {ts.Symbol} module
 * @param {string} prefix
 * @returns {Entry[]}
 */
function exportsOf(module, prefix) {
  return checker.getExportsOfModule(module).flatMap((exported) => {
    const name = prefix + exported.name;
    const symbol = resolveAlias(exported);
    if (symbol.declarations?.some(ts.isSourceFile)) return exportsOf(symbol, `${name}.`);
    if (!symbol.declarations) throw new Error(`${name} is exported but has no public declaration`);
    return [{ name, symbol, members: membersOf(name, symbol) }];
  });
}

const index = program.getSourceFile(fromRoot('lib/index.d.ts'));
const indexModule = index && checker.getSymbolAtLocation(index);
if (!indexModule) throw new Error('lib/index.ts exports nothing');

/** Every export, with namespaces flattened, sorted by name. */
export const entries = exportsOf(indexModule, '').sort((a, b) => compare(a.name, b.name));
