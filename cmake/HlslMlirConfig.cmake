# What find_package(HlslMlir) reads in an unpacked release archive, where this file is in lib/cmake/HlslMlir.
#
#   HlslMlir::hlslc       the compiler
#   HlslMlir::dxcompiler  the library with DXC's interfaces
#   hlsl_add_shaders()    see HlslShaders.cmake

get_filename_component(_hlsl_mlir_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
if(NOT TARGET HlslMlir::hlslc)
  add_executable(HlslMlir::hlslc IMPORTED)
  set_target_properties(HlslMlir::hlslc PROPERTIES IMPORTED_LOCATION "${_hlsl_mlir_prefix}/bin/hlslc")
  add_library(HlslMlir::dxcompiler SHARED IMPORTED)
  set_target_properties(HlslMlir::dxcompiler PROPERTIES IMPORTED_LOCATION "${_hlsl_mlir_prefix}/lib/libdxcompiler.so")
endif()
unset(_hlsl_mlir_prefix)

include("${CMAKE_CURRENT_LIST_DIR}/HlslShaders.cmake")
