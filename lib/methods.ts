// Each family lists its methods as the exports of a module. TypeScript resolves those one at a time,
// which lets their types mention the NDArray that they are part of.

import type { DType } from '../types/dtype.js';
import './members.js';
import * as bits from './ops/bits/methods.js';
import * as creation from './ops/creation/methods.js';
import * as elementwise from './ops/elementwise/methods.js';
import * as indexing from './ops/indexing/methods.js';
import * as models from './ops/models/methods.js';
import * as products from './ops/products/methods.js';
import * as reductions from './ops/reductions/methods.js';
import * as shape from './ops/shape/methods.js';
import * as signal from './ops/signal/methods.js';
import * as sorting from './ops/sorting/methods.js';
import { addMembers } from './ops/support/method.js';

addMembers({
  ...bits,
  ...creation,
  ...indexing,
  ...elementwise,
  ...models,
  ...products,
  ...reductions,
  ...shape,
  ...signal,
  ...sorting,
});

type Methods = typeof bits &
  typeof creation &
  typeof indexing &
  typeof elementwise &
  typeof models &
  typeof products &
  typeof reductions &
  typeof shape &
  typeof signal &
  typeof sorting;

declare module './core/ndarray.js' {
  interface NDArray<D extends DType> extends Methods {}
}
