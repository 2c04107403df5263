// Loads the file that is named, and prints which binary that loaded, or the error.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
try {
  const sum = require(process.argv[2]).arange(4).sum().toNumber();
  const binaries = Object.keys(require.cache).filter((file) => file.endsWith('.node'));
  console.log(JSON.stringify({ sum, binaries }));
} catch ({ code, message }) {
  console.log(JSON.stringify({ code, message }));
}
