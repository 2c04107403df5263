import { method } from '../method.js';
import * as matmulOps from './matmul.js';

export const matmul = method(matmulOps.matmul);
