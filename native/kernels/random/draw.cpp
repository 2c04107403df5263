#include "kernels/random/draw.h"

#include <cmath>
#include <cstdio>
#include <string>

namespace stridewise::random {

void refuse(const char* rule, double value) {
  char digits[32];
  std::snprintf(digits, sizeof(digits), "%.15g", value);
  std::string shown = digits;
  if (std::isnan(value)) shown = "NaN";
  if (std::isinf(value)) shown = value < 0 ? "-Infinity" : "Infinity";
  fail("ERR_ND_VALUE", std::string(rule) + ", got " + shown);
}

}  // namespace stridewise::random
