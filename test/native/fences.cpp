// Stands in front of the decoder in the instrumented build. An array is cut from a slab, or from a
// pooled block with room to spare, so AddressSanitizer would see no overrun of it. While an
// instruction runs, the bytes on either side of each operand are therefore poisoned.

#include <sanitizer/asan_interface.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <shared_mutex>

#include "parsed.h"
#include "runtime/decoder.h"
#include "seeds.h"

namespace stridewise {

// The decoder's own functions, which cmake/sanitizers.cmake renames.
decltype(runInstruction) runUnfencedInstruction;
decltype(runShort) runUnfencedShort;

namespace testing {
namespace {

constexpr double kFenceBytes = 512;

class Fences {
 public:
  Fences(const Parsed& instruction, std::span<const Buffer> buffers) {
    std::vector<Buffer> inUse;
    for (const Operand& operand : instruction.operands) {
      const Buffer buffer = buffers[operand.buffer];
      poisoned_.push_back(within(buffer, operand.begin - kFenceBytes, operand.begin));
      poisoned_.push_back(within(buffer, operand.end(), operand.end() + kFenceBytes));
      inUse.push_back(within(buffer, operand.begin, operand.end()));
    }
    for (const Buffer fence : poisoned_) ASAN_POISON_MEMORY_REGION(fence.data(), fence.size());
    // One operand may lie in another's fence.
    for (const Buffer fence : poisoned_) {
      for (const Buffer operand : inUse) {
        const std::byte* begin = std::max(fence.data(), operand.data());
        const std::byte* end =
            std::min(fence.data() + fence.size(), operand.data() + operand.size());
        if (begin < end) ASAN_UNPOISON_MEMORY_REGION(begin, end - begin);
      }
    }
  }

  ~Fences() {
    for (const Buffer fence : poisoned_) ASAN_UNPOISON_MEMORY_REGION(fence.data(), fence.size());
  }

 private:
  static Buffer within(Buffer buffer, double begin, double end) {
    const auto clamped = [&](double position) {
      return static_cast<size_t>(std::clamp(position, 0.0, static_cast<double>(buffer.size())));
    };
    return buffer.subspan(clamped(begin), clamped(end) - clamped(begin));
  }

  std::vector<Buffer> poisoned_;
};

// Another thread may be working on the neighbours. So only the main thread puts up fences, and only
// when no other instruction is running.
template <Form kForm>
auto runFenced(auto run, std::span<const double> words, std::span<const Buffer> buffers) {
  static std::shared_mutex running;
  static thread_local const bool isMainThread = gettid() == getpid();
  if (!isMainThread) {
    const std::shared_lock beside(running);
    return run(words, buffers);
  }
  const std::unique_lock alone(running, std::try_to_lock);
  const std::optional<Parsed> instruction = parse(kForm, words, buffers.size());
  if (!alone || !instruction) return run(words, buffers);
  if constexpr (kForm == Form::kShort) {
    const Fences fences(*instruction, buffers);
    run(words, buffers);
  } else {
    const std::optional<Seed> seed = captureSeed(*instruction, buffers);
    const Fences fences(*instruction, buffers);
    const std::span<const double> rest = run(words, buffers);
    if (seed) saveSeed(*seed);
    return rest;
  }
}

}  // namespace
}  // namespace testing

std::span<const double> runInstruction(std::span<const double> words,
                                       std::span<const Buffer> buffers) {
  return testing::runFenced<testing::Form::kFull>(runUnfencedInstruction, words, buffers);
}

void runShort(std::span<const double> words, std::span<const Buffer> buffers) {
  testing::runFenced<testing::Form::kShort>(runUnfencedShort, words, buffers);
}

}  // namespace stridewise
