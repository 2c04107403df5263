# Highway is used header-only: native/runtime/simd.cpp supplies what its library would.
set(highway_version 1.4.0)

find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h
  PATHS ${STRIDEWISE_DEPS} PATH_SUFFIXES include NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)

if(NOT HIGHWAY_INCLUDE_DIR)
  message(STATUS "Highway is not in .deps: trying the system, then upstream. If both fail, "
    "put micromamba, mamba or conda on the PATH and run `npm run setup`.")
  include(FetchContent)
  FetchContent_Declare(hwy
    GIT_REPOSITORY https://github.com/google/highway.git
    GIT_TAG ${highway_version}
    GIT_SHALLOW ON
    # A folder with no CMakeLists.txt, so that nothing of Highway's is built.
    SOURCE_SUBDIR hwy
    FIND_PACKAGE_ARGS ${highway_version} EXACT CONFIG)
  FetchContent_MakeAvailable(hwy)
  if(TARGET hwy::hwy)
    get_target_property(HIGHWAY_INCLUDE_DIR hwy::hwy INTERFACE_INCLUDE_DIRECTORIES)
  else()
    set(HIGHWAY_INCLUDE_DIR "${hwy_SOURCE_DIR}")
  endif()
endif()

# The addon rests on internals of this version: the choice of target in runtime/simd.cpp, the
# partition in kernels/sorting/vector_sort.cpp, and the macros below.
file(STRINGS "${HIGHWAY_INCLUDE_DIR}/hwy/base.h" found_version REGEX "^#define HWY_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM found_version REPLACE "[^0-9]" "")
list(JOIN found_version "." found_version)
if(NOT found_version STREQUAL highway_version)
  message(FATAL_ERROR "${HIGHWAY_INCLUDE_DIR} has Highway \"${found_version}\", but the addon was "
    "written for ${highway_version}. Run `npm run setup`, or read \"When a pin moves\" in docs/building.md.")
endif()

# Every target compiles each kernel once more, so all but these are off. NEON_WITHOUT_AES is the
# baseline of every arm64 CPU. Windows stops at AVX2, the widest that MinGW's build has been run with.
set(highway_targets "HWY_SSE2|HWY_AVX2|HWY_NEON_WITHOUT_AES")
if(NOT STRIDEWISE_QUICK AND NOT WIN32)
  string(APPEND highway_targets "|HWY_AVX3")
endif()

target_include_directories(stridewise SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
target_compile_definitions(stridewise PRIVATE
  HWY_HEADER_ONLY HWY_STATIC_DEFINE VQSORT_ONLY_STATIC=1
  # Compress in a register and then store. Zen 4 runs a compress straight to memory in microcode.
  HWY_X86_SLOW_COMPRESS_STORE=1
  "HWY_DISABLED_TARGETS=(~(${highway_targets}))")
