# OpenBLAS, with its LAPACK, is linked statically. It must be the OpenMP flavour, whose thread count
# each calling thread sets for itself.
find_library(PINNED_OPENBLAS libopenblas.a
  PATHS ${STRIDEWISE_DEPS} PATH_SUFFIXES lib NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)

if(PINNED_OPENBLAS)
  set(OPENBLAS_LIBRARY "${PINNED_OPENBLAS}")
else()
  find_library(OPENBLAS_LIBRARY NAMES libopenblas.a openblas
    HINTS "/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-openmp" /opt/homebrew/opt/openblas/lib
      /usr/local/opt/openblas/lib ${STRIDEWISE_DEPS}
    PATH_SUFFIXES lib)
endif()
if(NOT OPENBLAS_LIBRARY)
  message(FATAL_ERROR "OpenBLAS is missing: put micromamba, mamba or conda on the PATH and run "
    "`npm run setup`, or run `apt-get install libopenblas-openmp-dev` or `brew install openblas`.")
endif()
target_link_libraries(stridewise PRIVATE "${OPENBLAS_LIBRARY}")

if(NOT PINNED_OPENBLAS OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

set_source_files_properties(native/kernels/linalg/openblas_runtime.cpp
  PROPERTIES COMPILE_DEFINITIONS STRIDEWISE_PINNED_OPENBLAS)

# OpenBLAS has a table of kernels for each of 14 kinds of x86 CPU. Pointing 11 of them at the one for
# their instruction set keeps their kernels out of the binary.
function(alias_openblas_cores kept)
  foreach(core IN LISTS ARGN)
    target_link_options(stridewise PRIVATE "LINKER:--defsym=gotoblas_${core}=gotoblas_${kept}")
  endforeach()
endfunction()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  alias_openblas_cores(PRESCOTT
    CORE2 NEHALEM BARCELONA SANDYBRIDGE BULLDOZER PILEDRIVER STEAMROLLER EXCAVATOR)
  alias_openblas_cores(HASWELL ZEN)
  alias_openblas_cores(SKYLAKEX COOPERLAKE SAPPHIRERAPIDS)
endif()
