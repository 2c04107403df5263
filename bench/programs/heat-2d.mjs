/** Heat spreading over a plate, by the five-point stencil. */

/** @type {import('../harness/programs.mjs').Program} */
export function run({ start, iterations }, step) {
  const u = start.copy();
  for (let i = 0; i < iterations; i++) {
    step(() => {
      const neighbours = u
        .get(':-2, 1:-1')
        .add(u.get('2:, 1:-1'))
        .add(u.get('1:-1, :-2'))
        .add(u.get('1:-1, 2:'));
      const change = neighbours.subtract(u.get('1:-1, 1:-1').multiply(4)).multiply(0.2);
      u.set('1:-1, 1:-1', u.get('1:-1, 1:-1').add(change));
    });
  }
  return u;
}
