// A spreadsheet runs a cell that starts with one of these as a formula, even in quotes. An
// apostrophe in front keeps it text. Names that already look escaped get one more, so that
// removing one always gives the name back.
const FORMULA = /^'*(?:\s*[=+\-@＝＋－＠]|[\t\r\n])/;

export function quoteName(name: string): string {
  return `"${FORMULA.test(name) ? "'" : ''}${name.replaceAll('"', '""')}"`;
}

export function unescapeName(name: string): string {
  return name[0] === "'" && FORMULA.test(name) ? name.slice(1) : name;
}
