#include "kernels/random/draw.h"

#include <string>

#include "kernels/support/show_number.h"

namespace stridewise::random {

void refuse(const char* rule, double value) { refuse(rule, {value}); }

void refuse(const char* rule, std::initializer_list<double> values) {
  std::string text;
  for (const double& value : values) {
    if (!text.empty()) text += &value + 1 == values.end() ? " and " : ", ";
    text += showNumber(value);
  }
  fail("ERR_ND_VALUE", std::string(rule) + ", got " + text);
}

}  // namespace stridewise::random
