// Distributions of real numbers. As in NumPy, a NaN parameter gives NaN, except in `uniform`.

#include <cmath>

#include "kernels/random/draw.h"
#include "kernels/random/ziggurat.h"
#include "runtime/op_table.h"

namespace stridewise::random {
namespace {

double notNegative(Parameter parameter, const char* rule) {
  if (parameter.real() < 0) refuse(rule, parameter.real());
  return parameter.real();
}

double toScale(Parameter parameter) { return notNegative(parameter, "scale must not be negative"); }

// Calls `write(index, stream)`, which takes exactly one word. So each thread can skip to its part.
template <class Write>
void forEachWord(Stream& stream, int64_t count, const Write& write) {
  parallelFor(count, 1.2, [&stream, write](int64_t begin, int64_t end) {
    const Write local = write;
    Stream own = stream;
    own.skip(begin);
    for (int64_t index = begin; index < end; ++index) local(index, own);
  });
  stream.skip(count);
}

void fillUnitFloats(Stream& stream, float* values, int64_t count) {
  if (count > 0 && stream.hasSpare()) {
    *values++ = stream.unit<float>();
    --count;
  }
  forEachWord(stream, count / 2, [values](int64_t pair, Stream& own) {
    const uint64_t word = own.next64();
    values[2 * pair] = Stream::unitFloat(static_cast<uint32_t>(word));
    values[2 * pair + 1] = Stream::unitFloat(static_cast<uint32_t>(word >> 32));
  });
  if (count % 2 == 1) values[count - 1] = stream.unit<float>();
}

class Uniform {
 public:
  Uniform(double low, double high) : low_(low), width_(high - low) {
    if (!std::isfinite(width_) || width_ < 0)
      refuse("high - low must be finite and not negative", width_);
  }

  double operator()(Stream& stream) const { return low_ + width_ * stream.unit(); }

  void fill(const Instruction& instruction) const {
    const View& output = instruction.output();
    require(output.dtype == DType::kFloat64 && output.isDense());
    withStream(instruction, [&](Stream& stream) {
      forEachWord(stream, output.size(),
                  [*this, values = output.as<double>()](int64_t index, Stream& own) {
                    values[index] = (*this)(own);
                  });
    });
  }

 private:
  double low_;
  double width_;
};

class StandardGamma {
 public:
  explicit StandardGamma(double shape)
      : shape_(shape),
        centre_(shape - 1.0 / 3),
        spread_(shape < 1 ? 0 : 1 / std::sqrt(9 * centre_)) {}

  double operator()(Stream& stream) const {
    if (shape_ == 0) return 0;
    if (shape_ == 1) return exponential_(stream);
    return shape_ < 1 ? belowOne(stream) : aboveOne(stream);
  }

 private:
  // Rejection from a power of a uniform, joined to an exponential tail.
  double belowOne(Stream& stream) const {
    while (true) {
      const double uniform = stream.unit();
      const double allowance = exponential_(stream);
      const bool isInTail = uniform > 1 - shape_;
      const double excess = isInTail ? -std::log((1 - uniform) / shape_) : 0;
      const double value = std::pow(isInTail ? 1 - shape_ + shape_ * excess : uniform, 1 / shape_);
      if (value <= allowance + excess) return value;
    }
  }

  // Marsaglia and Tsang's cube of a normal. The first test passes NaN too.
  double aboveOne(Stream& stream) const {
    while (true) {
      const double normal = normal_(stream);
      const double root = 1 + spread_ * normal;
      if (root <= 0) continue;
      const double cube = root * root * root;
      const double square = normal * normal;
      const double uniform = stream.unit();
      if (uniform < 1 - 0.0331 * square * square ||
          std::log(uniform) < 0.5 * square + centre_ * (1 - cube + std::log(cube))) {
        return centre_ * cube;
      }
    }
  }

  double shape_;
  double centre_;
  double spread_;
  StandardNormal<double> normal_;
  StandardExponential<double> exponential_;
};

class Beta {
 public:
  Beta(double a, double b) : a_(a), b_(b), gammaA_(a), gammaB_(b) {
    if (a <= 0) refuse("a must be positive", a);
    if (b <= 0) refuse("b must be positive", b);
  }

  double operator()(Stream& stream) const {
    // Below this, all but 1e-100 of the mass rounds to 0 or 1.
    constexpr double kTiny = 3e-103;
    if (a_ < kTiny && b_ < kTiny) return (a_ + b_) * stream.unit() < a_ ? 1 : 0;
    if (a_ <= 1 && b_ <= 1) return johnk(stream);
    const double first = gammaA_(stream);
    return first / (first + gammaB_(stream));
  }

 private:
  double johnk(Stream& stream) const {
    while (true) {
      const double first = stream.unit();
      const double second = stream.unit();
      const double x = std::pow(first, 1 / a_);
      const double y = std::pow(second, 1 / b_);
      if (x + y > 1 || first + second == 0) continue;
      if (x > 0 && y > 0) return x / (x + y);
      // A power underflowed, so the ratio comes from logarithms.
      const double logOdds = std::log(first) / a_ - std::log(second) / b_;
      return std::exp(std::fmin(logOdds, 0) - std::log1p(std::exp(-std::abs(logOdds))));
    }
  }

  double a_;
  double b_;
  StandardGamma gammaA_;
  StandardGamma gammaB_;
};

template <class T>
struct InverseExponential {
  T operator()(Stream& stream) const {
    return static_cast<T>(-std::log1p(-static_cast<double>(stream.unit<T>())));
  }
};

// A distribution with no parameters, in the output's precision.
template <template <class> class Sampler>
void standard(const Instruction& instruction) {
  visit(instruction.output().dtype, kFloats,
        [&]<class T>() { drawEach<T, 0>(instruction, [] { return Sampler<T>(); }); });
}

void unit(const Instruction& instruction) {
  const View& output = instruction.output();
  if (output.dtype != DType::kFloat32) return Uniform(0, 1).fill(instruction);
  require(output.isDense());
  withStream(instruction,
             [&](Stream& stream) { fillUnitFloats(stream, output.as<float>(), output.size()); });
}

void uniform(const Instruction& instruction) {
  const View& low = instruction.input(0);
  const View& high = instruction.input(1);
  require(low.dtype == DType::kFloat64 && high.dtype == DType::kFloat64);
  if (low.size() == 1 && high.size() == 1) {
    return Uniform(*low.as<double>(), *high.as<double>()).fill(instruction);
  }
  drawEach<double, 2>(instruction,
                      [](Parameter from, Parameter to) { return Uniform(from.real(), to.real()); });
}

// offset + scale * a standard draw
template <class Sampler>
struct Scaled {
  Sampler sampler;
  double scale;
  double offset = 0;

  HWY_INLINE double operator()(Stream& stream) const { return offset + scale * sampler(stream); }
};

void normal(const Instruction& instruction) {
  drawEach<double, 2>(instruction, [](Parameter loc, Parameter scale) {
    return Scaled<StandardNormal<double>>{{}, toScale(scale), loc.real()};
  });
}

void exponential(const Instruction& instruction) {
  drawEach<double, 1>(instruction, [](Parameter scale) {
    return Scaled<StandardExponential<double>>{{}, toScale(scale)};
  });
}

void gamma(const Instruction& instruction) {
  drawEach<double, 2>(instruction, [](Parameter k, Parameter scale) {
    return Scaled<StandardGamma>{StandardGamma(notNegative(k, "k must not be negative")),
                                 toScale(scale)};
  });
}

void beta(const Instruction& instruction) {
  drawEach<double, 2>(instruction,
                      [](Parameter a, Parameter b) { return Beta(a.real(), b.real()); });
}

const OpFamily family([](OpTable& ops) {
  ops.define("randomUnit", unit);
  ops.define("randomUniform", uniform);
  ops.define("randomStandardNormal", standard<StandardNormal>);
  ops.define("randomNormal", normal);
  ops.define("randomStandardExponential", standard<StandardExponential>);
  ops.define("randomInverseExponential", standard<InverseExponential>);
  ops.define("randomExponential", exponential);
  ops.define("randomGamma", gamma);
  ops.define("randomBeta", beta);
});

}  // namespace
}  // namespace stridewise::random
