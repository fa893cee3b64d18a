// The types of the `hlsl` dialect. What they may hold is checked in Rust, by the dialect's `verify_type`.

include "mlir/IR/AttrTypeBase.td"

def HlslDialect : Dialect {
  let name = "hlsl";
  let cppNamespace = "::hlsl_mlir";
}

class HlslType<string name, string word> : TypeDef<HlslDialect, name> {
  let mnemonic = word;
}

def MatrixType : HlslType<"Matrix", "matrix"> {
  let summary = "Rows of scalars: `!hlsl.matrix<3x4xf32>`";
  let parameters = (ins "unsigned":$rows, "unsigned":$columns, "mlir::Type":$element);
  let hasCustomAssemblyFormat = 1;
}

def ArrayType : HlslType<"Array", "array"> {
  let summary = "`!hlsl.array<4 x f32>`, or `!hlsl.array<? x T>`, whose length is 0, if it is unbounded";
  let parameters = (ins "unsigned":$length, "mlir::Type":$element);
  let hasCustomAssemblyFormat = 1;
}

def StructType : HlslType<"Struct", "struct"> {
  let summary = "`!hlsl.struct<Light, {position: vector<3xf32>, view: !hlsl.matrix<4x4xf32> {row_major}}>`";
  let parameters = (ins "mlir::StringAttr":$structName, ArrayRefParameter<"Member">:$members);
  let hasCustomAssemblyFormat = 1;
}

def PointerType : HlslType<"Pointer", "ptr"> {
  let summary = "`!hlsl.ptr<f32, groupshared>`; the space `function` is left out";
  let parameters = (ins "mlir::Type":$pointee, "mlir::StringAttr":$space);
  let hasCustomAssemblyFormat = 1;
}

def LabelType : HlslType<"Label", "label"> {
  let summary = "The name of a loop, switch or scope, by which an exit leaves it";
}
