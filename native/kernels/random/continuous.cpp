// The uniform, normal and exponential distributions. As in NumPy, a NaN parameter of these or of
// any other continuous distribution gives NaN, except in `uniform`.

#include <cmath>

#include "kernels/random/draw.h"
#include "kernels/random/ziggurat.h"
#include "runtime/op_table.h"

namespace stridewise::random {
namespace {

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

void normal(const Instruction& instruction) {
  drawEach<double, 2>(instruction,
                      [normal = StandardNormal<double>()](Parameter loc, Parameter scale) {
                        return [normal, loc = loc.real(), scale = scale.scale()](Stream& stream) {
                          return loc + scale * normal(stream);
                        };
                      });
}

void exponential(const Instruction& instruction) {
  drawEach<double, 1>(instruction, [exponential = StandardExponential<double>()](Parameter scale) {
    return [exponential, scale = scale.scale()](Stream& stream) {
      return scale * exponential(stream);
    };
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define("randomUnit", unit);
  ops.define("randomUniform", uniform);
  ops.define("randomStandardNormal", standard<StandardNormal>);
  ops.define("randomNormal", normal);
  ops.define("randomStandardExponential", standard<StandardExponential>);
  ops.define("randomInverseExponential", standard<InverseExponential>);
  ops.define("randomExponential", exponential);
});

}  // namespace
}  // namespace stridewise::random
