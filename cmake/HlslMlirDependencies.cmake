# Finds LLVM/MLIR 22 below HLSL_MLIR_PREFIX, and defines hlsl_mlir_library for the C++ that uses it.

set(_config "${HLSL_MLIR_PREFIX}/lib/cmake/mlir/MLIRConfig.cmake")
if(NOT EXISTS "${_config}")
  message(FATAL_ERROR "MLIR 22 was not found: ${_config} does not exist")
endif()

# MLIR's own package file insists on every tool and library of an LLVM release, which distributions split over
# many packages. The headers and mlir-tblgen are all that is needed here, since Cargo does the linking.
find_program(HLSL_MLIR_TABLEGEN mlir-tblgen PATHS "${HLSL_MLIR_PREFIX}/bin" NO_DEFAULT_PATH REQUIRED)
find_program(HLSL_LLVM_CONFIG llvm-config PATHS "${HLSL_MLIR_PREFIX}/bin" NO_DEFAULT_PATH REQUIRED)
execute_process(COMMAND "${HLSL_LLVM_CONFIG}" --includedir
  OUTPUT_VARIABLE HLSL_MLIR_INCLUDE OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

# hlsl_mlir_tablegen(OUTPUT INPUT FLAG...)
function(hlsl_mlir_tablegen output input)
  add_custom_command(
    OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/${output}"
    COMMAND "${HLSL_MLIR_TABLEGEN}" ${ARGN} -I "${HLSL_MLIR_INCLUDE}" "${CMAKE_CURRENT_SOURCE_DIR}/${input}"
            -o "${CMAKE_CURRENT_BINARY_DIR}/${output}"
    DEPENDS "${input}")
endfunction()

# hlsl_mlir_library(NAME SOURCE...): a static library, installed into lib/.
function(hlsl_mlir_library name)
  add_library(${name} STATIC ${ARGN})
  target_compile_features(${name} PRIVATE cxx_std_17)
  target_include_directories(${name} SYSTEM PRIVATE "${HLSL_MLIR_INCLUDE}" "${CMAKE_CURRENT_BINARY_DIR}")
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
  if(NOT MSVC)
    target_compile_options(${name} PRIVATE -fno-exceptions -fno-rtti)
  endif()
  install(TARGETS ${name} ARCHIVE DESTINATION lib)
endfunction()
