// A page of the manual whose blocks make one ES module.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';

const ROOT = path.join(__dirname, '../..');
const read = (file: string) => readFileSync(path.join(ROOT, file), 'utf8');

export const manifest = JSON.parse(read('package.json'));

export function readPage(page: string) {
  const blocks = [...read(`docs/${page}.md`).matchAll(/^```(\w*)\n(.*?)^```$/gms)];
  const blocksIn = (language: string) =>
    blocks.filter((block) => block[1] === language).map((block) => block[2]);
  const program = blocksIn('js').join('\n');
  const imports = program.match(/(?<=^import .* from ')[^']+/gm) ?? [];
  return {
    program,
    languages: blocks.map((block) => block[1]),
    /** What the `// =>` comments show. */
    shown: program.match(/(?<=\/\/ => ).*/g),
    /** The arguments of `npm install`. */
    installed: /(?<=^npm install ).*/m.exec(blocksIn('sh')[0])?.[0].split(' ') ?? [],
    otherPackages: imports.filter((from) => from !== manifest.name && !from.startsWith('node:')),
  };
}

/** The lines that it prints. */
export function runProgram(program: string, folder: string): string[] {
  // Imports are resolved from the checkout, before the program moves to the folder that it writes in.
  const printed = execFileSync(process.execPath, ['--input-type=module'], {
    input: `process.chdir(${JSON.stringify(folder)});\n${program}`,
    cwd: ROOT,
    env: { ...process.env, FORCE_COLOR: '0' },
    encoding: 'utf8',
  });
  return printed.trimEnd().split('\n');
}
