cmake_minimum_required(VERSION 3.20)
project(HlslDialects CXX)
include(../../../cmake/HlslMlirDependencies.cmake)

hlsl_mlir_tablegen(Types.h.inc Types.td -gen-typedef-decls -typedefs-dialect=hlsl)
hlsl_mlir_tablegen(Types.cpp.inc Types.td -gen-typedef-defs -typedefs-dialect=hlsl)
hlsl_mlir_library(HlslDialects Access.cpp Dialects.cpp Syntax.cpp TableOp.cpp Types.h.inc Types.cpp.inc)
hlsl_mlir_library(HlslOpt OptMain.cpp)
