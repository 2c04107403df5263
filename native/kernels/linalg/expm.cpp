// The matrix exponential by scaling and squaring (Al-Mohy and Higham, 2009): a Padé approximant of
// exp(A / 2^s), squared s times. Each squaring costs digits, so s is chosen from the norms of A's
// powers, which can be far below the powers of its norm.

#include <algorithm>
#include <array>
#include <span>

#include "kernels/linalg/batch.h"
#include "kernels/linalg/lu.h"
#include "runtime/op_table.h"

namespace stridewise {

STRIDEWISE_ROUTINE(kGemm, gemm, gemm);
STRIDEWISE_ROUTINE(kGemv, gemv, gemv);

namespace {

// p(A) / p(-A), which is exact to rounding for a matrix whose powers grow no faster than `reach`.
struct Approximant {
  constexpr Approximant(int degree, double reach) : degree(degree), reach(reach) {
    for (int j = 1; j <= degree; ++j) {
      coefficients[j] = coefficients[j - 1] * (degree - j + 1) / (j * (2 * degree - j + 1));
    }
    firstError = coefficients[degree] * coefficients[degree] / (2 * degree + 1);
  }

  int degree;
  double reach;
  std::array<double, 14> coefficients{1};
  // The coefficient of the error's first term, which has the power 2 × degree + 1.
  double firstError = 0;
};

constexpr Approximant kForSingle[] = {{3, 0.425}, {5, 1.88}, {7, 3.92}};
constexpr Approximant kForDouble[] = {{3, 0.0149}, {5, 0.253}, {7, 0.95}, {9, 2.09}, {13, 4.25}};

template <class T>
class Exponential {
 public:
  explicit Exponential(int64_t side) : side_(side), lu_(side) {}

  Problem compute(Plane matrix, Plane result) {
    // exp(Aᵀ) is exp(A)ᵀ. Loading the transpose of a row-major matrix is a plain copy.
    a_.load(matrix.transposed());
    if (!a_.isFinite()) return kNotFinite;
    const bool isLower = isZeroOutside(Triangle::kLower);
    const bool isUpper = isZeroOutside(Triangle::kUpper);
    // An upper triangle needs no pivoting, so its zeros stay exact.
    const bool staysTransposed = isUpper || !isLower;
    if (!staysTransposed) a_.load(matrix);
    for (int64_t k = 0; k < side_; ++k) diagonal_.column<T>(0)[k] = a_.column<T>(k)[k];
    int squarings = 0;
    if (isLower && isUpper) {
      odd_.setZero();
    } else if (!approximate(squarings)) {
      return "is too large for its exponential to be computed";
    }
    for (;; --squarings) {
      if (isLower || isUpper) setDiagonal(squarings);
      if (squarings == 0) break;
      multiply(even_, odd_, odd_);
      std::swap(even_, odd_);
    }
    odd_.store(staysTransposed ? result.transposed() : result);
    return nullptr;
  }

 private:
  using Real = typename Lu<T>::Real;
  using Limits = std::numeric_limits<Real>;

  static constexpr DType kDType = kDTypeOf<T>;
  static constexpr std::span<const Approximant> kApproximants =
      sizeof(Real) == sizeof(float) ? std::span<const Approximant>(kForSingle) : kForDouble;
  // The eighth power of a norm below 2 to this power cannot overflow.
  static constexpr int kMaxExponent = Limits::max_exponent / 8 - 1;
  // A smaller norm takes so few squarings that balancing has little to save.
  static constexpr double kLeastNormToBalance = 32;
  // Any number of sweeps gives a valid balance, and a long chain of variables could take very many.
  static constexpr int kMaxSweeps = 64;

  WorkMatrix square() const { return {kDType, side_, side_}; }

  // A column's real and imaginary parts, which a real factor treats alike.
  std::span<Real> partsOf(const WorkMatrix& x, int64_t column) const {
    return {reinterpret_cast<Real*>(x.column<T>(column)), side_ * sizeof(T) / sizeof(Real)};
  }

  bool isZeroOutside(Triangle triangle) const {
    for (int64_t k = 0; k < side_; ++k) {
      const T* const column = a_.column<T>(k);
      const T* const begin = triangle == Triangle::kLower ? column : column + k + 1;
      const T* const end = triangle == Triangle::kLower ? column + k : column + side_;
      if (std::any_of(begin, end, [](T value) { return value != T{0}; })) return false;
    }
    return true;
  }

  // That of a triangle's exponential is known, and keeps the squarings from compounding its errors.
  void setDiagonal(int halvings) {
    const Real factor = std::ldexp(Real{1}, -halvings);
    for (int64_t k = 0; k < side_; ++k) {
      odd_.column<T>(k)[k] = std::exp(diagonal_.column<T>(0)[k] * factor);
    }
  }

  void multiply(const WorkMatrix& target, const WorkMatrix& left, const WorkMatrix& right) const {
    kGemm(kDType, 'N', 'N', side_, side_, side_, blasOne(kDType), left.data(), left.leading(),
          right.data(), right.leading(), blasZero(), target.data(), target.leading());
  }

  void halve(const WorkMatrix& x, int times) const {
    const Real factor = std::ldexp(Real{1}, -times);
    for (int64_t column = 0; column < side_ && times > 0; ++column) {
      for (Real& part : partsOf(x, column)) part *= factor;
    }
  }

  double largestOf(const Real* values) const { return *std::max_element(values, values + side_); }

  // The largest sum of a row's magnitudes.
  double normOf(const WorkMatrix& x) const {
    Real* const sums = vectors_.column<Real>(0);
    std::fill_n(sums, side_, Real{0});
    for (int64_t column = 0; column < side_; ++column) {
      const T* const values = x.column<T>(column);
      for (int64_t row = 0; row < side_; ++row) sums[row] += magnitude(values[row]);
    }
    return largestOf(sums);
  }

  // Computes the even powers up to A^(2 × count). The norms of the later ones are bounds.
  void extendPowers(int count) {
    for (; powerCount_ < count; ++powerCount_) {
      const WorkMatrix& next = powers_[powerCount_];
      if (powerCount_ == 0) {
        multiply(next, a_, a_);
      } else {
        multiply(next, powers_[0], powers_[powerCount_ - 1]);
      }
      norms_[powerCount_] = normOf(next);
      for (size_t later = powerCount_ + 1; later < norms_.size(); ++later) {
        const double bound = norms_[powerCount_] * norms_[later - powerCount_ - 1];
        norms_[later] = powerCount_ == 0 ? bound : std::min(norms_[later], bound);
      }
    }
  }

  // How fast the powers in an approximant's error can grow. Each is a product of two even powers.
  double growthFor(const Approximant& approximant) const {
    const int first = approximant.degree <= 5 ? 2 : approximant.degree <= 9 ? 3 : 4;
    const auto root = [&](int half) { return std::pow(norms_[half - 1], 0.5 / half); };
    return std::max(root(first), root(first + 1));
  }

  // Powers that are small only because their terms cancel hold large rounding errors. This gives
  // the halvings after which the error's first term is negligible even for A's magnitudes.
  int halvingsForRounding(const Approximant& approximant, double norm) const {
    const int power = 2 * approximant.degree;
    const double margin = std::log2(2 * approximant.firstError / Limits::epsilon());
    if (margin + power * std::log2(norm) <= 0) return 0;
    // The norm of a power of the magnitudes is the largest element of its product with ones.
    const int64_t leading = even_.leading();
    Real* const shares = even_.column<Real>(0);
    for (int64_t column = 0; column < side_; ++column) {
      std::transform(a_.column<T>(column), a_.column<T>(column) + side_, shares + column * leading,
                     [](T value) { return magnitude(value); });
    }
    Real* x = vectors_.column<Real>(0);
    Real* y = vectors_.column<Real>(1);
    std::fill_n(x, side_, Real{1});
    double excess = margin - std::log2(norm);
    Real scale = 1;
    for (int step = 0; step <= power; ++step) {
      kGemv(kDTypeOf<Real>, 'N', side_, side_, &scale, shares, leading, x, 1, blasZero(), y, 1);
      const double largest = largestOf(y);
      if (!(largest >= Limits::min())) return 0;
      excess += std::log2(largest);
      scale = static_cast<Real>(1 / largest);
      std::swap(x, y);
    }
    return static_cast<int>(std::clamp<double>(std::ceil(excess / power), 0, kMaxExponent));
  }

  // Multiplies column k by a power of 2 and divides row k by it, if that brings their sizes closer.
  bool balanceLine(int64_t k) {
    // Nothing is gained by making a line smaller than 1, or than its diagonal element.
    Real ofColumn = std::max(magnitude(a_.column<T>(k)[k]), Real{1});
    Real ofRow = ofColumn;
    for (int64_t other = 0; other < side_; ++other) {
      if (other == k) continue;
      ofColumn += magnitude(a_.column<T>(k)[other]);
      ofRow += magnitude(a_.column<T>(other)[k]);
    }
    if (!std::isfinite(ofColumn) || !std::isfinite(ofRow)) return false;
    const int shift = (std::ilogb(ofRow) - std::ilogb(ofColumn)) / 2;
    if (shift == 0) return false;
    const Real factor = std::ldexp(Real{1}, shift);
    for (int64_t other = 0; other < side_; ++other) {
      if (other == k) continue;
      a_.column<T>(k)[other] *= factor;
      a_.column<T>(other)[k] /= factor;
    }
    shifts_.as<int>()[k] += shift;
    return true;
  }

  // Variables in very different units give a huge norm, and so needless squarings. This replaces A
  // by D⁻¹ A D for a diagonal D, which rounds nothing. False if it leaves A as it was.
  bool balance() {
    std::fill_n(shifts_.as<int>(), side_, 0);
    for (int sweep = 0; sweep < kMaxSweeps; ++sweep) {
      bool hasChanged = false;
      for (int64_t k = 0; k < side_; ++k) hasChanged |= balanceLine(k);
      if (!hasChanged) return sweep > 0;
    }
    return true;
  }

  // exp(A) is D exp(D⁻¹ A D) D⁻¹.
  void unbalance(const WorkMatrix& x) const {
    const int* const shifts = shifts_.as<int>();
    for (int64_t column = 0; column < side_; ++column) {
      const std::span<Real> parts = partsOf(x, column);
      for (size_t at = 0; at < parts.size(); ++at) {
        parts[at] = std::ldexp(parts[at], shifts[at / (kIsComplex<T> ? 2 : 1)] - shifts[column]);
      }
    }
  }

  // The cheapest approximant that suits A once it has been halved `halvings` times.
  const Approximant& choose(double norm, int& halvings) {
    powerCount_ = 0;
    for (const Approximant& approximant : kApproximants.first(kApproximants.size() - 1)) {
      extendPowers(std::min(approximant.degree / 2, 3));
      if (growthFor(approximant) > approximant.reach) continue;
      if (halvingsForRounding(approximant, norm) == 0) return approximant;
    }
    const Approximant& last = kApproximants.back();
    extendPowers(3);
    // The bound on the tenth power can overflow, but no power grows faster than the norm.
    const double excess = std::max(std::fmin(growthFor(last), norm) / last.reach, 1.0);
    halvings =
        std::max(static_cast<int>(std::ceil(std::log2(excess))), halvingsForRounding(last, norm));
    return last;
  }

  // Adds the first `count` even powers, each times every second one of the coefficients.
  void addPowers(const WorkMatrix& sum, const double* coefficients, int count) const {
    for (int64_t column = 0; column < side_; ++column) {
      const std::span<Real> parts = partsOf(sum, column);
      for (int index = count - 1; index >= 0; --index) {
        const auto factor = static_cast<Real>(coefficients[2 * ptrdiff_t{index}]);
        const Real* const terms = partsOf(powers_[index], column).data();
        for (size_t at = 0; at < parts.size(); ++at) parts[at] += factor * terms[at];
      }
    }
  }

  // c[0] I + c[2] A² + c[4] A⁴ and so on, up to A to the power of `degree` - 1.
  void sumEvenPowers(WorkMatrix& sum, const double* c, int degree) {
    const int count = degree / 2;
    if (count > powerCount_) {
      // A⁶ times the first three powers gives the next three.
      WorkMatrix& inner = powers_.back();
      inner.setZero();
      addPowers(inner, c + 8, 3);
      multiply(sum, powers_[2], inner);
    } else {
      sum.setZero();
    }
    addPowers(sum, c + 2, std::min(count, powerCount_));
    for (int64_t k = 0; k < side_; ++k) sum.column<T>(k)[k] += static_cast<Real>(c[0]);
  }

  // Leaves exp(A / 2^squarings) in `odd_`.
  bool approximate(int& squarings) {
    double norm = normOf(a_);
    const bool isBalanced = norm > kLeastNormToBalance && balance();
    if (isBalanced) norm = normOf(a_);
    if (std::isinf(norm)) return false;
    // These halvings keep the powers from overflowing.
    const int early = std::max(std::ilogb(norm) + 1 - kMaxExponent, 0);
    halve(a_, early);
    norm = std::ldexp(norm, -early);
    int halvings = 0;
    const Approximant& approximant = choose(norm, halvings);
    squarings = early + halvings;
    halve(a_, halvings);
    for (int index = 0; index < powerCount_; ++index) {
      halve(powers_[index], 2 * (index + 1) * halvings);
    }
    if (approximant.degree == 9) extendPowers(4);

    sumEvenPowers(even_, &approximant.coefficients[1], approximant.degree);
    multiply(odd_, a_, even_);
    sumEvenPowers(even_, approximant.coefficients.data(), approximant.degree);
    // p(A) is the sum of its even and odd terms, and p(-A) is their difference.
    for (int64_t column = 0; column < side_; ++column) {
      const std::span<Real> odd = partsOf(odd_, column);
      Real* const even = partsOf(even_, column).data();
      for (size_t at = 0; at < odd.size(); ++at) {
        odd[at] = std::exchange(even[at], even[at] - odd[at]) + odd[at];
      }
    }
    if (lu_.factor(even_.plane()) != LuOutcome::kRegular) return false;
    lu_.solve(odd_, side_);
    if (isBalanced) unbalance(odd_);
    return true;
  }

  int64_t side_;
  Lu<T> lu_;
  WorkMatrix a_ = square();
  WorkMatrix odd_ = square();
  WorkMatrix even_ = square();
  // A², A⁴, A⁶ and A⁸, of which `powerCount_` are computed, and the norms up to that of A¹⁰.
  std::array<WorkMatrix, 4> powers_{square(), square(), square(), square()};
  int powerCount_ = 0;
  std::array<double, 5> norms_{};
  WorkMatrix diagonal_{kDType, side_, 1};
  WorkMatrix vectors_{kDTypeOf<Real>, side_, 2};
  // The exponents of the diagonal D that balances A.
  Scratch shifts_ = workArray(DType::kInt32, static_cast<double>(side_));
};

void expm(const Instruction& instruction) {
  const Matrices a(instruction.input());
  require(a.rows == a.columns);
  const Results results(instruction.output(), a.dtype, a, a.rows, a.rows);
  forEachShare(instruction, a, 1000 + a.nanosEach(10), [&](Share& share) {
    visit(a.dtype, kFloats + kComplexes, [&]<class T>() {
      Exponential<T> exponential(a.rows);
      while (share.next()) {
        share.report(exponential.compute(a.at(share.index()), results.at(share.index())));
      }
    });
  });
}

const OpFamily family([](OpTable& ops) { ops.define("expm", expm); });

}  // namespace
}  // namespace stridewise
