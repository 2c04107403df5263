if(APPLE)
  target_link_libraries(stridewise PRIVATE "-framework Accelerate")
  return()
endif()

# OpenBLAS, with its LAPACK, is linked statically. It must be the OpenMP flavour, whose thread count
# each calling thread sets for itself.
set(PINNED_OPENBLAS "${PROJECT_SOURCE_DIR}/.deps/lib/libopenblas.a"
  CACHE FILEPATH "Where scripts/setup.mjs puts this target's OpenBLAS")

if(NOT EXISTS "${PINNED_OPENBLAS}")
  find_library(OPENBLAS_LIBRARY NAMES libopenblas.a openblas
    HINTS "/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-openmp")
  if(NOT OPENBLAS_LIBRARY)
    message(FATAL_ERROR "OpenBLAS is missing: run `apt-get install libopenblas-openmp-dev`, or in "
      "MSYS2 `pacboy -S openblas`, or put micromamba on the PATH and run `npm run setup`.")
  endif()
  target_link_libraries(stridewise PRIVATE "${OPENBLAS_LIBRARY}")
  return()
endif()

# openblas_runtime.cpp and the aliases below rest on the internals of these versions. 0.3.34 must
# not join them: on Zen 4 and 5 it gives every table of kernels blocks that are 512 deep, which
# overflow the stack buffers of the SSE2 and AVX2 kernels (OpenBLAS issues 6013 and 6021).
set(known_openblas_versions 0.3.29 0.3.32)
file(STRINGS "${PINNED_OPENBLAS}" banner REGEX "OpenBLAS [0-9]+\\.[0-9]+\\.[0-9]+" LIMIT_COUNT 1)
string(REGEX MATCH "OpenBLAS ([0-9.]+)" banner "${banner}")
if(NOT CMAKE_MATCH_1 IN_LIST known_openblas_versions)
  list(JOIN known_openblas_versions " and " known)
  message(FATAL_ERROR "${PINNED_OPENBLAS} is \"${banner}\", but the addon was written for ${known}. "
    "Run `npm run setup`, or read \"When a pin moves\" in docs/building.md.")
endif()

target_link_libraries(stridewise PRIVATE "${PINNED_OPENBLAS}")
set_source_files_properties(native/blas/openblas_runtime.cpp
  PROPERTIES COMPILE_DEFINITIONS STRIDEWISE_PINNED_OPENBLAS)

# OpenBLAS has a table of kernels for each of a dozen kinds of CPU. Pointing most of them at the one
# for their instruction set keeps their kernels out of the binary.
function(alias_openblas_cores kept)
  foreach(core IN LISTS ARGN)
    target_link_options(stridewise PRIVATE "LINKER:--defsym=gotoblas_${core}=gotoblas_${kept}")
  endforeach()
endfunction()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  alias_openblas_cores(ARMV8
    CORTEXA53 CORTEXA57 EMAG8180 THUNDERX THUNDERX2T99 THUNDERX3T110 TSV110)
  alias_openblas_cores(NEOVERSEN1 NEOVERSEN2)
  alias_openblas_cores(ARMV8SVE A64FX NEOVERSEV1)
  return()
endif()

# openblas_runtime.cpp answers when OpenBLAS asks the environment which table to use.
target_link_options(stridewise PRIVATE LINKER:--wrap=getenv)
# Windows' OpenBLAS is compiled with the first two of these tables alone.
if(NOT WIN32)
  alias_openblas_cores(PRESCOTT
    CORE2 NEHALEM BARCELONA SANDYBRIDGE BULLDOZER PILEDRIVER STEAMROLLER EXCAVATOR)
  alias_openblas_cores(HASWELL ZEN)
  alias_openblas_cores(SKYLAKEX COOPERLAKE SAPPHIRERAPIDS)
endif()
