// Each family lists its methods as the exports of a module. TypeScript resolves those one at a time,
// which lets their types mention the NDArray that they are part of.

import type { DType } from '../types/dtype.js';
import './ops/members.js';
import { addMembers } from './ops/method.js';
import * as basic from './ops/methods.js';

addMembers({ ...basic });

type Methods = typeof basic;

declare module './core/ndarray.js' {
  interface NDArray<D extends DType> extends Methods {}
}
