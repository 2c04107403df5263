// The steps that native/kernels/fusion/pairs.cpp can do two at a time, which saves storing and
// loading the value between them. Its kernels are named "<leads>,<follows>".

import type { ElementwiseFusion } from '../support/fusion.js';

export const PAIRINGS: Readonly<Record<string, Omit<ElementwiseFusion, 'kind'> | undefined>> = {
  add: { leads: 'add', follows: { left: 'add', right: 'add' } },
  subtract: { leads: 'subtract', follows: { left: 'subtract', right: 'subtractFrom' } },
  multiply: { leads: 'multiply', follows: { left: 'multiply', right: 'multiply', all: 'square' } },
  divide: { follows: { left: 'divide' } },
};
