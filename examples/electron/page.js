// Draws the pattern for the slider's radius.
const slider = document.querySelector('input');

/** @returns {Promise<void>} */
async function draw() {
  const radius = Number(slider.value);
  const { size, pixels, info } = await window.optics.diffraction(radius);
  const image = new ImageData(new Uint8ClampedArray(pixels), size, size);
  document.querySelector('canvas').getContext('2d').putImageData(image, 0, 0);
  document.querySelector('output').textContent =
    `Radius ${radius}, by stridewise ${info.version} (${info.simd}, ${info.threads} threads)`;
}

slider.addEventListener('input', draw);
draw();
