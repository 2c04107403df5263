/** A wave in a box, by the seven-point stencil and leapfrog steps. */

/** @type {import('../harness/programs.mjs').Program} */
export function run({ start, iterations }, step) {
  let [previous, u] = [start.copy(), start.copy()];
  for (let i = 0; i < iterations; i++) {
    step(() => {
      const centre = u.get('1:-1, 1:-1, 1:-1');
      const laplacian = u
        .get(':-2, 1:-1, 1:-1')
        .add(u.get('2:, 1:-1, 1:-1'))
        .add(u.get('1:-1, :-2, 1:-1'))
        .add(u.get('1:-1, 2:, 1:-1'))
        .add(u.get('1:-1, 1:-1, :-2'))
        .add(u.get('1:-1, 1:-1, 2:'))
        .subtract(centre.multiply(6));
      previous.set(
        '1:-1, 1:-1, 1:-1',
        centre.multiply(2).subtract(previous.get('1:-1, 1:-1, 1:-1')).add(laplacian.multiply(0.1)),
      );
      [previous, u] = [u, previous];
    });
  }
  return u;
}
