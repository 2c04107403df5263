# The instrumented build, for scripts/sanitizers.mjs and scripts/fuzz-decoder.mjs. It needs clang.
option(STRIDEWISE_SANITIZE "Instrument the addon, and add the programs of test/native" OFF)
if(NOT STRIDEWISE_SANITIZE)
  return()
endif()

set(readable_stacks -O1 -gline-tables-only -fno-omit-frame-pointer)
set(memory_checks -fsanitize=address,undefined -fno-sanitize=vptr,function,object-size,null)

# The addon. The sanitizers' runtime is not linked: node is started with it preloaded.
target_compile_options(stridewise PRIVATE ${readable_stacks} ${memory_checks}
  -fsanitize-coverage=inline-8bit-counters,pc-table
  "-fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/test/native/unchecked.txt")
target_compile_definitions(stridewise PRIVATE STRIDEWISE_SANITIZE)
set(fences fences.cpp fuzz_case.cpp parsed.cpp seeds.cpp)
list(TRANSFORM fences PREPEND test/native/)
target_sources(stridewise PRIVATE ${fences})
set_source_files_properties(${fences} PROPERTIES
  COMPILE_OPTIONS -fno-sanitize-coverage=inline-8bit-counters,pc-table)
set_target_properties(stridewise PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/build/Release")

# test/native/fences.cpp takes over these two names.
set_source_files_properties(native/runtime/decoder.cpp native/runtime/short_call.cpp
  PROPERTIES COMPILE_DEFINITIONS
  "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,stridewise>:runInstruction=runUnfencedInstruction;runShort=runUnfencedShort>")

# The fuzzer, made of the addon's objects. It is linked as C, since AddressSanitizer's operator new
# would abort where the standard one throws.
add_executable(fuzz_decoder
  test/native/fuzz_decoder.cpp test/native/mutator.cpp test/native/placed_buffers.cpp
  "$<FILTER:$<TARGET_OBJECTS:stridewise>,EXCLUDE,native/addon/>")
target_include_directories(fuzz_decoder PRIVATE native)
target_compile_options(fuzz_decoder PRIVATE ${readable_stacks} -Wall -Wextra -fsanitize=address)
target_link_libraries(fuzz_decoder PRIVATE "$<TARGET_PROPERTY:stridewise,LINK_LIBRARIES>" stdc++ m)
target_link_options(fuzz_decoder PRIVATE
  ${memory_checks} -fsanitize=fuzzer --driver-mode=gcc LINKER:--gc-sections
  "$<FILTER:$<TARGET_PROPERTY:stridewise,LINK_OPTIONS>,INCLUDE,--wrap|--defsym>")

# The runtime and two kernels under ThreadSanitizer, at one SIMD level.
file(GLOB threaded_sources CONFIGURE_DEPENDS native/runtime/*.cpp native/kernels/fft/*.cpp)
add_executable(race_stress test/native/race_stress.cpp native/kernels/support/copy.cpp ${threaded_sources})
target_include_directories(race_stress PRIVATE native)
target_include_directories(race_stress SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
target_compile_definitions(race_stress PRIVATE
  HWY_HEADER_ONLY HWY_STATIC_DEFINE HWY_COMPILE_ONLY_STATIC)
target_compile_options(race_stress PRIVATE
  ${readable_stacks} -Wall -Wextra -fno-strict-aliasing -fwrapv -fsanitize=thread)
target_link_libraries(race_stress PRIVATE OpenMP::OpenMP_CXX)
target_link_options(race_stress PRIVATE -fsanitize=thread)
