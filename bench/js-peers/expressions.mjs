/** Source text for ops that a peer lacks, but that its users write in a line. */

/**
 * @param {string} array An expression.
 * @param {number} shift Smaller than the axis.
 * @param {number} axis
 * @returns {string}
 */
export function tfjsRoll(array, shift, axis) {
  const rest = `x.shape[${axis}] - ${Math.abs(shift)}`;
  const sizes = shift > 0 ? [rest, shift] : [-shift, rest];
  return `((x) => tf.concat(tf.split(x, [${sizes}], ${axis}).reverse(), ${axis}))(${array})`;
}
