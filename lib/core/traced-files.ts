// Tracers, such as @vercel/nft and Turbopack, read code to find the files that a deployment needs.
// They cannot follow the search in binary.ts, so these statements name the files, to no other effect.

import { join } from 'node:path';

/** webpack turns this name into the `require` of Node. */
declare const __non_webpack_require__: NodeJS.Require | undefined;

if (typeof __dirname === 'string') {
  join(__dirname, '..', 'prebuilds');
  join(__dirname, '..', 'build', 'Release', 'stridewise.node');
}

// In webpack's output the paths above lead nowhere, so the tracer is sent to the installed package.
if (typeof __non_webpack_require__ === 'function') {
  try {
    __non_webpack_require__.resolve('stridewise');
  } catch {
    // The bundle may have the binary beside it instead.
  }
}
