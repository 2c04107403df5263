/** Seeded choices. */
export class Dice {
  #state;

  constructor(seed) {
    this.#state = Math.imul(seed + 1, 0x9e3779b1) || 1;
    for (let warmUp = 0; warmUp < 8; warmUp++) this.below(1);
  }

  below(count) {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return Math.floor(((this.#state >>> 0) / 2 ** 32) * count);
  }

  oneIn(count) {
    return this.below(count) === 0;
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }

  shuffle(items) {
    const rest = [...items];
    return items.map(() => rest.splice(this.below(rest.length), 1)[0]);
  }
}
