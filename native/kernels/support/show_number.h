#pragma once

#include <string>

namespace stridewise {

// For messages: digits that tell the value from its neighbours, or JavaScript's word for it.
std::string showNumber(double value);

}  // namespace stridewise
