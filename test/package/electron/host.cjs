// Stands in for Electron: `node host.cjs RESOURCES [arguments]` runs the app in RESOURCES/app.asar.
// It has only what the example uses. The utility process is a real process; the page is a context
// with three elements and no HTML.
const { fork } = require('node:child_process');
const { EventEmitter } = require('node:events');
const { readFileSync } = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const vm = require('node:vm');

const resources = path.resolve(process.argv[2]);
const handlers = new Map();

function createDocument(html) {
  let image = { data: new Uint8ClampedArray(0), width: 0 };
  const canvas = {
    putImageData(drawn) {
      image = drawn;
    },
    getImageData: (x, y, width) => ({
      data: image.data.subarray(4 * (y * image.width + x)).slice(0, 4 * width),
    }),
  };
  const elements = {
    input: { value: /<input.* value="(\d+)"/.exec(html)[1], addEventListener() {} },
    output: { textContent: '' },
    canvas: { getContext: () => canvas },
  };
  return { querySelector: (name) => elements[name] };
}

class ImageData {
  constructor(data, width, height) {
    if (data.length !== 4 * width * height) throw new RangeError('The size does not fit the data');
    Object.assign(this, { data, width });
  }
}

class BrowserWindow {
  constructor({ webPreferences }) {
    const window = { ImageData };
    this.window = vm.createContext(Object.assign(window, { window }));
    this.webContents = { executeJavaScript: async (code) => vm.runInContext(code, this.window) };
    const invoke = async (name, ...args) => structuredClone(await handlers.get(name)({}, ...args));
    const exposeInMainWorld = (name, api) => Object.assign(window, { [name]: api });
    const electron = { ipcRenderer: { invoke }, contextBridge: { exposeInMainWorld } };
    // A sandboxed preload script can require little else.
    const require = (name) => ({ electron })[name];
    vm.runInNewContext(readFileSync(webPreferences.preload, 'utf8'), { require });
  }

  async loadFile(file) {
    const html = readFileSync(file, 'utf8');
    this.window.document = createDocument(html);
    const script = path.join(file, '..', /<script src="(.+?)"/.exec(html)[1]);
    vm.runInContext(readFileSync(script, 'utf8'), this.window);
  }
}

const electron = {
  BrowserWindow,
  app: Object.assign(new EventEmitter(), {
    whenReady: async () => {},
    exit: (code) => process.exit(code),
    quit: () => process.exit(0),
  }),
  ipcMain: { handle: (name, handler) => handlers.set(name, handler) },
  utilityProcess: {
    fork(script) {
      const options = { serialization: 'advanced' };
      const child = fork(path.join(__dirname, 'utility.cjs'), [resources, script], options);
      return Object.assign(child, { postMessage: (message) => child.send(message) });
    },
  },
};

const load = Module._load;
Module._load = (name, ...rest) => (name === 'electron' ? electron : load(name, ...rest));
require(path.join(resources, 'app.asar'));
