/** A tridiagonal solve, whose two recurrences go one element at a time. */

/** @type {import('../harness/programs.mjs').Program} */
export function run({ below, diagonal, above, b }, step) {
  const [d, x] = [diagonal.copy(), b.copy()];
  const n = b.size;
  for (let i = 1; i < n; i++) {
    step(() => {
      const factor = Number(below.item(i)) / Number(d.item(i - 1));
      d.set(i, Number(d.item(i)) - factor * Number(above.item(i - 1)));
      x.set(i, Number(x.item(i)) - factor * Number(x.item(i - 1)));
    });
  }
  x.set(-1, Number(x.item(-1)) / Number(d.item(-1)));
  for (let i = n - 2; i >= 0; i--) {
    step(() => {
      x.set(
        i,
        (Number(x.item(i)) - Number(above.item(i)) * Number(x.item(i + 1))) / Number(d.item(i)),
      );
    });
  }
  return x;
}
