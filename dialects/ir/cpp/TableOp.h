// One operation class that stands for every row of the Rust tables.

#pragma once

#include "Dialects.h"
#include "mlir/IR/OpImplementation.h"

namespace hlsl_mlir {

// These mirror the enums of the same names in Rust.
enum class Role : uint8_t {
  Plain, Declaration, Function, If, Loop, Switch, Scope,
  Yield, Break, Continue, Return, Fallthrough, Unreachable // the terminators
};
enum class Effects : uint8_t { Pure, Allocate, Read, Convergent, Write, Nested, Record };
enum class Rest : uint8_t { None, List, Indices };
enum class PropertyKind : uint8_t { Flag, Number, Word, Text, Definition, Reference, Numbers, Literal, Type, Any };

/// Mirrored by `ffi::PropertyRow`. Strings are Rust's statics, so they outlive the context.
struct PropertyRow {
  llvm::StringRef name;
  PropertyKind kind;
  const void *words;
  size_t wordCount;
  MlirStringRef (*word)(const void *words, size_t index);
};

/// Mirrored by `ffi::Row`.
struct Row {
  const void *identity;
  llvm::StringRef dialect, name;
  Role role;
  Effects effects;
  Rest rest;
  bool hasResults;
  size_t requiredOperands;
  llvm::ArrayRef<llvm::StringRef> optionalOperands;
  llvm::ArrayRef<PropertyRow> properties;
};

/// An operation's inherent attributes, stored in the operation itself. Mirrored by `ffi::Properties`.
/// A slot holds a flag, number or word as such, so that those need no uniquing, and anything else as an Attribute.
struct Properties {
  static constexpr size_t capacity = 32;
  uint32_t present;
  /// One bit for each optional operand that is given.
  uint32_t optionalOperands;
  /// Only as many as the row has are allocated.
  uint64_t slots[capacity];

  bool has(unsigned slot) const { return present >> slot & 1; }
  void set(unsigned slot, uint64_t value) { present |= 1u << slot, slots[slot] = value; }
  void set(unsigned slot, mlir::Attribute value) { set(slot, reinterpret_cast<uintptr_t>(value.getAsOpaquePointer())); }
  mlir::Attribute attribute(unsigned slot) const {
    return mlir::Attribute::getFromOpaquePointer(reinterpret_cast<const void *>(slots[slot]));
  }
};

inline Properties &propertiesOf(mlir::Operation *op) { return *op->getPropertiesStorage().as<Properties *>(); }

/// The row of a table operation, or null for any other.
const Row *rowOf(mlir::OperationName);

/// The place of `word` among the property's words.
std::optional<uint64_t> findWord(const PropertyRow &, llvm::StringRef word);

mlir::ParseResult parseTableOp(const Row &, mlir::OpAsmParser &, mlir::OperationState &);
void printTableOp(const Row &, mlir::Operation *, mlir::OpAsmPrinter &);

} // namespace hlsl_mlir
