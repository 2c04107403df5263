#pragma once

#include <string_view>

namespace stridewise {

// Above this, float64 cannot tell each whole number from its neighbours.
inline constexpr double kLargestWhole = 0x1p53 - 1;

// The float64 nearest to text such as -1.5e3, whose decimal mark is `mark`. NaN for any other text,
// and for a number of more than 64 characters.
double parseDecimal(std::u16string_view text, int mark);

}  // namespace stridewise
