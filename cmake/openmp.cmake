# OPENMP_RUNTIME is the shared library that a prebuild bundles, and finds beside itself.

if(APPLE)
  # Apple clang has no OpenMP runtime. The pinned one is named by @rpath; Homebrew's is named by
  # its full path, and so serves only a build for this machine.
  set(prefixes ${STRIDEWISE_DEPS} /opt/homebrew/opt/libomp /usr/local/opt/libomp)
  find_path(LIBOMP_INCLUDE_DIR omp.h HINTS ${prefixes} PATH_SUFFIXES include)
  find_library(OPENMP_RUNTIME libomp.dylib HINTS ${prefixes} PATH_SUFFIXES lib)
  if(NOT LIBOMP_INCLUDE_DIR OR NOT OPENMP_RUNTIME)
    message(FATAL_ERROR "OpenMP is missing: run `brew install libomp`, or put micromamba on the "
      "PATH and run `npm run setup`.")
  endif()
  target_compile_options(stridewise PRIVATE "SHELL:-Xpreprocessor -fopenmp")
  target_include_directories(stridewise SYSTEM PRIVATE "${LIBOMP_INCLUDE_DIR}")
  target_link_libraries(stridewise PRIVATE "${OPENMP_RUNTIME}")
  set_target_properties(stridewise PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH @loader_path)
  add_custom_command(TARGET stridewise POST_BUILD COMMAND "${CMAKE_COMMAND}" -E copy
    "${OPENMP_RUNTIME}" "$<TARGET_FILE_DIR:stridewise>")
  return()
endif()

if(WIN32)
  # FindOpenMP would name the DLL; the flag lets -static choose the archive.
  target_compile_options(stridewise PRIVATE -fopenmp)
  target_link_options(stridewise PRIVATE -fopenmp)
  return()
endif()

find_package(OpenMP COMPONENTS CXX)
if(NOT OpenMP_CXX_FOUND)
  message(FATAL_ERROR "OpenMP is missing: use g++, or for clang run `apt-get install libomp-dev`.")
endif()
target_link_libraries(stridewise PRIVATE OpenMP::OpenMP_CXX)
set_target_properties(stridewise PROPERTIES BUILD_RPATH "$ORIGIN")
list(GET OpenMP_CXX_LIBRARIES 0 runtime)
set(OPENMP_RUNTIME "${runtime}" CACHE INTERNAL "")
