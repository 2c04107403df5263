if(MSVC)
  message(FATAL_ERROR "The kernels need GCC or Clang: on Windows, use MinGW-w64 from MSYS2.")
endif()

# Results must not depend on the CPU or the optimiser: no contraction into FMA, no fast math, and
# no -march, since Highway picks the instruction set at run time.
target_compile_options(stridewise PRIVATE
  $<$<CONFIG:Release>:-O3> -Wall -Wextra
  -ffp-contract=off -fno-math-errno -fno-trapping-math -fno-strict-aliasing -fwrapv
  -ffunction-sections -fdata-sections)

# GCC 12 contracts a complex product as it vectorises it, whatever -ffp-contract says.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 14)
  set_source_files_properties(native/kernels/elementwise/complex_algebra.cpp
    PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
endif()

# GCC would turn some strided stores into AVX-512 scatters, which Zen 4 runs in microcode.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-mno-scatter HAS_NO_SCATTER)
if(HAS_NO_SCATTER AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(stridewise PRIVATE -mno-scatter)
endif()

if(APPLE)
  target_link_options(stridewise PRIVATE LINKER:-dead_strip)
elseif(WIN32)
  target_compile_definitions(stridewise PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN _USE_MATH_DEFINES)
  # GCC does not align the Windows stack for AVX spills.
  target_compile_options(stridewise PRIVATE -Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
  target_link_options(stridewise PRIVATE -static LINKER:--gc-sections)
else()
  target_link_options(stridewise PRIVATE
    LINKER:--gc-sections
    # A private C++ runtime, so that the binary loads beside any other version.
    -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL
    # Unloading the addon when a worker exits would unmap code under OpenMP's threads.
    LINKER:-z,nodelete
    # The addon's constructor sets GOMP_SPINCOUNT, which libgomp reads as it initialises.
    LINKER:-z,initfirst)
endif()
