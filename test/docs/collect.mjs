// Prints, as JSON, the documentation of every exported value and member, and the code of some guides,
// with each example compiled to the body of an async function. It is a process of its own since the
// compiler is slow in jest.
import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { description, entries, isValue, tags } from '../../scripts/support/public-api.mjs';

/**
 * @param {string} expression
 * @param {string} expected What follows `// =>`.
 */
function assertion(expression, expected) {
  const code = /^throws (\w+)$/.exec(expected)?.[1];
  if (code) return `await $throws(async () => (${expression}), '${code}');`;
  const literal = expected.replace(
    /(-?\d+(?:\.\d+)?)(e[-+]?\d+)?…(e[-+]?\d+)?/g,
    "$about('$1$2$3')",
  );
  return `$equals((${expression}), (${literal}));`;
}

/** @param {string} example */
function compile(example) {
  // The semicolon keeps a following line that starts with a bracket from joining this one.
  const text = example.replace(/;?\s*\/\/ =>/g, '; // =>');
  let code = '';
  let copied = 0;
  /** @type {(node: ts.Node) => undefined} */
  const visit = (node) => {
    const comment = ts.isExpressionStatement(node) && /^ \/\/ =>(.*)/.exec(text.slice(node.end));
    if (!comment) return ts.forEachChild(node, visit);
    code += text.slice(copied, node.getStart());
    code += assertion(node.expression.getText(), comment[1].trim());
    copied = node.end + comment[0].length;
    return undefined;
  };
  visit(ts.createSourceFile('example.js', text, ts.ScriptTarget.Latest, true));
  return code + text.slice(copied);
}

const documented = entries
  .filter((entry) => isValue(entry.symbol))
  .flatMap((entry) => [entry, ...entry.members])
  .map(({ name, symbol }) => ({
    name,
    description: description(symbol),
    examples: tags(symbol, 'example').map(compile),
  }));

/** The pages whose blocks all run, in order. Each block sees the names of those before it. */
const GUIDES = ['filters', 'image', 'nn', 'special', 'spectra', 'training'];
const guides = GUIDES.map((page) => {
  const text = readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), 'utf8');
  const blocks = text.match(/(?<=^```js\n).*?(?=^```$)/gms) ?? [];
  return [`${page}.md`, compile(blocks.reduceRight((rest, block) => `${block}{\n${rest}}\n`))];
});
console.log(JSON.stringify({ documented, guides }));
