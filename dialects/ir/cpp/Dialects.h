// The four dialects and their types. Their operations are rows of Rust tables: see TableOp.h.

#pragma once

#include "mlir-c/IR.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/Types.h"

namespace hlsl_mlir {

/// Appends a message to the string behind `sink`.
using Report = void (*)(void *sink, MlirStringRef message);

/// The Rust side of one MLIR context. Mirrored by `ffi::Host`.
struct Host {
  void *state;
  void (*release)(void *state);
  /// `target` is null, or else the symbol that the operation refers to.
  void (*verifyOperation)(void *state, MlirOperation op, MlirOperation target, Report, void *sink);
  void (*verifyType)(void *state, MlirType, Report, void *sink);
};

/// Calls `verify` with a Report and its sink, and returns what was reported.
template <class Verify> std::string complaintOf(Verify verify) {
  std::string complaint;
  verify([](void *sink, MlirStringRef text) { static_cast<std::string *>(sink)->append(text.data, text.length); },
         &complaint);
  return complaint;
}

/// Mirrored by `ffi::Member`.
struct Member {
  mlir::StringAttr name;
  mlir::Type type;
  mlir::DictionaryAttr decorations;

  bool operator==(const Member &other) const {
    return name == other.name && type == other.type && decorations == other.decorations;
  }
};

inline llvm::hash_code hash_value(const Member &member) {
  return llvm::hash_combine(member.name, member.type, member.decorations);
}

class HlslDialect : public mlir::Dialect {
public:
  explicit HlslDialect(mlir::MLIRContext *);
  ~HlslDialect() override;
  static constexpr llvm::StringLiteral getDialectNamespace() { return "hlsl"; }
  mlir::Type parseType(mlir::DialectAsmParser &) const override;
  void printType(mlir::Type, mlir::DialectAsmPrinter &) const override;

  Host host{};
};

} // namespace hlsl_mlir

MLIR_DECLARE_EXPLICIT_TYPE_ID(hlsl_mlir::HlslDialect)

#define GET_TYPEDEF_CLASSES
#include "Types.h.inc"
