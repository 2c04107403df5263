// Reads what a shared library needs and offers, with LLVM's tools.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/**
 * @typedef {object} Binary
 * @property {string} target As a prebuild's folder is named.
 * @property {string[]} libraries Those that are loaded with it.
 * @property {string[]} searchPaths
 * @property {string[]} fromHost Symbols that it names no library for.
 * @property {string[]} exports
 * @property {string[]} glibcVersions
 */

/** @type {Record<string, string>} */
const TARGETS = {
  'elf64-x86-64': 'linux-x64',
  'elf64-littleaarch64': 'linux-arm64',
  'COFF-x86-64': 'win32-x64',
  'COFF-ARM64': 'win32-arm64',
  'Mach-O 64-bit x86-64': 'darwin-x64',
  'Mach-O arm64': 'darwin-arm64',
};

/** @type {(tool: string, ...args: string[]) => string} */
const llvm = (tool, ...args) =>
  execFileSync(`llvm-${tool}${process.env.LLVM_SUFFIX ?? '-19'}`, args, {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });

/** @type {(text: string, pattern: RegExp) => string[]} */
const captures = (text, pattern) => [...new Set(Array.from(text.matchAll(pattern), (m) => m[1]))];

/** @param {string} file */
function inspectElf(file) {
  const headers = llvm('readelf', '--dynamic', '--version-info', file);
  const symbols = llvm('nm', '--dynamic', file);
  return {
    searchPaths: captures(headers, /Library r(?:un)?path: \[(.*)\]/g).flatMap((p) => p.split(':')),
    // A symbol with a version belongs to a library.
    fromHost: captures(symbols, /^ +U ([^@\n]+)$/gm),
    exports: captures(symbols, /^\w+ [^A] ([^@\n]+)/gm),
    glibcVersions: captures(headers, /Name: GLIBC_(\S+)/g),
  };
}

/** @param {string} file */
function inspectPe(file) {
  // GNU ld leaves delayed imports out of the headers, so they are found by their names.
  const names = /((?:napi|node_api|uv)_\w{3,}|\?[\w?@$]+@(?:v8|node)@@[\w?@$]*)\0/g;
  const exports = captures(llvm('readobj', '--coff-exports', file), /^ +Name: (.+)$/gm);
  const fromHost = captures(readFileSync(file, 'latin1'), names);
  return { exports, fromHost: fromHost.filter((name) => !exports.includes(name)) };
}

/** @param {string} file */
function inspectMachO(file) {
  const symbols = llvm('nm', '--format=darwin', '--extern-only', file);
  const commands = llvm('objdump', '--macho', '--private-headers', file);
  return {
    libraries: captures(commands, /cmd LC_LOAD_(?:WEAK_)?DYLIB\n.*\n +name (.+) \(offset/g),
    searchPaths: captures(commands, /cmd LC_RPATH\n.*\n +path (.+) \(offset/g),
    fromHost: captures(symbols, /external _(\S+) \(dynamically looked up\)/g),
    exports: captures(symbols, /^\w+ \(.*external _(\S+)/gm),
  };
}

/**
 * @param {string} file
 * @returns {number} How many of its AVX-512 instructions compress a vector straight to memory.
 */
export function countCompressStores(file) {
  const code = llvm('objdump', '--disassemble', '--no-show-raw-insn', '--no-leading-addr', file);
  return code.match(/\tvp?compress\w+\t%\w+, [^%\n]*\(/g)?.length ?? 0;
}

/**
 * @param {string} file
 * @returns {Binary}
 */
export function inspect(file) {
  const summary = llvm('readobj', '--needed-libs', file);
  const [format = ''] = captures(summary, /^Format: (.+)$/gm);
  const reader = { elf: inspectElf, COF: inspectPe, Mac: inspectMachO }[format.slice(0, 3)];
  if (!reader) throw new Error(`${file} has the unknown format ${format}`);
  return {
    target: TARGETS[format] ?? format,
    libraries: captures(summary, /^ {2}(\S.*)$/gm),
    searchPaths: [],
    glibcVersions: [],
    ...reader(file),
  };
}
