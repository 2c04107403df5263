// Reads the usual rows of a CSV file: text in which each line is a row, and quotes only enclose
// whole cells. It stops at the first row that it is unsure of, which lib/io/csv then reads by the
// full rules. So it raises no fault over the text.

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <string_view>

#include "kernels/io/decimal.h"
#include "runtime/cast.h"
#include "runtime/op_table.h"
#include "runtime/scratch.h"

namespace stridewise {
namespace {

using Text = std::u16string_view;

enum class Role : uint8_t { kIgnored, kWanted, kMustBeEmpty };

bool mentionsTotal(Text cell) {
  const auto isLetter = [](char16_t code, char letter) { return (code | 0x20) == letter; };
  return !std::ranges::search(cell, std::string_view("total"), isLetter).empty();
}

class PlainRows {
 public:
  explicit PlainRows(const Instruction& instruction)
      : text_(instruction.input(0).as<char16_t>(), instruction.input(0).size()),
        roles_(instruction.input(1).as<Role>(), instruction.input(1).size()),
        missing_(instruction.input(3)),
        delimiter_(static_cast<char16_t>(instruction.integerParam("delimiter", 0, 0xffff))),
        newline_(static_cast<char16_t>(instruction.integerParam("newline", 0, 0xffff))),
        mark_(static_cast<int>(instruction.integerParam("mark", -1, 0xffff))),
        mayNumbersBeMissing_(instruction.flagParam("mayNumbersBeMissing")),
        lowest_(std::max(instruction.param("lowest"), -kLargestWhole)),
        highest_(std::min(instruction.param("highest"), kLargestWhole)),
        isWhole_(instruction.output().dtype <= DType::kUint64) {}

  size_t position() const { return position_; }

  // Fills the wanted columns of `values` and moves on a line, unless it is unsure of that line.
  bool read(double* values) {
    size_t at = position_;
    size_t column = 0;
    bool hasNumber = false;
    for (bool isLast = false; !isLast; ++at) {
      const std::optional<Text> cell = takeCell(at);
      isLast = at == text_.size() || text_[at] == newline_;
      if (!cell) continue;
      if (column == roles_.size()) return false;
      if (roles_[column] == Role::kWanted) {
        if (!readValue(*cell, values[column])) return false;
        hasNumber |= !std::isnan(values[column]);
      } else if (!canIgnore(*cell, roles_[column])) {
        return false;
      }
      ++column;
    }
    if (column < roles_.size() || !hasNumber) return false;
    position_ = std::min(at, text_.size());
    return true;
  }

 private:
  // Leaves `at` on what ends the cell. Between two spaces that delimit there is no cell.
  std::optional<Text> takeCell(size_t& at) const {
    const bool isQuoted = at < text_.size() && text_[at] == '"';
    size_t start = isQuoted ? at + 1 : at;
    if (isQuoted) at = std::min(text_.find('"', start), text_.size());
    size_t end = at;
    while (at < text_.size() && text_[at] != delimiter_ && text_[at] != newline_) ++at;
    if (!isQuoted) end = at;
    if (at == start && delimiter_ == ' ') return std::nullopt;
    while (start < end && (text_[end - 1] == ' ' || text_[end - 1] == '\r')) --end;
    while (start < end && text_[start] == ' ') ++start;
    return Text(text_.data() + start, end - start);
  }

  // Where spaces delimit, a cell of any other blanks does not count.
  bool mayVanish(Text cell) const {
    return delimiter_ == ' ' && (cell.empty() || cell[0] <= ' ' || cell[0] > '~');
  }

  bool canIgnore(Text cell, Role role) const {
    return !mayVanish(cell) && (role == Role::kIgnored ? !mentionsTotal(cell) : cell.empty());
  }

  bool readValue(Text cell, double& value) const {
    value = parseDecimal(cell, mark_);
    if (std::isnan(value)) return !isWhole_ && !mayVanish(cell) && isMissing(cell);
    if (mayNumbersBeMissing_ && isMissing(cell)) {
      value = std::numeric_limits<double>::quiet_NaN();
      return !isWhole_;
    }
    return value >= lowest_ && value <= highest_ &&
           (!isWhole_ || value == static_cast<double>(static_cast<int64_t>(value)));
  }

  bool isMissing(Text cell) const {
    const int64_t length = missing_.shape[1];
    for (int64_t low = 0, high = missing_.shape[0]; low < high;) {
      const int64_t middle = (low + high) / 2;
      const Text padded(missing_.as<char16_t>() + middle * length, length);
      const int order = cell.compare(padded.substr(0, padded.find(u'\0')));
      if (order == 0) return true;
      if (order < 0) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return false;
  }

  Text text_;
  std::span<const Role> roles_;
  const View& missing_;
  char16_t delimiter_;
  char16_t newline_;
  int mark_;
  bool mayNumbersBeMissing_;
  double lowest_;
  double highest_;
  bool isWhole_;
  size_t position_ = 0;
};

// Inputs: the text, each column's Role, the columns to keep, and the spellings of a missing value,
// sorted and padded with zeros. Outputs: the table, and the counts of rows and code units read.
// Parameters: the delimiter, the line break, the decimal mark or -1, whether a number may be such a
// spelling, and the range of the table's dtype.
void readPlainRows(const Instruction& instruction) {
  const auto has = [](const View& view, DType dtype, int rank) {
    return view.dtype == dtype && view.rank == rank && view.isDense();
  };
  const View& table = instruction.output(0);
  const View& counts = instruction.output(1);
  const View& kept = instruction.input(2);
  require(has(instruction.input(0), DType::kUint16, 1) &&
          has(instruction.input(1), DType::kUint8, 1) && has(kept, DType::kInt32, 1) &&
          has(instruction.input(3), DType::kUint16, 2) && has(table, table.dtype, 2) &&
          table.shape[1] == kept.size() && has(counts, DType::kFloat64, 1) && counts.size() == 2);
  const int64_t width = instruction.input(1).size();
  const int64_t columns = kept.size();
  const Scratch memory((width + columns) * int64_t{sizeof(double)});
  auto* values = memory.as<double>();
  double* row = std::fill_n(values, width, 0.0);
  const BlockKernel cast = castKernel(DType::kFloat64, table.dtype);
  const BlockInput source{row, kPacked};

  PlainRows rows(instruction);
  int64_t count = 0;
  for (; count < table.shape[0] && rows.read(values); ++count) {
    for (int64_t index = 0; index < columns; ++index) {
      const int64_t column = kept.as<int32_t>()[index];
      require(column >= 0 && column < width);
      row[index] = values[column];
    }
    cast(table.data + count * columns * itemSize(table.dtype), &source, columns);
  }
  counts.as<double>()[0] = static_cast<double>(count);
  counts.as<double>()[1] = static_cast<double>(rows.position());
}

const OpFamily family([](OpTable& ops) {
  ops.define("readPlainRows", readPlainRows,
             {"delimiter", "newline", "mark", "mayNumbersBeMissing", "lowest", "highest"});
});

}  // namespace
}  // namespace stridewise
