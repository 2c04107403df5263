#pragma once

namespace stridewise::fft {

// Frees every plan that no transform is using.
void emptyPlanCache();

}  // namespace stridewise::fft
