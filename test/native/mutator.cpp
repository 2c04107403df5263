// Changes an instruction's structure, since changed bytes would seldom pass the decoder. Most
// changes keep the operands consistent, to reach the kernels' loops; the others break one thing.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <utility>

#include "fuzz_case.h"
#include "op_list.h"
#include "runtime/cast.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t maxSize);

namespace stridewise::testing {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kExtremes[] = {kNan,   kInfinity, 0.0,    0.5,   1e-9,   5e-324,
                                1e-300, 1e19,      3.4e38, 1e300, 0x1p63, 1.7e308};
constexpr size_t kMaxPatternBytes = 1024;

class Mutator {
 public:
  Mutator(FuzzCase& input, unsigned seed) : input_(input), random_(seed) {}

  void mutate() {
    input_.placement = static_cast<Placement>(below(kPlacementCount));
    input_.hasTwoThreads = oneIn(8);
    const std::optional<Parsed> parsed = input_.instruction();
    if (parsed && !parsed->operands.empty()) {
      instruction_ = *parsed;
    } else {
      becomeElementwise();
    }
    do changeStructure();
    while (oneIn(3));
    fitBuffers();
    const bool isElementwise = instruction_.params.empty() && instruction_.outputCount == 1;
    input_.form = oneIn(isElementwise ? 16 : 256) ? Form::kShort : Form::kFull;
    input_.words = input_.form == Form::kShort ? instruction_.shortWords() : instruction_.words();
    if (oneIn(32)) breakEncoding();
  }

 private:
  size_t below(size_t count) { return random_() % count; }
  double between(int low, int high) { return low + static_cast<int>(below(high - low + 1)); }
  bool oneIn(size_t count) { return below(count) == 0; }
  auto& pick(auto& list) { return list[below(std::size(list))]; }
  Operand& anyOperand() { return pick(instruction_.operands); }
  DType anyDType() { return static_cast<DType>(below(kDTypeCount)); }

  double nearPowerOfTwo(int low, int high) {
    return std::exp2(between(low, high)) + between(-1, 1);
  }

  double anyLength() {
    if (oneIn(64)) return nearPowerOfTwo(28, 52);
    if (oneIn(16)) return nearPowerOfTwo(7, 17);
    return between(0, oneIn(2) ? 5 : oneIn(2) ? 20 : oneIn(4) ? 400 : 70);
  }

  double anyNumber() {
    const Operand& operand = anyOperand();
    const double sign = oneIn(4) ? -1 : 1;
    if (oneIn(4) && !operand.axes.empty()) return sign * pick(operand.axes).length + between(-1, 1);
    if (oneIn(4)) return sign * pick(kExtremes);
    return sign * (oneIn(4) ? nearPowerOfTwo(2, 64) : anyLength());
  }

  void changeStructure() {
    using M = Mutator;
    static constexpr void (M::* kChanges[])() = {
        &M::resizeAlike,  &M::resizeAlike,  &M::resizeAlike,  &M::resizeOne,
        &M::changeLayout, &M::changeLayout, &M::changeDTypes, &M::changeAxes,
        &M::changeAxes,   &M::changeParams, &M::changeParams, &M::changeOperands,
        &M::changeValues, &M::changeValues, &M::shareBuffer,  &M::changeOp};
    (this->*pick(kChanges))();
  }

  // Gives every axis of one length another. Lengths one off it, and parameters, may follow.
  void resizeAlike() {
    const Operand& model = anyOperand();
    if (model.axes.empty()) return;
    const double from = pick(model.axes).length;
    const double to = anyLength();
    const double tolerance = oneIn(4) ? 1 : 0;
    const bool halvesFollow = oneIn(8);
    const auto follow = [&](double& length) {
      const double old = length;
      if (std::abs(old - from) <= tolerance) {
        length = std::max(to + old - from, 0.0);
      } else if (halvesFollow && old == std::floor(from / 2) + 1) {
        length = std::floor(to / 2) + 1;
      }
      return length != old;
    };
    for (Operand& operand : instruction_.operands) {
      bool hasChanged = false;
      for (Axis& axis : operand.axes) hasChanged |= follow(axis.length);
      if (hasChanged) operand.pack();
    }
    for (double& param : instruction_.params) {
      if (oneIn(2)) follow(param);
    }
  }

  void resizeOne() {
    Operand& operand = anyOperand();
    if (operand.axes.empty()) return;
    double& length = pick(operand.axes).length;
    length = oneIn(2) ? anyLength() : std::max(length + between(-2, 2), 0.0);
    operand.pack();
  }

  void changeLayout() {
    Operand& operand = anyOperand();
    if (operand.axes.empty()) return;
    Axis& axis = pick(operand.axes);
    switch (below(7)) {
      case 0:
        return operand.pack();
      case 1:
        std::ranges::reverse(operand.axes);
        operand.pack();
        std::ranges::reverse(operand.axes);
        return;
      case 2:
        for (Axis& each : operand.axes) each.stride *= 2;
        return;
      case 3:
        axis.stride = -axis.stride;
        return;
      case 4:
        axis.stride = 0;
        return;
      case 5:
        axis.stride += between(-3, 3);
        return;
      default:
        axis.stride = anyLength() * (oneIn(2) ? 1 : -1);
    }
  }

  void changeDTypes() {
    Operand& model = anyOperand();
    const DType from = std::exchange(model.dtype, anyDType());
    if (oneIn(3)) return;
    for (Operand& operand : instruction_.operands) {
      if (operand.dtype == from) operand.dtype = model.dtype;
    }
  }

  // Adds, drops or swaps an axis: in one operand, in all of its rank, or in all.
  void changeAxes() {
    const Operand& model = anyOperand();
    const size_t rank = model.axes.size();
    const size_t breadth = below(3);
    const size_t change = below(3);
    const size_t place = below(rank + 1);
    const size_t added = oneIn(32) ? below(kMaxRank) : 1;
    const Axis fresh{added > 1 ? 1 : anyLength(), 1};
    for (Operand& operand : instruction_.operands) {
      std::vector<Axis>& axes = operand.axes;
      if (breadth == 0 ? &operand != &model : breadth == 1 && axes.size() != rank) continue;
      const auto at = axes.begin() + std::min(std::ssize(axes), static_cast<ptrdiff_t>(place));
      if (change == 0) {
        axes.insert(at, added, fresh);
        operand.pack();
      } else if (change == 1 && at != axes.end()) {
        axes.erase(at);
      } else if (at != axes.end()) {
        std::swap(*at, axes.back());
      }
    }
  }

  void changeParams() {
    std::vector<double>& params = instruction_.params;
    if (params.empty() || oneIn(12)) return params.push_back(anyNumber());
    if (oneIn(12)) return params.pop_back();
    double& param = pick(params);
    param = oneIn(2) ? anyNumber() : oneIn(2) ? param + between(-2, 2) : between(0, 12);
  }

  void changeOperands() {
    std::vector<Operand>& operands = instruction_.operands;
    const size_t place = below(operands.size());
    const size_t outputs = place < instruction_.outputCount ? 1 : 0;
    const auto at = operands.begin() + static_cast<ptrdiff_t>(place);
    if (oneIn(4)) return std::swap(*at, anyOperand());
    if (oneIn(8)) {
      instruction_.outputCount = below(operands.size() + 1);
    } else if (oneIn(2) && operands.size() > 1) {
      operands.erase(at);
      instruction_.outputCount -= outputs;
    } else {
      Operand added = anyOperand();
      added.buffer = unusedBuffer();
      const size_t count = oneIn(16) ? below(kMaxOperands) : 1;
      operands.insert(at, count, added);
      instruction_.outputCount += outputs * count;
    }
  }

  void changeValues() {
    const Operand& operand = anyOperand();
    std::vector<uint8_t>& pattern = input_.buffers[operand.buffer].pattern;
    const size_t width = itemSize(operand.dtype);
    const bool replacesAll = pattern.size() < width || oneIn(3);
    if (replacesAll) pattern.resize(width * (1 + below(oneIn(2) ? 4 : kMaxPatternBytes / width)));
    const size_t count = pattern.size() / width;
    const size_t kind = below(4);
    const size_t first = replacesAll ? 0 : below(count);
    for (size_t index = first; index < (replacesAll ? count : first + 1); ++index) {
      alignas(Complex128) uint8_t element[sizeof(Complex128)];
      const double value = kind == 0   ? static_cast<double>(index)
                           : kind == 1 ? between(0, 3)
                                       : anyNumber();
      castBlock(DType::kFloat64, operand.dtype, &value, element, 1);
      if (kind == 2 && oneIn(2)) std::ranges::generate(element, std::ref(random_));
      std::memcpy(&pattern[index * width], element, width);
    }
  }

  void shareBuffer() {
    Operand& operand = anyOperand();
    const Operand& other = anyOperand();
    if (oneIn(3)) {
      operand = other;
      return;
    }
    operand.buffer = oneIn(3) ? unusedBuffer() : other.buffer;
    operand.begin = between(0, 8) * static_cast<double>(alignmentOf(operand.dtype));
  }

  void changeOp() {
    if (oneIn(4)) return becomeElementwise();
    // Related ops are neighbours in the table, and take operands of the same form.
    instruction_.op =
        oneIn(4) ? static_cast<double>(below(allOps().size())) : instruction_.op + between(-8, 8);
  }

  void becomeElementwise() {
    size_t code = 0;
    do code = below(allOps().size());
    while (allOps()[code]->kernel != nullptr);
    instruction_ = elementwiseCall(code, between(1, 70));
    input_.buffers.resize(instruction_.operands.size());
    changeValues();
  }

  size_t unusedBuffer() {
    if (input_.buffers.size() < kMaxBuffers) input_.buffers.emplace_back();
    return input_.buffers.size() - 1;
  }

  // Ends each buffer where its operands do. One that would not fit is broadcast instead.
  void fitBuffers() {
    for (BufferContents& buffer : input_.buffers) buffer.size = 0;
    for (Operand& operand : instruction_.operands) {
      if (operand.begin < 0 || operand.begin > kMaxPatternBytes) operand.begin = 0;
      if (!(operand.end() <= kMaxBufferBytes)) {
        for (Axis& axis : operand.axes) axis.stride = 0;
      }
      uint32_t& size = input_.buffers[operand.buffer].size;
      size = std::max(size, static_cast<uint32_t>(operand.end()));
    }
  }

  void breakEncoding() {
    uint32_t& size = pick(input_.buffers).size;
    switch (below(4)) {
      case 0:
        size -= std::min<uint32_t>(size, 1 + below(16));
        return;
      case 1:
        input_.words.resize(below(input_.words.size()));
        return;
      case 2:
        pick(input_.words) += between(-16, 16) / 2;
        return;
      default:
        pick(input_.words) = anyNumber();
    }
  }

  FuzzCase& input_;
  std::minstd_rand random_;
  Parsed instruction_{};
};

}  // namespace
}  // namespace stridewise::testing

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t maxSize,
                                          unsigned seed) {
  using namespace stridewise::testing;
  if (seed % 32 == 0) return LLVMFuzzerMutate(data, size, maxSize);
  FuzzCase input = FuzzCase::from({data, size});
  Mutator(input, seed).mutate();
  const std::vector<uint8_t> bytes = input.bytes();
  const size_t kept = std::min(bytes.size(), maxSize);
  std::memcpy(data, bytes.data(), kept);
  return kept;
}
