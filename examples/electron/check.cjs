// For `--check`: reads the picture back from the page, and compares it with the theory of optics.
const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');

// The caption, the radius, and the grey levels from the centre to the right edge.
const READ_PAGE = `[
  document.querySelector('output').textContent,
  Number(document.querySelector('input').value),
  Array.from(document.querySelector('canvas').getContext('2d').getImageData(256, 256, 256, 1).data)
    .filter((_, i) => i % 4 === 0),
]`;

/**
 * @param {import('electron').WebContents} page
 * @returns {Promise<string>} The caption, once the page has one.
 */
async function check(page) {
  while (true) {
    await sleep(100);
    /** @type {[string, number, number[]]} */
    const [caption, radius, greys] = await page.executeJavaScript(READ_PAGE);
    if (caption === '') continue;
    assert.equal(greys[0], 255, 'The centre is not white.');
    const darkRing = greys.findIndex((grey, i) => grey < greys[i + 1]);
    const airy = (0.61 * 512) / radius;
    assert.ok(Math.abs(darkRing - airy) < 2, `The first dark ring is at ${darkRing}, not ${airy}.`);
    return caption;
  }
}

module.exports = { check };
