// An ES module, so that both entries of the package's `exports` are compiled.
import * as nd from 'stridewise';
import { typeOf } from './exact.js';

using x = nd.zeros([2], { dtype: 'float32' });

typeOf(nd.scope(() => x.add(1))).is<nd.NDArray<'float32'>>();
typeOf(nd.scope(() => ({ mask: x.less(1) })).mask).is<nd.NDArray<'bool'>>();
typeOf(nd.scope(() => x.item(0))).is<number>();
typeOf(nd.keep(x)).is<nd.NDArray<'float32'>>();
typeOf(nd.memory().pooledBytes).is<number>();
typeOf(nd.getNumThreads()).is<number>();
typeOf(nd.info().version).is<string>();
typeOf(nd.info().threads).is<number>();

// @ts-expect-error the count is a number
nd.setNumThreads('2');
