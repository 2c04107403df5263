#include "parsed.h"

#include <algorithm>

#include "runtime/op_table.h"

namespace stridewise::testing {
namespace {

constexpr int64_t kLargest = int64_t{1} << 53;

class WordReader {
 public:
  explicit WordReader(std::span<const double> words) : words_(words) {}

  double next() {
    require(position_ < words_.size());
    return words_[position_++];
  }

  int64_t integer(int64_t low, int64_t high) { return integerIn(next(), low, high); }
  double whole(int64_t low) { return static_cast<double>(integer(low, kLargest)); }

 private:
  std::span<const double> words_;
  size_t position_ = 0;
};

double widthOf(const Operand& operand) { return static_cast<double>(itemSize(operand.dtype)); }

// The bytes between the lowest element and the first.
double backwardReach(const Operand& operand) {
  double reach = 0;
  for (const Axis& axis : operand.axes) reach -= std::min((axis.length - 1) * axis.stride, 0.0);
  return operand.size() == 0 ? 0 : reach * widthOf(operand);
}

Parsed parseFull(WordReader reader, int64_t bufferCount) {
  Parsed parsed{reader.next(), static_cast<size_t>(reader.integer(0, kMaxOperands)), {}, {}};
  parsed.operands.resize(parsed.outputCount + reader.integer(0, kMaxOperands));
  for (int64_t left = reader.integer(0, kLargest); left > 0; --left) {
    parsed.params.push_back(reader.next());
  }
  for (Operand& operand : parsed.operands) {
    operand.buffer = reader.integer(0, bufferCount - 1);
    operand.dtype = static_cast<DType>(reader.integer(0, kDTypeCount - 1));
    const double offset = reader.whole(0);
    operand.axes.resize(reader.integer(0, kMaxRank));
    for (Axis& axis : operand.axes) axis = {reader.whole(0), reader.whole(-kLargest)};
    operand.begin = offset - backwardReach(operand);
  }
  return parsed;
}

Parsed parseShort(WordReader reader, int64_t bufferCount) {
  Parsed parsed{reader.next(), 1, {}, {}};
  const Signature& signature = opTable().at(parsed.op).block.computed;
  const double rows = reader.whole(0);
  const double columns = reader.whole(0);
  for (int input = -1; input < signature.inputCount; ++input) {
    const double buffer = reader.next();
    if (buffer < 0 && input >= 0) {
      for (int skipped = 0; skipped < 3; ++skipped) reader.next();
      continue;
    }
    Operand operand{static_cast<size_t>(integerIn(buffer, 0, bufferCount - 1)),
                    input < 0 ? signature.output : signature.inputs[input],
                    reader.whole(0),
                    {{rows, columns}, {columns, 1}}};
    if (input >= 0) {
      for (Axis& axis : operand.axes) axis.stride = reader.whole(-kLargest);
    }
    operand.begin -= backwardReach(operand);
    parsed.operands.push_back(operand);
  }
  return parsed;
}

}  // namespace

double Operand::size() const {
  double size = 1;
  for (const Axis& axis : axes) size = axis.length == 0 ? 0 : size * axis.length;
  return size;
}

double Operand::end() const {
  double elements = 1;
  for (const Axis& axis : axes) elements += (axis.length - 1) * std::abs(axis.stride);
  return begin + (size() == 0 ? 0 : elements * widthOf(*this));
}

void Operand::pack() {
  double stride = 1;
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    axis->stride = stride;
    stride = std::min(stride * std::max(axis->length, 1.0), 0x1p52);
  }
}

std::vector<double> Parsed::words() const {
  std::vector<double> words{op, static_cast<double>(outputCount),
                            static_cast<double>(operands.size() - outputCount),
                            static_cast<double>(params.size())};
  words.insert(words.end(), params.begin(), params.end());
  for (const Operand& operand : operands) {
    words.insert(
        words.end(),
        {static_cast<double>(operand.buffer), static_cast<double>(operand.dtype),
         operand.begin + backwardReach(operand), static_cast<double>(operand.axes.size())});
    for (const Axis& axis : operand.axes) words.insert(words.end(), {axis.length, axis.stride});
  }
  return words;
}

std::vector<double> Parsed::shortWords() const {
  std::vector<double> words{op};
  for (const Operand& operand : operands) {
    const size_t rank = operand.axes.size();
    const Axis rows = rank > 1 ? operand.axes[rank - 2] : Axis{1, 0};
    const Axis columns = rank > 0 ? operand.axes[rank - 1] : Axis{1, 0};
    const bool isOutput = &operand == operands.data();
    if (isOutput) words.insert(words.end(), {rows.length, columns.length});
    words.push_back(rank == 0 && !isOutput ? -1 : static_cast<double>(operand.buffer));
    words.push_back(operand.begin + backwardReach(operand));
    if (!isOutput) words.insert(words.end(), {rows.stride, columns.stride});
  }
  return words;
}

std::optional<Parsed> parse(Form form, std::span<const double> words, size_t bufferCount) {
  try {
    const auto read = form == Form::kFull ? parseFull : parseShort;
    return read(WordReader(words), static_cast<int64_t>(bufferCount));
  } catch (const Fault&) {
    return std::nullopt;
  }
}

}  // namespace stridewise::testing
