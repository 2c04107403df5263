#include "runtime/fault.h"

#include <new>
#include <stdexcept>
#include <utility>

namespace stridewise {

void fail(const char* code, std::string detail) { throw Fault{code, std::move(detail)}; }

void failMalformed() { fail("ERR_ND_ARGUMENT", "the native code refused a malformed instruction"); }

Fault currentFault() {
  try {
    throw;
  } catch (const Fault& fault) {
    return fault;
  } catch (const std::bad_alloc&) {
    return {"ERR_ND_MEMORY", "out of memory"};
  } catch (const std::length_error&) {
    return {"ERR_ND_TOO_LARGE", "the working memory needed is too large"};
  } catch (const std::exception& error) {
    return {"ERR_ND_VALUE", error.what()};
  }
}

}  // namespace stridewise
