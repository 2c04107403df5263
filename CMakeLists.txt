# Configured by cmake-js, which supplies the CMAKE_JS_* variables: run `npm run build:native`.
cmake_minimum_required(VERSION 3.24)

# The first with Accelerate's current LAPACK.
set(CMAKE_OSX_DEPLOYMENT_TARGET 13.3 CACHE STRING "Oldest macOS supported")
project(stridewise LANGUAGES CXX)

option(STRIDEWISE_QUICK "Leave out the AVX-512 kernels, for a faster developer build" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Filled by scripts/setup.mjs. Conda keeps headers under Library/ on Windows.
set(STRIDEWISE_DEPS "${PROJECT_SOURCE_DIR}/.deps" "${PROJECT_SOURCE_DIR}/.deps/Library")

# Kernels register themselves from static initialisers, which a static library would drop.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS native/*.cpp)
add_library(stridewise MODULE ${sources})
target_include_directories(stridewise PRIVATE native)

include(cmake/blas.cmake)
include(cmake/ccache.cmake)
include(cmake/flags.cmake)
include(cmake/highway.cmake)
include(cmake/node-api.cmake)
include(cmake/openmp.cmake)
include(cmake/sanitizers.cmake)
