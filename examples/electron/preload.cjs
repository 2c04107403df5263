// All that the page can ask of the app.
const { contextBridge, ipcRenderer } = require('electron');

contextBridge.exposeInMainWorld('optics', {
  /** @param {number} radius */
  diffraction: (radius) => ipcRenderer.invoke('diffraction', radius),
});
