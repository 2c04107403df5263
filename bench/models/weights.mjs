/** Gives a model its weights, from one list of numbers in [-1, 1]. models.py does the same. */

import * as nd from 'stridewise';

export class Weights {
  #numbers;
  #taken = 0;

  /** @param {nd.NDArray} numbers */
  constructor(numbers) {
    this.#numbers = numbers;
  }

  /** @type {(shape: number[], scale: number, centre: number) => nd.NDArray} */
  #take(shape, scale, centre) {
    const start = this.#taken;
    this.#taken += shape.reduce((a, b) => a * b);
    const part = this.#numbers.get(nd.slice(start, this.#taken)).reshape(shape);
    const weight = part.multiply(scale).add(centre);
    nd.evaluate(weight);
    return weight;
  }

  /**
   * Scaled so that a layer keeps the size of its input.
   * @type {(...shape: number[]) => nd.NDArray}
   */
  weight(...shape) {
    return this.#take(shape, Math.sqrt(3 / shape.slice(1).reduce((a, b) => a * b)), 0);
  }

  /** @type {(size: number, centre?: number) => nd.NDArray} */
  list(size, centre = 0) {
    return this.#take([size], 0.1, centre);
  }
}
