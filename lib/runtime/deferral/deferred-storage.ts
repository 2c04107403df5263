import type { Exposed, Region } from '../../core/storage.js';
import { BufferStorage } from '../../memory/storage.js';
import { type Survivor, watch } from '../../memory/survivors.js';
import { runPass } from './pass.js';
import type { Recipe } from './recipe.js';

/**
 * A result that takes its memory only when that is first needed. Until then it is blank, or has a
 * recipe, which is followed at that point.
 */
export class DeferredStorage extends BufferStorage implements Survivor {
  recipe: Recipe | undefined = undefined;
  #isWatched = false;
  #wasSpared = false;

  constructor(byteLength: number) {
    super(undefined, byteLength, true);
  }

  get isBlank(): boolean {
    return this.recipe === undefined && this.#isWaiting();
  }

  #isWaiting(): boolean {
    return this.region === undefined && this.references > 0;
  }

  override forReading(): Region {
    if (this.#isWaiting()) this.#computeInto(BufferStorage.take(this.byteLength));
    return super.forReading();
  }

  override expose(): Exposed {
    if (this.#isWaiting()) this.#computeInto(BufferStorage.takeFixed(this.byteLength));
    return super.expose();
  }

  override retain(): void {
    if (this.recipe === undefined) {
      super.retain();
      return;
    }
    // Only now can it outlive the op that made it.
    if (!this.#isWatched) watch(this);
    this.#isWatched = true;
    this.references++;
  }

  override dispose(): void {
    super.dispose();
    if (this.references === 0) this.#dropRecipe();
  }

  settleDown(): void {
    if (this.recipe === undefined) return;
    // It may be alive only as a part of a later result, whose turn comes in this same round.
    if (this.recipe.consumers > 0 && !this.#wasSpared) watch(this);
    else this.evaluate();
    this.#wasSpared = true;
  }

  #computeInto(values: BufferStorage): void {
    const { recipe } = this;
    try {
      if (recipe) runPass(recipe.kernel, recipe.output.over(values), recipe.inputsNow());
      this.takeBlockOf(values);
    } finally {
      values.dispose();
    }
    this.#dropRecipe();
  }

  #dropRecipe(): void {
    const { recipe } = this;
    this.recipe = undefined;
    recipe?.release();
  }
}
