export { type CsvTable, type LoadCsvOptions, loadCsv } from './csv/load.js';
export { type SaveCsvOptions, saveCsv } from './csv/save.js';
export { fromArrow } from './interop/arrow.js';
export { type ArrayMessage, fromMessage, share, toMessage } from './interop/message.js';
export { fromOnnx } from './interop/onnx.js';
export { fromStrided, type Strided, toStrided } from './interop/strided.js';
export { decode, inspectFile, type LoadOptions, load, loadSync } from './load.js';
export type { ArrayInfo, FileFormat, FileInfo, ProgressOptions } from './options.js';
export { encode, type SaveOptions, save, saveSync } from './save.js';
