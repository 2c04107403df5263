// Types as a user would write them. A type parameter is shown as its constraint, and a type that
// the package does not export is spelled out.
import ts from 'typescript';
import { checker, compare, entries, fileOf } from '../support/public-api.mjs';

const { TypeFlags, ObjectFlags, SymbolFlags, ElementFlags } = ts;

/** These types would be long or obscure if spelled out, so their plain meaning is given here. */
const PLAIN_MEANINGS = new Map([
  ['Cotangent', 'Result'],
  ['FreshTypedArrayOf', 'TypedArray'],
  ['Given', 'unknown[]'],
  ['Gradient', 'Gradient'],
  ['GradientAt', 'Gradient'],
  ['Jacobian', 'Gradient'],
  ['JsonElement', 'boolean | number | string | Complex'],
  ['Loaded', 'NDArray | Record<string, NDArray>'],
  ['Mappable', 'unknown[]'],
  ['MappedAxes', 'number | null, or lists and objects of them'],
  ['NestedOfRank', 'Nested<Scalar>'],
  ['Optimizer', 'Optimizer'],
  ['Path', 'string | URL'],
  ['QuantizedOperand', '{ values, scale, zeroPoint?, axis? }'],
  ['Trainable', 'NDArray, or lists and objects of them'],
  ['TypedArrayOf', 'TypedArray'],
  ['UniqueResult', 'NDArray | { values, indices?, inverseIndices?, counts? }'],
]);

/** These are always shown by name, with the type of what they hold. */
const CONTAINERS = ['Promise', 'Nested', 'Iterator', 'AsyncIterable'];

const exported = new Set(entries.map((entry) => entry.symbol));

/** @param {ts.Type} type */
const membersOf = (type) => (type.isUnion() ? type.types : [type]);

/** The exported unions, such as `DType` and `ArrayLike`, largest first. */
const namedUnions = entries
  .filter(({ symbol }) => symbol.flags & SymbolFlags.TypeAlias)
  .map(({ name, symbol }) => ({ name, type: checker.getDeclaredTypeOfSymbol(symbol) }))
  .filter(({ type }) => type.isUnion() && !type.aliasTypeArguments)
  .map(({ name, type }) => ({ name, members: membersOf(type) }))
  // A short choice, such as 'C' | 'F', says more than its name does.
  .filter(({ name, members }) => members.length > 3 || name.endsWith('DType'))
  .sort((a, b) => b.members.length - a.members.length);

/** @param {ts.Symbol | undefined} symbol */
export const isOurs = (symbol) =>
  symbol?.declarations?.some((node) => /^(lib|types)\//.test(fileOf(node))) ?? false;

/** @param {ts.Symbol} symbol */
export const isOptional = (symbol) => (symbol.flags & SymbolFlags.Optional) !== 0;

/**
 * A type parameter with no constraint to show in its place, such as the result of `scope`.
 * @param {ts.Type} type
 */
export const isFreeParameter = (type) => type.isTypeParameter() && !type.getConstraint();

/**
 * The concrete types that a type allows, without `undefined`.
 * @param {ts.Type} type
 * @returns {ts.Type[]}
 */
export function alternativesOf(type) {
  const alias = type.aliasSymbol?.name ?? '';
  if (PLAIN_MEANINGS.has(alias) || CONTAINERS.includes(alias)) return [type];
  if (type.flags & (TypeFlags.Undefined | TypeFlags.Never)) return [];
  if (type.isUnion()) return [...new Set(type.types.flatMap(alternativesOf))];
  if (type.flags & TypeFlags.Substitution) {
    return alternativesOf(/** @type {ts.SubstitutionType} */ (type).baseType);
  }
  const constraint = type.flags & TypeFlags.Instantiable && checker.getBaseConstraintOfType(type);
  return constraint && constraint !== type ? alternativesOf(constraint) : [type];
}

/**
 * Names come first, then literals, and `null` last. The checker's own order depends on which file
 * it happened to read first.
 * @param {string} text
 */
const rankOf = (text) =>
  [/^boolean$/, /^number$/, /^(bigint|string)$/, /^[A-Z]/, /^(?!null$)/, /^null$/].findIndex(
    (pattern) => pattern.test(text),
  );

/**
 * Puts `int8` ahead of `int16`.
 * @param {string} text
 */
const padded = (text) => text.replace(/\d+/g, (digits) => digits.padStart(3, '0'));

/**
 * @param {ts.Type[]} alternatives
 * @param {string} [defining] The name of a union that is being spelled out.
 */
export function unionText(alternatives, defining) {
  const left = new Set(alternatives);
  const texts = new Set();
  for (const { name, members } of namedUnions) {
    if (name === defining || !members.every((member) => left.has(member))) continue;
    for (const member of members) left.delete(member);
    texts.add(name);
  }
  for (const type of left) texts.add(singleText(type));
  if (texts.has('true') && texts.delete('false') && texts.delete('true')) texts.add('boolean');
  return [...texts]
    .sort((a, b) => rankOf(a) - rankOf(b) || compare(padded(a), padded(b)))
    .join(' | ');
}

/** @type {Set<ts.Type>} */
const beingSpelled = new Set();

/**
 * @param {ts.Type} type
 * @returns {string}
 */
export function typeText(type) {
  if (beingSpelled.has(type)) {
    throw new Error(`${checker.typeToString(type)} contains itself: add it to PLAIN_MEANINGS`);
  }
  beingSpelled.add(type);
  const text = unionText(alternativesOf(type));
  beingSpelled.delete(type);
  return text;
}

/** @param {ts.Symbol} symbol */
export const typeTextOf = (symbol) => typeText(checker.getTypeOfSymbol(symbol));

/** @param {ts.Type} type */
const argumentsOf = (type) => checker.getTypeArguments(/** @type {ts.TypeReference} */ (type));

/** @param {string} element */
export const listText = (element) =>
  /^[\w<>'[\]]+$/.test(element) ? `${element}[]` : `(${element})[]`;

/** @param {ts.Type} type */
function tupleText(type) {
  const { elementFlags } = /** @type {ts.TupleTypeReference} */ (type).target;
  const elements = argumentsOf(type).map((element, index) =>
    elementFlags[index] & ElementFlags.Rest
      ? `...${listText(typeText(element))}`
      : typeText(element),
  );
  return `[${elements.join(', ')}]`;
}

/**
 * An exported or built-in type, by name. A dtype argument shows only where it is always the same.
 * @param {ts.Symbol} symbol
 * @param {readonly ts.Type[]} typeArguments
 */
function namedText({ name }, typeArguments) {
  const texts = typeArguments.map(typeText);
  if (CONTAINERS.includes(name)) return `${name}<${texts[0]}>`;
  const isTelling = /^'\w+'$/.test(texts.join()) || typeArguments.some(isFreeParameter);
  return isTelling ? `${name}<${texts.join(', ')}>` : name;
}

/** @param {ts.Signature} signature */
function functionText(signature) {
  const parameters = signature.parameters.map((parameter) => {
    const node = /** @type {ts.ParameterDeclaration} */ (parameter.valueDeclaration);
    return `${node.dotDotDotToken ? '...' : ''}${parameter.name}: ${typeTextOf(parameter)}`;
  });
  return `(${parameters.join(', ')}) => ${typeText(signature.getReturnType())}`;
}

/** @param {ts.Type} type */
function objectText(type) {
  const [call] = type.getCallSignatures();
  if (call) return functionText(call);
  const values = type.getStringIndexType();
  if (values) return `Record<string, ${typeText(values)}>`;
  const fields = type
    .getProperties()
    .map((field) => `${field.name}${isOptional(field) ? '?' : ''}: ${typeTextOf(field)}`);
  return `{ ${fields.join('; ')} }`;
}

/**
 * @param {ts.Type} type Not a union.
 * @returns {string}
 */
function singleText(type) {
  const { symbol, aliasSymbol } = type;
  const meaning = PLAIN_MEANINGS.get((aliasSymbol ?? symbol)?.name);
  if (meaning) return meaning;
  if (aliasSymbol && CONTAINERS.includes(aliasSymbol.name)) {
    return namedText(aliasSymbol, type.aliasTypeArguments ?? []);
  }
  if (type.isStringLiteral()) return type.value === "'" ? `"'"` : `'${type.value}'`;
  if (type.isIntersection()) return objectText(type);
  if (!(type.flags & TypeFlags.Object)) return checker.typeToString(type);
  if (checker.isTupleType(type)) return tupleText(type);
  if (checker.isArrayLikeType(type)) {
    const list = listText(typeText(/** @type {ts.Type} */ (type.getNumberIndexType())));
    return symbol.name === 'ReadonlyArray' ? `readonly ${list}` : list;
  }
  const { objectFlags } = /** @type {ts.ObjectType} */ (type);
  const isNamed = objectFlags & (ObjectFlags.ClassOrInterface | ObjectFlags.Reference);
  if (isNamed && (exported.has(symbol) || !isOurs(symbol))) {
    const count = /** @type {ts.TypeReference} */ (type).target?.typeParameters?.length ?? 0;
    return namedText(symbol, count > 0 ? argumentsOf(type).slice(0, count) : []);
  }
  return objectText(type);
}
