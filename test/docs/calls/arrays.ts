import * as nd from 'stridewise';
import { type SpecialCalls, sample } from '../special-calls.js';

const mask = () => sample([3, 3, 3]).greater(1);
const framed = () => nd.pad(sample([2, 2]), 1);

export const CALLS: SpecialCalls = [
  [/^(lin|log|geom)space axis$/, { start: () => [1, 2] }],
  [/^[mo]grid$/, { '...ranges': () => ['0:2', '0:1:3j'] }],
  [/^fromfunction$/, { fn: () => nd.add }],
  [/^maskIndices$/, { fn: () => nd.triu }],
  [/^tri[lu]IndicesFrom$/, { x: () => sample([3, 3]) }],
  [/^select$/, { conditions: () => [mask()], choices: () => [sample([3])] }],
  [/^choose$/, { indices: () => [1, 0], choices: () => [5, 6] }],
  [/^choose mode$/, { indices: () => [3] }],
  [/^put mode$/, { indices: () => [30] }],
  [/^fillDiagonal$/, { x: () => sample([5, 2]) }],
  [/^trimZeros$/, { x: framed }],
  [/^rollaxis$/, { axis: 1 }],
  [/^pad endValues$/, { options: { mode: 'linearRamp' } }],
  [/^pad reflectType$/, { options: { mode: 'reflect' } }],
];
