import { runLater, type Task } from './task.js';

/** Runs the calls on one open file one at a time, in order, whether or not they are awaited. */
export class Turns {
  #last: Promise<void> = Promise.resolve();

  /** `name` goes on the task's errors. */
  async take<T>(name: string, start: () => Task<T>): Promise<T> {
    const previous = this.#last;
    let end!: () => void;
    this.#last = new Promise((resolve) => {
      end = resolve;
    });
    await previous;
    try {
      return await runLater(name, start);
    } finally {
      end();
    }
  }
}
