// The main process: opens the window, and passes its requests to the utility process.
const path = require('node:path');
const { app, BrowserWindow, ipcMain, utilityProcess } = require('electron');
const { check } = require('./check.cjs');

/** @typedef {{ size: number, pixels: Uint8Array, info: import('stridewise').Info }} Picture */

/** @param {unknown} reason */
function fail(reason) {
  console.error(reason);
  app.exit(1);
}

/** @returns {(radius: number) => Promise<Picture>} */
function startComputing() {
  const child = utilityProcess.fork(path.join(__dirname, 'compute.cjs'));
  const onExit = (/** @type {number} */ code) => fail(`The utility process ended with ${code}.`);
  child.on('exit', onExit);
  app.on('before-quit', () => child.off('exit', onExit));

  /** @type {Map<number, (picture: Picture) => void>} */
  const waiting = new Map();
  child.on('message', ({ id, picture }) => {
    waiting.get(id)?.(picture);
    waiting.delete(id);
  });

  let requests = 0;
  return (radius) =>
    new Promise((resolve) => {
      const id = requests++;
      waiting.set(id, resolve);
      child.postMessage({ id, radius });
    });
}

async function main() {
  const compute = startComputing();
  ipcMain.handle('diffraction', (_event, radius) => compute(Number(radius)));

  const window = new BrowserWindow({
    width: 600,
    height: 720,
    webPreferences: {
      preload: path.join(__dirname, 'preload.cjs'),
      contextIsolation: true,
      sandbox: true,
    },
  });
  await window.loadFile(path.join(__dirname, 'index.html'));

  if (process.argv.includes('--check')) {
    setTimeout(fail, 60_000, 'No picture reached the page in a minute.');
    console.log(await check(window.webContents));
    app.quit();
  }
}

app.on('window-all-closed', () => app.quit());
app.whenReady().then(main).catch(fail);
