/** The version in package.json, which scripts/build-js.mjs substitutes into the bundle. */
declare const STRIDEWISE_VERSION: string;
