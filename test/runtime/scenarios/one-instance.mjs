// Loads the package by `import` and by `require`, and uses the two together.
import { createRequire } from 'node:module';
import * as imported from 'stridewise';

/** @type {typeof imported} */
const required = createRequire(import.meta.url)('stridewise');

const names = new Set([...Object.keys(imported), ...Object.keys(required)]);
names.delete('default');
const different = [...names].filter(
  (name) => !Object.is(Reflect.get(imported, name), Reflect.get(required, name)),
);

let made = required.ones([1]);
const sum = imported.add(made, imported.ones([1])).item();
imported.scope(() => {
  made = required.ones([1]);
});
let afterScope = 'usable';
try {
  made.item();
} catch (error) {
  afterScope = `${/** @type {NodeJS.ErrnoException} */ (error).code}`;
}
console.log(JSON.stringify({ different, sum, afterScope }));
