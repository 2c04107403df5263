// Poses as Electron, and asks for a determinant whose working copy would take 2.2 GB.
process.versions.electron = '45.0.0';
const nd = await import('stridewise');

function determinant(matrix) {
  try {
    return nd.linalg.det(matrix).item();
  } catch (error) {
    return error.code;
  }
}

const tooLarge = determinant(nd.broadcastTo(nd.array(1), [16_500, 16_500]));
console.log(JSON.stringify({ tooLarge, afterwards: determinant(nd.eye(100)) }));
