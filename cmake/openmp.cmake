if(APPLE)
  # Apple clang has no OpenMP runtime. Homebrew's is linked statically, so nothing is bundled.
  set(libomp_prefixes /opt/homebrew/opt/libomp /usr/local/opt/libomp)
  find_path(LIBOMP_INCLUDE_DIR omp.h HINTS ${libomp_prefixes} PATH_SUFFIXES include)
  find_library(LIBOMP_LIBRARY libomp.a HINTS ${libomp_prefixes} PATH_SUFFIXES lib)
  if(NOT LIBOMP_INCLUDE_DIR OR NOT LIBOMP_LIBRARY)
    message(FATAL_ERROR "OpenMP is missing: run `brew install libomp`.")
  endif()
  target_compile_options(stridewise PRIVATE "SHELL:-Xpreprocessor -fopenmp")
  target_include_directories(stridewise SYSTEM PRIVATE "${LIBOMP_INCLUDE_DIR}")
  target_link_libraries(stridewise PRIVATE "${LIBOMP_LIBRARY}")
  return()
endif()

find_package(OpenMP COMPONENTS CXX)
if(NOT OpenMP_CXX_FOUND)
  message(FATAL_ERROR "OpenMP is missing: use g++, or for clang run `apt-get install libomp-dev`.")
endif()

if(MINGW)
  # The imported target names the DLL; the flag lets -static choose the archive.
  target_compile_options(stridewise PRIVATE -fopenmp)
  target_link_options(stridewise PRIVATE -fopenmp)
else()
  target_link_libraries(stridewise PRIVATE OpenMP::OpenMP_CXX)
endif()

# A prebuild finds its copy of the runtime beside itself.
set_target_properties(stridewise PROPERTIES BUILD_RPATH "$ORIGIN")
