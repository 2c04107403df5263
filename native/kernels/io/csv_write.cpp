// Writes the cells of a CSV file, with few digits that read back as the same value of their dtype.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string_view>

#include "kernels/io/decimal.h"
#include "runtime/copy.h"
#include "runtime/half.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

// With its delimiter, which takes up to three bytes.
constexpr int64_t kLongestCell = 32;
constexpr int64_t kLongestDelimiter = 3;
constexpr int64_t kLongestNumber = kLongestCell - kLongestDelimiter;
constexpr double kSmallestFixed = 1e-6;
// The powers of ten whose product with any float32 is exact in float64.
constexpr std::array kExactScales{1e0, 1e1, 1e2, 1e3,  1e4,  1e5, 1e6,
                                  1e7, 1e8, 1e9, 1e10, 1e11, 1e12};

// A positive float32 whose first digit is worth 10^exponent, to so many digits. Ties go up, and
// occur only within the exact scales.
double roundToDigits(double value, int exponent, int digits) {
  const int power = digits - 1 - exponent;
  if (power >= 0 && power < std::ssize(kExactScales)) {
    return std::round(value * kExactScales[power]) / kExactScales[power];
  }
  std::array<char, kLongestCell> text{};
  char* end =
      std::to_chars(text.data(), &text.back(), value, std::chars_format::scientific, digits - 1)
          .ptr;
  std::array<char16_t, kLongestCell> codes{};
  std::copy(text.data(), end, codes.data());
  return parseDecimal({codes.data(), static_cast<size_t>(end - text.data())}, '.');
}

// A reader rounds twice, to float64 and then to T, so each candidate is tried that way.
template <class T>
double withFewDigits(double value) {
  if constexpr (!std::is_same_v<T, double>) {
    const auto exponent = static_cast<int>(std::floor(std::log10(value)));
    for (int digits = kIsHalf<T> ? 2 : 6; digits <= 9; ++digits) {
      const double rounded = roundToDigits(value, exponent, digits);
      auto readBack = static_cast<float>(rounded);
      if constexpr (kIsHalf<T>) readBack = widen(narrow<T>(readBack));
      if (readBack == value) return rounded;
    }
  }
  return value;
}

char* writeWord(char* out, std::string_view word) { return std::ranges::copy(word, out).out; }

// As JavaScript would, but a large float has an exponent, or it would pass for an exact integer.
template <class T>
char* writeFloat(char* out, double value) {
  if (std::isnan(value)) return writeWord(out, "NaN");
  if (std::signbit(value)) *out++ = '-';
  char* limit = out + kLongestNumber - 1;
  const double size = std::abs(value);
  if (std::isinf(size)) return writeWord(out, "Infinity");
  if (size <= kLargestWhole && size == static_cast<double>(static_cast<int64_t>(size))) {
    return std::to_chars(out, limit, static_cast<int64_t>(size)).ptr;
  }
  const double rounded = withFewDigits<T>(size);
  if (rounded >= kSmallestFixed && rounded <= kLargestWhole) {
    return std::to_chars(out, limit, rounded, std::chars_format::fixed).ptr;
  }
  char* end = std::to_chars(out, limit, rounded, std::chars_format::scientific).ptr;
  return end[-3] == '-' && end[-2] == '0' ? std::copy(end - 1, end, end - 2) : end;
}

template <class T>
char* writeNumber(char* out, T value) {
  if constexpr (std::is_same_v<T, Bool>) {
    return writeWord(out, value.byte == 0 ? "0" : "1");
  } else if constexpr (std::is_integral_v<T>) {
    return std::to_chars(out, out + kLongestNumber, value).ptr;
  } else if constexpr (kIsHalf<T>) {
    return writeFloat<T>(out, widen(value));
  } else {
    return writeFloat<T>(out, value);
  }
}

// Outputs: the text, and its length. Parameters: the column of the first cell, the number of
// columns, the decimal mark, and the bytes of the delimiter.
void writeCells(const Instruction& instruction) {
  const View& text = instruction.output(0);
  const View& length = instruction.output(1);
  const View& input = instruction.input();
  const int64_t count = input.size();
  require(text.dtype == DType::kUint8 && text.isDense() && text.size() / kLongestCell >= count &&
          length.dtype == DType::kFloat64 && length.rank == 0);
  const int64_t width = instruction.integerParam("width", 1, static_cast<int64_t>(kLargestWhole));
  int64_t column = instruction.integerParam("column", 0, width - 1);
  const auto mark = static_cast<char>(instruction.integerParam("mark", 0, 127));
  std::array<char, kLongestDelimiter> delimiter{};
  const std::span<const double> delimiterBytes = instruction.listParam("delimiter");
  const size_t delimiterLength = delimiterBytes.size();
  require(delimiterLength <= delimiter.size());
  for (size_t at = 0; at < delimiterLength; ++at) {
    delimiter[at] = static_cast<char>(integerIn(delimiterBytes[at], 0, 255));
  }

  const DenseInput cells(input, input.dtype);
  char* out = text.as<char>();
  visit(input.dtype, kBools + kReals + kHalves, [&]<class T>() {
    for (const T value : std::span(cells.view().as<T>(), count)) {
      char* start = out;
      out = writeNumber(out, value);
      if (mark != '.') std::replace(start, out, '.', mark);
      column = column + 1 < width ? column + 1 : 0;
      out =
          column == 0 ? writeWord(out, "\n") : writeWord(out, {delimiter.data(), delimiterLength});
    }
  });
  *length.as<double>() = static_cast<double>(out - text.as<char>());
}

const OpFamily family([](OpTable& ops) {
  ops.define("writeCells", writeCells, {"column", "width", "mark", Parameter::list("delimiter")});
});

}  // namespace
}  // namespace stridewise
