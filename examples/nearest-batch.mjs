/** Gathers the queries that arrive during one search into the next, where each costs far less. */

import { setImmediate } from 'node:timers/promises';

/**
 * Turns a function of many queries into a function of one. A lone query waits for no others.
 *
 * @template Query, Answer
 * @param {(queries: Query[]) => Promise<Answer[]>} searchMany
 * @returns {(query: Query) => Promise<Answer>}
 */
export function batched(searchMany) {
  /** @type {{ queries: Query[], answers: Promise<Answer[]> } | undefined} */
  let waiting;
  /** @type {Promise<unknown>} */
  let previous = Promise.resolve();

  /** @param {Query[]} queries */
  async function searchInTurn(queries) {
    await previous;
    // Lets the requests that have already reached their sockets join.
    await setImmediate();
    waiting = undefined;
    return searchMany(queries);
  }

  return async (query) => {
    if (!waiting) {
      /** @type {Query[]} */
      const queries = [];
      waiting = { queries, answers: searchInTurn(queries) };
      // A failure belongs to that batch's callers, and must not stop the next batch.
      previous = waiting.answers.catch(() => {});
    }
    const { queries, answers } = waiting;
    const position = queries.push(query) - 1;
    return (await answers)[position];
  };
}
