# hlsl_add_shaders(<target>
#   [PROFILE <profile> [ENTRY <name>] SOURCES <file>...]  each gives <name>.dxil or <name>.spv
#   [BATCH <file>]                                        a file of permutations, as for hlslc --batch
#   [SPIRV] [OUTPUT_DIRECTORY <folder>] [DEFINES <name>[=<text>]...] [INCLUDE_DIRECTORIES <folder>...] [FLAGS <flag>...])
#
# Adds a target that is built by default. A shader is compiled again when it, one of its includes, a flag or the
# compiler changes. The target's property HLSL_OUTPUTS lists the files. The compiler is HlslMlir::hlslc if
# find_package(HlslMlir) has been called, and otherwise HLSLC_EXECUTABLE.

include_guard(GLOBAL)
cmake_policy(VERSION 3.20...3.31)

function(hlsl_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 given
    "SPIRV" "PROFILE;ENTRY;BATCH;OUTPUT_DIRECTORY" "SOURCES;DEFINES;INCLUDE_DIRECTORIES;FLAGS")
  if(given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "hlsl_add_shaders: unknown arguments: ${given_UNPARSED_ARGUMENTS}")
  elseif(NOT given_BATCH AND NOT given_SOURCES)
    message(FATAL_ERROR "hlsl_add_shaders: ${target} needs SOURCES or BATCH")
  elseif(given_SOURCES AND NOT given_PROFILE)
    message(FATAL_ERROR "hlsl_add_shaders: the SOURCES of ${target} need a PROFILE")
  endif()

  if(TARGET HlslMlir::hlslc)
    set(compiler "$<TARGET_FILE:HlslMlir::hlslc>")
  else()
    find_program(HLSLC_EXECUTABLE hlslc REQUIRED)
    set(compiler "${HLSLC_EXECUTABLE}")
  endif()

  set(folder "${target}")
  if(given_OUTPUT_DIRECTORY)
    set(folder "${given_OUTPUT_DIRECTORY}")
  endif()
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  set(rules "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.shaders")

  set(flags ${given_FLAGS})
  set(extension dxil)
  if(given_SPIRV)
    list(APPEND flags -spirv)
    set(extension spv)
  endif()
  foreach(define IN LISTS given_DEFINES)
    list(APPEND flags -D "${define}")
  endforeach()
  foreach(include IN LISTS given_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH include)
    list(APPEND flags -I "${include}")
  endforeach()
  if(NOT given_ENTRY)
    set(given_ENTRY main)
  endif()

  set(outputs)
  foreach(source IN LISTS given_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM LAST_ONLY name)
    set(output "${folder}/${name}.${extension}")
    if(output IN_LIST outputs)
      message(FATAL_ERROR "hlsl_add_shaders: two SOURCES of ${target} would both give ${output}")
    endif()
    _hlsl_add_rule("${source}" "${output}" "${rules}/${name}.d" -T "${given_PROFILE}" -E "${given_ENTRY}" -Fo "${output}" "${source}")
  endforeach()
  if(given_BATCH)
    cmake_path(ABSOLUTE_PATH given_BATCH)
    _hlsl_add_rule("${given_BATCH}" "${folder}/index.json" "${rules}/index.batch.d" --batch "${given_BATCH}" --out-dir "${folder}")
  endif()

  add_custom_target(${target} ALL DEPENDS ${outputs})
  set_target_properties(${target} PROPERTIES HLSL_OUTPUTS "${outputs}")
endfunction()

# One run of the compiler, with the variables of hlsl_add_shaders. It adds to that function's `outputs`.
function(_hlsl_add_rule input output dependencies)
  cmake_path(GET input FILENAME shown)
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}" "${rules}"
    COMMAND "${compiler}" ${flags} -MF "${dependencies}" ${ARGN}
    DEPENDS "${input}" "${compiler}"
    DEPFILE "${dependencies}"
    COMMENT "Compiling HLSL ${shown}"
    VERBATIM)
  list(APPEND outputs "${output}")
  set(outputs "${outputs}" PARENT_SCOPE)
endfunction()
