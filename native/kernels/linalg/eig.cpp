#include "kernels/linalg/batch.h"
#include "kernels/linalg/work_matrix.h"
#include "runtime/op_table.h"

namespace stridewise {

STRIDEWISE_ROUTINE(kGeev, geev, geev);

namespace {

// For a real matrix, LAPACK gives a conjugate pair of vectors as two columns: the real parts and
// the imaginary parts of the first.
template <class T>
void unpackVectors(std::complex<T>* out, const WorkMatrix& packed, const T* imaginary,
                   int64_t side) {
  for (int64_t column = 0; column < side; ++column) {
    const bool isPair = imaginary[column] != 0 && column + 1 < side;
    for (int64_t row = 0; row < side; ++row) {
      const std::complex<T> value(packed.column<T>(column)[row],
                                  isPair ? packed.column<T>(column + 1)[row] : 0);
      out[row * side + column] = value;
      if (isPair) out[row * side + column + 1] = std::conj(value);
    }
    if (isPair) ++column;
  }
}

template <class T>
void eigShare(Share& share, const Matrices& a, const Results& values, const Results* vectors) {
  const int64_t side = a.rows;
  WorkMatrix matrix(a.dtype, side, side);
  const WorkMatrix basis(a.dtype, side, vectors != nullptr ? side : 0);
  const Scratch reals = workArray(kDTypeOf<T>, 2 * static_cast<double>(side));
  T* real = reals.as<T>();
  T* imaginary = real + side;
  LapackWorkspace workspace(a.dtype);
  while (share.next()) {
    const int64_t index = share.index();
    auto* eigenvalues = values.as<std::complex<T>>(index);
    matrix.load(a.at(index));
    if (!matrix.isFinite()) return share.report(kNotFinite);
    const bool hasConverged = workspace.run([&](void* work, int64_t size) {
      const auto call = [&](auto... rest) {
        return kGeev.succeeds(a.dtype, 'N', vectors != nullptr ? 'V' : 'N', side, matrix.data(),
                              matrix.leading(), rest...);
      };
      // There are no left vectors, so their array is never touched.
      if (isComplex(a.dtype)) {
        return call(eigenvalues, basis.data(), 1, basis.data(), basis.leading(), work, size, real);
      }
      return call(real, imaginary, basis.data(), 1, basis.data(), basis.leading(), work, size);
    });
    if (!hasConverged) return share.report(kNoConvergence);
    if (isComplex(a.dtype)) {
      if (vectors != nullptr) basis.store(vectors->at(index));
      continue;
    }
    for (int64_t k = 0; k < side; ++k) eigenvalues[k] = {real[k], imaginary[k]};
    if (vectors != nullptr) {
      unpackVectors(vectors->as<std::complex<T>>(index), basis, imaginary, side);
    }
  }
}

// Outputs, both complex: eigenvalues, and optionally eigenvectors.
void eig(const Instruction& instruction) {
  const Matrices a(instruction.input());
  require(a.rows == a.columns);
  visit(partType(a.dtype), kFloats, [&]<class T>() {
    constexpr DType kComplex = kDTypeOf<std::complex<T>>;
    const Results values(instruction.output(0), kComplex, a, 1, a.rows);
    std::optional<Results> vectors;
    if (instruction.outputs.size() > 1) {
      vectors.emplace(instruction.output(1), kComplex, a, a.rows, a.rows);
    }
    forEachShare(instruction, a, a.nanosEach(30), [&](Share& share) {
      eigShare<T>(share, a, values, vectors ? &*vectors : nullptr);
    });
  });
}

const OpFamily family([](OpTable& ops) { ops.define("eig", eig); });

}  // namespace
}  // namespace stridewise
