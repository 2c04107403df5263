#include "seeds.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>

#include "op_list.h"

namespace stridewise::testing {
namespace {

// A larger operand repeats this many of its bytes.
constexpr double kMaxPatternBytes = 1024;
constexpr double kMaxOperandBytes = 16384;
constexpr double kCutLength = 4;
// Several vectors, and a tail.
constexpr double kElementwiseLength = 67;

const char* const folder = std::getenv("STRIDEWISE_SEEDS");
std::set<std::string> savedKinds;

// The mutator finds other ranks and layouts with ease. It does not find the dtypes and parameters
// that an op wants together.
std::string kindOf(const Op& op, const Parsed& instruction) {
  std::string kind(op.name);
  if (op.kernel == nullptr) return kind;
  for (const Operand& operand : instruction.operands) {
    kind += '-' + std::to_string(static_cast<int>(operand.dtype));
  }
  return kind + '-' + std::to_string(instruction.params.size());
}

double bytesOf(const Operand& operand) {
  return std::max(operand.end() - operand.begin, operand.size());
}

bool isLarge(const Operand& operand) { return bytesOf(operand) > kMaxOperandBytes; }

bool isRepeated(const Operand& operand) { return bytesOf(operand) > kMaxPatternBytes; }

// Some ops are used only on large arrays. Axes that were equal stay so, which is all that most
// need.
void cutDown(Parsed& instruction) {
  for (Operand& operand : instruction.operands) {
    for (Axis& axis : operand.axes) axis.length = std::min(axis.length, kCutLength);
    operand.pack();
  }
}

void write(const Seed& seed) {
  const std::vector<uint8_t> bytes = seed.input.bytes();
  std::FILE* file = std::fopen((std::string(folder) + '/' + seed.kind).c_str(), "wb");
  require(file != nullptr);
  std::fwrite(bytes.data(), 1, bytes.size(), file);
  std::fclose(file);
}

// No test uses every dtype of every op, and the fuzzer would not keep one that shares a kernel.
void writeElementwiseSeeds() {
  for (size_t code = 0; code < allOps().size(); ++code) {
    if (allOps()[code]->kernel != nullptr) continue;
    const Parsed call = elementwiseCall(code, kElementwiseLength);
    Seed seed{std::string(allOps()[code]->name) + '#' + std::to_string(code), {}};
    seed.input.words = call.words();
    for (const Operand& operand : call.operands) {
      seed.input.buffers.push_back(
          {static_cast<uint32_t>(operand.end()), {0x3f, 0x40, 0, 1, 0xc0}});
    }
    write(seed);
  }
}

}  // namespace

std::optional<Seed> captureSeed(Parsed instruction, std::span<const Buffer> buffers) {
  if (folder == nullptr) return std::nullopt;
  Seed seed{kindOf(opTable().at(instruction.op), instruction), {}};
  if (std::ranges::any_of(instruction.operands, isLarge)) {
    // A kind of its own, since cutting may have made it invalid.
    seed.kind += "-cut";
    cutDown(instruction);
  } else if (std::ranges::any_of(instruction.operands, isRepeated)) {
    seed.kind += "-repeated";
  }
  if (savedKinds.contains(seed.kind)) return std::nullopt;

  std::vector<std::pair<const uint8_t*, const uint8_t*>> extents;
  for (Operand& operand : instruction.operands) {
    const Buffer buffer = buffers[operand.buffer];
    const double size = operand.end() - operand.begin;
    const bool isInside = operand.begin >= 0 && operand.end() <= static_cast<double>(buffer.size());
    if (size == 0 || isLarge(operand) || !isInside) return std::nullopt;
    const auto* begin =
        reinterpret_cast<const uint8_t*>(buffer.data()) + static_cast<size_t>(operand.begin);
    const std::pair extent{begin, begin + static_cast<size_t>(size)};
    operand.buffer = std::ranges::find(extents, extent) - extents.begin();
    operand.begin = 0;
    if (operand.buffer < extents.size()) continue;
    extents.push_back(extent);
    const auto* patternEnd = begin + static_cast<size_t>(std::min(size, kMaxPatternBytes));
    seed.input.buffers.push_back({static_cast<uint32_t>(size), {begin, patternEnd}});
  }
  seed.input.words = instruction.words();
  return seed;
}

void saveSeed(const Seed& seed) {
  if (savedKinds.empty()) writeElementwiseSeeds();
  savedKinds.insert(seed.kind);
  write(seed);
}

}  // namespace stridewise::testing
