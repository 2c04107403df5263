// The ways to call a function.
import ts from 'typescript';
import { checker } from '../support/public-api.mjs';
import {
  alternativesOf,
  isFreeParameter,
  isOurs,
  listText,
  typeText,
  unionText,
} from './type-text.mjs';

/**
 * @typedef {object} Parameter
 * @property {string} name
 * @property {ts.Type} type For a rest parameter, the type of the whole list or of one element.
 * @property {'required' | 'optional' | 'list' | 'elements'} kind
 */

const { ElementFlags } = ts;

/**
 * The parameters that a tuple stands for, as in `...args: [x: ArrayLike, options?: Options]`.
 * @param {ts.TupleTypeReference} tuple
 * @returns {Parameter[]}
 */
function tupleParameters(tuple) {
  const { elementFlags, labeledElementDeclarations } = tuple.target;
  return checker.getTypeArguments(tuple).map((type, index) => {
    const name = labeledElementDeclarations?.[index]?.name.getText();
    if (!name) throw new Error(`Label the elements of ${checker.typeToString(tuple)}`);
    const flags = elementFlags[index];
    if (flags & ElementFlags.Variadic) return { name, type, kind: 'list' };
    if (flags & ElementFlags.Rest) return { name, type, kind: 'elements' };
    return { name, type, kind: flags & ElementFlags.Optional ? 'optional' : 'required' };
  });
}

/**
 * One list for each tuple that a rest parameter may be.
 * @param {ts.Signature} signature
 * @returns {Parameter[][]}
 */
function parameterLists(signature) {
  /** @type {Parameter[]} */
  const parameters = [];
  for (const symbol of signature.parameters) {
    const type = checker.getTypeOfSymbol(symbol);
    const node = /** @type {ts.ParameterDeclaration} */ (symbol.valueDeclaration);
    const kind = node.dotDotDotToken ? 'list' : node.questionToken ? 'optional' : 'required';
    const tuples = type.isUnion() ? type.types : [type];
    if (kind === 'list' && tuples.every(checker.isTupleType)) {
      return tuples.map((tuple) => [
        ...parameters,
        ...tupleParameters(/** @type {ts.TupleTypeReference} */ (tuple)),
      ]);
    }
    parameters.push({ name: symbol.name, type, kind });
  }
  return [parameters];
}

/**
 * The options objects that a parameter allows. What else it allows, if anything, is a bare axis.
 * @param {Parameter} parameter
 */
function optionTypes({ name, type }) {
  return alternativesOf(type).filter((member) => {
    const { symbol } = member;
    if (symbol?.name.endsWith('Options')) return true;
    const isPlain = isOurs(symbol) && !(symbol.flags & ts.SymbolFlags.Class);
    return /options$/i.test(name) && (isPlain || member.isIntersection() || member.aliasSymbol);
  });
}

/** @param {Parameter} parameter */
function parameterText(parameter) {
  const { name, type, kind } = parameter;
  if (kind === 'list') return `...${name}: ${typeText(type)}`;
  if (kind === 'elements') return `...${name}: ${listText(typeText(type))}`;
  const label = kind === 'optional' ? `${name}?` : name;
  return optionTypes(parameter).length > 0 ? label : `${label}: ${typeText(type)}`;
}

/**
 * A list of parameters as text. One that takes a bare axis in the place of its options gives two.
 * @param {Parameter[]} parameters
 */
function spellingsOf(parameters) {
  const texts = parameters.map(parameterText);
  for (const [at, parameter] of parameters.entries()) {
    const options = optionTypes(parameter);
    const axis = alternativesOf(parameter.type).filter((member) => !options.includes(member));
    if (options.length > 0 && axis.length > 0) {
      return [[...texts.slice(0, at), 'options?'], texts.with(at, `axis: ${unionText(axis)}`)];
    }
  }
  return [texts];
}

/** @param {ts.Symbol} symbol */
export const signaturesOf = (symbol) => checker.getTypeOfSymbol(symbol).getCallSignatures();

/**
 * Puts a call's type parameters ahead of it. One that is named only once just means `unknown`.
 * @param {string[]} typeParameters
 * @param {string} call
 */
function declaring(typeParameters, call) {
  const words = call.split(/\b/);
  const kept = typeParameters.filter((name) => words.indexOf(name) !== words.lastIndexOf(name));
  const isLone = (/** @type {string} */ word) =>
    typeParameters.includes(word) && !kept.includes(word);
  const text = words.map((word) => (isLone(word) ? 'unknown' : word)).join('');
  return kept.length > 0 ? `<${kept.join(', ')}>${text}` : text;
}

/**
 * Lines such as `nd.roll(x: ArrayLike, shift: Integers, options?): NDArray`.
 * @param {string} callee
 * @param {readonly ts.Signature[]} signatures
 */
export function callLines(callee, signatures) {
  const lines = signatures.flatMap((signature) => {
    const free = signature.typeParameters?.filter(isFreeParameter).map(typeText) ?? [];
    const result = typeText(signature.getReturnType());
    const lists = parameterLists(signature).flatMap(spellingsOf);
    return lists.map((list) => callee + declaring(free, `(${list.join(', ')}): ${result}`));
  });
  return [...new Set(lines)];
}

/**
 * The options objects of all the overloads of a function.
 * @param {ts.Symbol} symbol
 */
export const optionObjectsOf = (symbol) =>
  signaturesOf(symbol).flatMap(parameterLists).flat().flatMap(optionTypes);
