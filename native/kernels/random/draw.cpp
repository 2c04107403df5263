#include "kernels/random/draw.h"

#include <string>

#include "kernels/support/show_number.h"

namespace stridewise::random {

void refuse(const char* rule, double value) {
  fail("ERR_ND_VALUE", std::string(rule) + ", got " + showNumber(value));
}

}  // namespace stridewise::random
