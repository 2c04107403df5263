// Licences that must accompany a binary.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fromRoot } from './project.mjs';

const SYSTEM_NOTICES = [
  '/usr/share/doc/libopenblas-openmp-dev/copyright',
  '/opt/homebrew/opt/openblas/LICENSE',
  '/usr/local/opt/openblas/LICENSE',
];

/** Conda leaves a package's licences in its cache, at the path in the package's record. */
function noticeFiles() {
  const records = fromRoot('.deps', 'conda-meta');
  const record = existsSync(records) && readdirSync(records).find((x) => x.startsWith('openblas-'));
  if (!record) return SYSTEM_NOTICES;
  const cached = JSON.parse(readFileSync(path.join(records, record), 'utf8')).extracted_package_dir;
  return ['LICENSE', 'lapack-netlib/LICENSE'].map((x) => path.join(cached, 'info', 'licenses', x));
}

/** @returns {string} The licences of OpenBLAS and LAPACK; empty if they cannot be found. */
export function openBlasNotice() {
  return noticeFiles()
    .filter((file) => existsSync(file))
    .map((file) => readFileSync(file, 'utf8'))
    .join('\n\n');
}
