// The few pieces of Markdown that the reference uses. Each gives '' for no content.

/** @param {string} text */
export const code = (text) => `\`${text}\``;

/**
 * @param {string} language
 * @param {string[]} lines
 */
export const fenced = (language, lines) =>
  lines.length > 0 ? `\`\`\`${language}\n${lines.join('\n')}\n\`\`\`` : '';

/** @param {string[]} cells */
const row = (cells) =>
  `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replaceAll('\n', ' ')).join(' | ')} |`;

/**
 * @param {string[]} headings
 * @param {string[][]} rows
 */
export const table = (headings, rows) =>
  rows.length > 0
    ? [row(headings), `|${'---|'.repeat(headings.length)}`, ...rows.map(row)].join('\n')
    : '';

/**
 * The anchor that GitHub gives a heading.
 * @param {string} heading
 */
export const anchorOf = (heading) => heading.toLowerCase().replace(/\W/g, '');

/** @param {string[]} blocks */
export const page = (blocks) => {
  const notice = '<!-- Generated from doc comments by `npm run generate`. -->';
  return `${[notice, ...blocks].filter(Boolean).join('\n\n')}\n`;
};
