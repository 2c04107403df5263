# node-gyp-build looks in build/Release. The generator expression keeps multi-configuration
# generators from appending a second folder.
set_target_properties(stridewise PROPERTIES
  PREFIX "" SUFFIX ".node" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/$<CONFIG>")

target_compile_definitions(stridewise PRIVATE
  NAPI_VERSION=8
  NAPI_CPP_EXCEPTIONS
  # Electron forbids external buffers.
  NODE_API_NO_EXTERNAL_BUFFERS_ALLOWED
  # A worker may be terminated in the middle of a call.
  NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)

# Only native/addon can include Node-API.
file(GLOB_RECURSE addon_sources native/addon/*.cpp)
set_source_files_properties(${addon_sources} PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_JS_INC}")

if(APPLE)
  target_link_options(stridewise PRIVATE LINKER:-undefined,dynamic_lookup
    LINKER:-exported_symbol,_napi_register_module_v1
    LINKER:-exported_symbol,_node_api_module_get_api_version_v1)
elseif(WIN32)
  # Node-API is delay-loaded, so that native/addon/windows.cpp can say where it is.
  find_file(NODE_API_DEF node_api.def REQUIRED
    PATHS ${CMAKE_JS_INC} PATH_SUFFIXES ../def NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  set(node_api_library "${PROJECT_BINARY_DIR}/libnode_api.a")
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND "${CMAKE_DLLTOOL}"
    --input-def "${NODE_API_DEF}" --output-delaylib "${node_api_library}"
    WORKING_DIRECTORY "${PROJECT_BINARY_DIR}")
  target_link_libraries(stridewise PRIVATE "${node_api_library}" delayimp)
else()
  # Hidden visibility leaves some of the standard library's templates exported.
  target_link_options(stridewise PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map")
endif()
