// The gamma distribution, and the continuous ones that are made of gamma draws.

#include <cmath>

#include "kernels/random/draw.h"
#include "kernels/random/gamma.h"
#include "kernels/random/poisson.h"
#include "runtime/op_table.h"

namespace stridewise::random {
namespace {

double shapeOf(Parameter k) { return k.notNegative("k must not be negative"); }
double freedomOf(Parameter df) { return df.positive("df must be positive"); }
double upperFreedomOf(Parameter dfnum) { return dfnum.positive("dfnum must be positive"); }
double noncentralityOf(Parameter nonc) { return nonc.notNegative("nonc must not be negative"); }

class ChiSquare {
 public:
  explicit ChiSquare(double freedom) : gamma_(freedom / 2) {}

  double operator()(Stream& stream) const { return 2 * gamma_(stream); }

 private:
  StandardGamma<> gamma_;
};

// Above one degree of freedom, one of them is a shifted normal. Otherwise a Poisson count adds
// degrees to a central draw.
class NoncentralChiSquare {
 public:
  NoncentralChiSquare(double freedom, double noncentrality)
      : freedom_(freedom),
        shift_(std::sqrt(noncentrality)),
        isMixture_(!(freedom > 1) && noncentrality / 2 <= Poisson::kMaxMean),
        central_(noncentrality == 0 ? freedom : (freedom <= 1 ? 0 : freedom - 1)),
        poisson_(isMixture_ ? noncentrality / 2 : 0) {}

  double operator()(Stream& stream) const {
    if (std::isnan(shift_)) return shift_;
    if (isMixture_) return ChiSquare(freedom_ + 2 * static_cast<double>(poisson_(stream)))(stream);
    const double central = central_(stream);
    if (shift_ == 0) return central;
    // This also serves a mean too large for the count, beside which one degree is lost in rounding.
    const double shifted = normal_(stream) + shift_;
    return central + shifted * shifted;
  }

 private:
  double freedom_;
  double shift_;
  bool isMixture_;
  ChiSquare central_;
  Poisson poisson_;
  StandardNormal<double> normal_;
};

// The ratio of two chi-squared draws, each over its degrees of freedom.
template <class Numerator>
auto varianceRatio(Numerator numerator, double upperFreedom, Parameter dfden) {
  const double lowerFreedom = dfden.positive("dfden must be positive");
  return [=, denominator = ChiSquare(lowerFreedom)](Stream& stream) {
    const double upper = numerator(stream) * lowerFreedom;
    return upper / (denominator(stream) * upperFreedom);
  };
}

void standardGamma(const Instruction& instruction) {
  visit(instruction.output().dtype, kFloats, [&]<class T>() {
    drawEach<T, 1>(instruction,
                   [](Parameter k) { return StandardGamma<T>(static_cast<T>(shapeOf(k))); });
  });
}

void gamma(const Instruction& instruction) {
  drawEach<double, 2>(instruction, [](Parameter k, Parameter scale) {
    return [gamma = StandardGamma<>(shapeOf(k)), scale = scale.scale()](Stream& stream) {
      return scale * gamma(stream);
    };
  });
}

void beta(const Instruction& instruction) {
  drawEach<double, 2>(instruction, [](Parameter a, Parameter b) {
    return Beta{a.positive("a must be positive"), b.positive("b must be positive")};
  });
}

void chisquare(const Instruction& instruction) {
  drawEach<double, 1>(instruction, [](Parameter df) { return ChiSquare(freedomOf(df)); });
}

void noncentralChisquare(const Instruction& instruction) {
  drawEach<double, 2>(instruction, [](Parameter df, Parameter nonc) {
    return NoncentralChiSquare{freedomOf(df), noncentralityOf(nonc)};
  });
}

void f(const Instruction& instruction) {
  drawEach<double, 2>(instruction, [](Parameter dfnum, Parameter dfden) {
    const double freedom = upperFreedomOf(dfnum);
    return varianceRatio(ChiSquare(freedom), freedom, dfden);
  });
}

void noncentralF(const Instruction& instruction) {
  drawEach<double, 3>(instruction, [](Parameter dfnum, Parameter dfden, Parameter nonc) {
    const double freedom = upperFreedomOf(dfnum);
    return varianceRatio(NoncentralChiSquare(freedom, noncentralityOf(nonc)), freedom, dfden);
  });
}

void standardT(const Instruction& instruction) {
  drawEach<double, 1>(instruction, [normal = StandardNormal<double>()](Parameter df) {
    const double shape = freedomOf(df) / 2;
    return [normal, gamma = StandardGamma<>(shape), root = std::sqrt(shape)](Stream& stream) {
      const double upper = root * normal(stream);
      return upper / std::sqrt(gamma(stream));
    };
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define("randomStandardGamma", standardGamma);
  ops.define("randomGamma", gamma);
  ops.define("randomBeta", beta);
  ops.define("randomChisquare", chisquare);
  ops.define("randomNoncentralChisquare", noncentralChisquare);
  ops.define("randomF", f);
  ops.define("randomNoncentralF", noncentralF);
  ops.define("randomStandardT", standardT);
});

}  // namespace
}  // namespace stridewise::random
