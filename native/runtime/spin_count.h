#pragma once

namespace stridewise {

// Removes what loading the addon put in the environment, so child processes do not inherit it.
void restoreEnvironment();

}  // namespace stridewise
