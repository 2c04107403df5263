import type { DTypeOf } from '../../../types/promotion.js';
import type { ArrayLike, NDArray } from '../../core/ndarray.js';
import { checkRank } from '../../core/shape.js';
import { wrap } from '../../memory/scope.js';
import { copyOf } from '../../primitives/support/copy.js';
import { broadcasted, reshaped } from '../../primitives/support/views.js';
import { op } from '../../runtime/op.js';
import { popOptions, readOptions, toBoolean, toChoice } from '../support/arguments.js';
import { toView } from '../support/convert.js';

export interface MeshgridOptions {
  /** `'xy'` puts the first vector along the columns, and `'ij'` along the rows. @default 'xy' */
  indexing?: 'xy' | 'ij';
  /** True leaves each grid with size 1 on the other axes, to be broadcast. @default false */
  sparse?: boolean;
  /** Whether each grid has memory of its own. False gives read-only views. @default true */
  copy?: boolean;
}

type Grids<Xs> = { [K in keyof Xs]: NDArray<DTypeOf<Xs[K]>> };

export interface Meshgrid {
  <Xs extends ArrayLike[]>(...xs: Xs): Grids<Xs>;
  <Xs extends ArrayLike[]>(...args: [...xs: Xs, options: MeshgridOptions]): Grids<Xs>;
}

/**
 * Coordinate grids from coordinate vectors: for each vector, its values at every point.
 * @example nd.meshgrid([1, 2], [3, 4]) // => [[[1, 2], [1, 2]], [[3, 3], [4, 4]]]
 */
export const meshgrid = op(
  'meshgrid',
  (...args: unknown[]): NDArray[] => {
    const options = popOptions<MeshgridOptions>(args);
    const given = readOptions(options, ['indexing', 'sparse', 'copy']);
    const isCartesian = toChoice(given.indexing, 'indexing', ['xy', 'ij'], 'xy') === 'xy';
    const isSparse = toBoolean(given.sparse, 'sparse', false);
    const copies = toBoolean(given.copy, 'copy', true);
    checkRank(args.length);
    const vectors = args.map((x) => toView(x));
    const axisOf = (index: number): number =>
      isCartesian && vectors.length > 1 && index < 2 ? 1 - index : index;
    const shape = vectors.map((_, axis) => vectors[axisOf(axis)].size);
    return vectors.map((vector, index) => {
      const own = shape.map((size, axis) => (axis === axisOf(index) ? size : 1));
      const grid = broadcasted(reshaped(vector, own), isSparse ? own : shape);
      return wrap(copies ? copyOf(grid) : grid);
    });
  },
  Infinity,
) as unknown as Meshgrid;
