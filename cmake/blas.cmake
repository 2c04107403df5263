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

target_link_libraries(stridewise PRIVATE "${PINNED_OPENBLAS}")
set_source_files_properties(native/kernels/linalg/openblas_runtime.cpp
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
