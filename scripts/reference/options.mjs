// The table of a function's options. An option's meaning is its doc comment, and its default is its
// `@default` tag. Where functions share an option but not its default, each of them has a tag such
// as `@defaultOf mode 'full'`.
import { checker, description, tags } from '../support/public-api.mjs';
import { code, table } from './markdown.mjs';
import { alternativesOf, isOptional, unionText } from './type-text.mjs';

/** A default is a JavaScript literal, or else prose, which starts with a capital. */
const LITERAL = /^([-\d'"[]|(true|false|null|NaN|Infinity)$)/;

/**
 * @param {import('../support/public-api.mjs').Entry} entry
 * @param {import('typescript').Type[]} objects The types of its options, one for each overload.
 */
export function optionTable(entry, objects) {
  const fields = objects.flatMap((type) => type.getProperties());
  const names = new Set(fields.map((field) => field.name));
  const pairs = tags(entry.symbol, 'defaultOf').map((text) => text.split(/\s+(.*)/s));
  const ownDefaults = new Map(pairs.map(([name, value]) => [name, value]));
  for (const name of ownDefaults.keys()) {
    if (!names.has(name)) throw new Error(`${entry.name} has a @defaultOf for no option: ${name}`);
  }
  const rows = [...names].sort().map((name) => {
    const declared = fields.filter((field) => field.name === name);
    const types = declared.flatMap((field) => alternativesOf(checker.getTypeOfSymbol(field)));
    const meaning = declared.map(description).find(Boolean);
    // An option that chooses an overload is required in its type, and still has a default.
    const stated = ownDefaults.get(name) ?? declared.flatMap((field) => tags(field, 'default'))[0];
    const fallback = stated ?? (declared.some(isOptional) ? undefined : 'Required');
    if (!meaning) throw new Error(`The option ${name} of ${entry.name} has no doc comment`);
    if (!fallback) {
      throw new Error(`The option ${name} of ${entry.name} has no @default or @defaultOf tag`);
    }
    return [
      code(name),
      code(unionText(types)),
      LITERAL.test(fallback) ? code(fallback) : fallback,
      meaning,
    ];
  });
  return table(['Option', 'Type', 'Default', 'Meaning'], rows);
}
