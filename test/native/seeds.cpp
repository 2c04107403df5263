#include "seeds.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <string>

#include "fuzz_case.h"
#include "runtime/op_table.h"

namespace stridewise::testing {
namespace {

constexpr double kMaxOperandBytes = 1024;

// The mutator finds other ranks, layouts and elementwise dtypes with ease. It does not find the
// dtypes and parameters that another op wants together.
std::string kindOf(const Op& op, const Parsed& instruction) {
  std::string kind(op.name);
  if (op.kernel == nullptr) return kind;
  for (const Operand& operand : instruction.operands) {
    kind += '-' + std::to_string(static_cast<int>(operand.dtype));
  }
  return kind + '-' + std::to_string(instruction.params.size());
}

}  // namespace

void recordSeed(Parsed instruction, std::span<const Buffer> buffers) {
  static const char* const folder = std::getenv("STRIDEWISE_SEEDS");
  static std::set<std::string> saved;
  if (folder == nullptr) return;
  const std::string kind = kindOf(opTable().at(instruction.op), instruction);
  if (saved.contains(kind)) return;

  FuzzCase seed;
  std::vector<std::pair<const uint8_t*, const uint8_t*>> extents;
  for (Operand& operand : instruction.operands) {
    const Buffer buffer = buffers[operand.buffer];
    const double size = operand.end() - operand.begin;
    if (size == 0 || size > kMaxOperandBytes || operand.size() > kMaxOperandBytes) return;
    if (operand.begin < 0 || operand.end() > static_cast<double>(buffer.size())) return;
    const auto* begin =
        reinterpret_cast<const uint8_t*>(buffer.data()) + static_cast<size_t>(operand.begin);
    const std::pair extent{begin, begin + static_cast<size_t>(size)};
    operand.buffer = std::ranges::find(extents, extent) - extents.begin();
    operand.begin = 0;
    if (operand.buffer < extents.size()) continue;
    extents.push_back(extent);
    seed.buffers.push_back({static_cast<uint32_t>(size), {extent.first, extent.second}});
  }
  seed.words = instruction.words();

  saved.insert(kind);
  const std::vector<uint8_t> bytes = seed.bytes();
  std::FILE* file = std::fopen((std::string(folder) + '/' + kind).c_str(), "wb");
  require(file != nullptr);
  std::fwrite(bytes.data(), 1, bytes.size(), file);
  std::fclose(file);
}

}  // namespace stridewise::testing
