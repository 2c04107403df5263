/** The edges in each frame of a colour video, by the Sobel filter. */

import * as nd from 'stridewise';

/** @type {import('../harness/programs.mjs').Program} */
export function run({ frames }, step) {
  const [count, height, width] = frames.shape;
  const edges = nd.zeros([count, height - 2, width - 2], { dtype: 'bool' });
  for (let i = 0; i < count; i++) {
    step(() => {
      const rgb = frames.get(i).divide(255);
      const grey = rgb
        .get('...', 0)
        .multiply(0.299)
        .add(rgb.get('...', 1).multiply(0.587))
        .add(rgb.get('...', 2).multiply(0.114));
      const across = grey.get(':, 2:').subtract(grey.get(':, :-2'));
      const down = grey.get('2:').subtract(grey.get(':-2'));
      const gx = across.get(':-2').add(across.get('1:-1').multiply(2)).add(across.get('2:'));
      const gy = down.get(':, :-2').add(down.get(':, 1:-1').multiply(2)).add(down.get(':, 2:'));
      const strength = nd.sqrt(gx.power(2).add(gy.power(2)));
      edges.set(i, strength.greater(strength.mean().multiply(2)));
    });
  }
  return edges;
}
