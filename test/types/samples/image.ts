import * as nd from 'stridewise';
import { typeOf } from './exact.js';

type Bytes = nd.NDArray<'uint8'>;
type Floats = nd.NDArray<'float32'>;
declare const photo: Bytes;
declare const floats: Floats;
declare const mask: nd.NDArray<'bool'>;
const { image } = nd;

typeOf(image.resize(photo, [224, 224], { method: 'bicubic', antialias: true })).is<Bytes>();
typeOf(image.resize(photo, [224, 224], { dtype: 'float32', layout: 'NCHW' })).is<Floats>();
typeOf(image.resize(mask, [8, 8], { method: 'nearest' })).is<typeof mask>();
typeOf(image.resize([[1, 2]], [2, 2])).is<nd.NDArray<'float64'>>();
typeOf(image.warpAffine(photo, floats, [8, 8], { fill: [1, 2, 3] })).is<Bytes>();

typeOf(image.gaussianBlur(photo, [1, 2], { mode: 'mirror', truncate: 3 })).is<Bytes>();
typeOf(image.filter(photo, floats)).is<Bytes>();
typeOf(image.sobel(photo, 0, { dtype: 'float32' })).is<Floats>();
typeOf(image.median(floats, 3)).is<Floats>();
typeOf(image.dilate(image.erode(mask, [3, 5]), 3)).is<typeof mask>();
typeOf(image.label(mask, { connectivity: 8 }).labels).is<nd.NDArray<'int32'>>();
typeOf(image.label(mask).count.item()).is<number>();

typeOf(image.rgbToGray(photo)).is<Bytes>();
typeOf(image.colormap(floats, { name: 'magma', min: 0 })).is<Bytes>();

typeOf(image.boxIou(floats, photo)).is<Floats>();
typeOf(image.boxIou(photo, photo)).is<nd.NDArray<'float64'>>();
typeOf(image.nms(floats, floats, { classes: photo, maxCount: 9 })).is<nd.NDArray<'int64'>>();

// @ts-expect-error a warp does not average
image.warpAffine(photo, floats, [8, 8], { method: 'area' });
// @ts-expect-error the modes have SciPy's names
image.median(photo, 3, { mode: 'edge' });
// @ts-expect-error a pixel has 4 or 8 neighbours
image.label(mask, { connectivity: 6 });
