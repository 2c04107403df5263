import { method } from '../method.js';
import * as takeOps from './take.js';

export const take = method(takeOps.take);
export const takeAlongAxis = method(takeOps.takeAlongAxis);
