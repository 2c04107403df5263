// Stands in for Electron's utility process, and for its way of loading a binary from an archive.
const { EventEmitter } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const asar = require('@electron/asar');

const [resources, script] = process.argv.slice(2);
const archive = path.join(resources, 'archive.asar');

// An unpacked file is loaded from beside the archive, and any other from a lone, temporary copy.
const { dlopen } = process;
process.dlopen = (module, file) => {
  const entry = path.relative(path.join(resources, 'app.asar'), file);
  if (asar.statFile(archive, entry).unpacked) {
    return dlopen(module, path.join(`${archive}.unpacked`, entry));
  }
  const copy = path.join(resources, 'temporary.node');
  fs.writeFileSync(copy, asar.extractFile(archive, entry));
  return dlopen(module, copy);
};

process.parentPort = Object.assign(new EventEmitter(), {
  postMessage: (message) => process.send(message),
});
process.on('message', (data) => process.parentPort.emit('message', { data, ports: [] }));
require(script);
