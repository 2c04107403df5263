// Writes docs/reference.md and docs/reference/ from the doc comments of the public API.
import { readdirSync, readFileSync } from 'node:fs';
import { signaturesOf } from './reference/calls.mjs';
import { anchorOf, page, table } from './reference/markdown.mjs';
import { typeSection, usageLines, valueSection } from './reference/sections.mjs';
import { TOPICS, topicOf } from './reference/topics.mjs';
import { generate } from './support/generated.mjs';
import { fromRoot } from './support/project.mjs';
import { description, entries, isValue, tags } from './support/public-api.mjs';

/** @typedef {import('./support/public-api.mjs').Entry} Entry */
/** @typedef {import('./reference/topics.mjs').Topic} Topic */

/** What the examples call an instance of each class. */
const INSTANCES = new Map([
  ['NDArray', 'x'],
  ['random.Generator', 'rng'],
]);

const values = entries.filter((entry) => isValue(entry.symbol));
const types = entries.filter((entry) => !isValue(entry.symbol));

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

/** @param {Topic} topic */
const entriesOf = (topic) => values.filter((entry) => topicOf(primary(entry)) === topic);

/**
 * @param {Entry} entry
 * @param {string} [folder] The way to docs/reference.
 */
function link(entry, folder = '') {
  const target = primary(entry);
  return `[${entry.name}](${folder}${topicOf(target).page}.md#${anchorOf(target.name)})`;
}

/** @param {Entry} member */
const shortName = ({ name }) => name.slice(name.indexOf('#') + 1);

/** The methods that only call the function of the same name, and are documented with it. */
const forwarded = new Map(
  values
    .flatMap((entry) => (entry.name === 'NDArray' ? entry.members : []))
    .filter((member) => tags(member.symbol, 'example').length === 0)
    .filter((member) => values.some(({ name }) => name === shortName(member)))
    .map((member) => [shortName(member), member]),
);

/**
 * How to call a function as a method. The array takes the name of the parameter that it replaces.
 * @param {Entry} entry
 */
function methodLines({ name, symbol }) {
  const method = forwarded.get(name)?.symbol;
  if (!method) return [];
  const kept = signaturesOf(method)[0].parameters.map((parameter) => parameter.name);
  const given = signaturesOf(symbol).flatMap((signature) => signature.parameters);
  const receiver = given.findLast(({ name }) => !kept.includes(name))?.name ?? 'x';
  return usageLines(`${receiver}.${name}`, method);
}

/** @param {Entry} entry */
function memberSections({ name, members }) {
  const own = members.filter((member) => forwarded.get(shortName(member)) !== member);
  const isSymbol = (/** @type {Entry} */ member) => shortName(member).startsWith('[');
  const ordered = [...own.filter((member) => !isSymbol(member)), ...own.filter(isSymbol)];
  const sections = ordered.flatMap((member) => {
    const path = `${INSTANCES.get(name)}${isSymbol(member) ? '' : '.'}${shortName(member)}`;
    return valueSection(`### ${shortName(member)}`, member, usageLines(path, member.symbol));
  });
  if (own.length === members.length) return sections;
  const rows = TOPICS.flatMap((topic) => {
    const links = entriesOf(topic).flatMap((entry) =>
      forwarded.has(entry.name) ? link(entry) : [],
    );
    return links.length > 0 ? [[topic.title, links.join(', ')]] : [];
  });
  const note = 'These functions are methods too, so that calls chain: `x.add(1).sqrt().sum(0)`.';
  return [...sections, '### Functions as methods', note, table(['Topic', 'Methods'], rows)];
}

/** @param {Entry} entry */
function exportSection(entry) {
  const { name, symbol } = entry;
  const usage = [...usageLines(`nd.${name}`, symbol), ...methodLines(entry)];
  const aliases = namesakes(entry).flatMap((other) => (other === entry ? [] : other.name));
  return [...valueSection(`## ${name}`, entry, usage, aliases), ...memberSections(entry)];
}

/** @param {Entry} entry */
const firstSentence = ({ symbol }) => description(symbol).split(/(?<=\.)\s/)[0];

/** @param {Topic} topic */
function topicPage(topic) {
  const documented = entriesOf(topic).filter((entry) => primary(entry) === entry);
  const guide = topic.guide ? ` The [manual](../${topic.guide}.md) has more.` : '';
  const contents = documented.map((entry) => [
    `[${entry.name}](#${anchorOf(entry.name)})`,
    firstSentence(entry),
  ]);
  return page([
    `# ${topic.title}`,
    `${topic.summary}${guide} The [index](../reference.md) says how to read an entry.`,
    table(['Name', 'Summary'], contents),
    ...documented.flatMap(exportSection),
  ]);
}

const TYPES_SUMMARY = 'The types that signatures name, and that TypeScript code can import.';

function indexPage() {
  const topics = TOPICS.map(({ title, page, summary }) => [
    `[${title}](reference/${page}.md)`,
    summary,
  ]);
  const names = TOPICS.flatMap((topic) => [
    `### ${topic.title}`,
    entriesOf(topic)
      .map((entry) => link(entry, 'reference/'))
      .join(',\n'),
  ]);
  return page([
    '# Reference',
    table(['Topic', 'What it is for'], [...topics, ['[Types](reference/types.md)', TYPES_SUMMARY]]),
    readFileSync(fromRoot('scripts/reference/introduction.md'), 'utf8').trimEnd(),
    '## Every name',
    ...names,
  ]);
}

const files = new Map([
  ['reference.md', indexPage()],
  ['reference/types.md', page(['# Types', TYPES_SUMMARY, ...types.flatMap(typeSection)])],
]);
for (const topic of TOPICS) files.set(`reference/${topic.page}.md`, topicPage(topic));

const onDisk = readdirSync(fromRoot('docs/reference')).map((file) => `reference/${file}`);
for (const file of new Set([...files.keys(), ...onDisk])) generate(`docs/${file}`, files.get(file));
