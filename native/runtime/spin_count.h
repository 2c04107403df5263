#pragma once

namespace stridewise {

// Called once the addon has loaded. libomp gets its limit now. libgomp has already read its own
// from the environment, where it is removed so that child processes do not inherit it.
void finishLimitingSpin();

}  // namespace stridewise
