// The dialect classes, the syntax of types, and the functions through which Rust makes and inspects types.

#include "Dialects.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/OpImplementation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace hlsl_mlir;

MLIR_DEFINE_EXPLICIT_TYPE_ID(hlsl_mlir::HlslDialect)

#define GET_TYPEDEF_CLASSES
#include "Types.cpp.inc"

static constexpr StringLiteral defaultSpace = "function";

/// Hands a type that was just parsed to its dialect's verifier.
static Type verified(AsmParser &parser, Type type) {
  if (!type)
    return {};
  const Host &host = parser.getContext()->getOrLoadDialect<HlslDialect>()->host;
  std::string complaint =
      complaintOf([&](Report report, void *sink) { host.verifyType(host.state, wrap(type), report, sink); });
  if (complaint.empty())
    return type;
  parser.emitError(parser.getNameLoc(), complaint);
  return {};
}

/// Quotes a word unless it is sure to be read back as one, and not as a type such as `f32` or `index`.
static void printWord(AsmPrinter &printer, StringRef word) {
  static constexpr StringLiteral typeWords[] = {"none", "index", "vector", "tensor", "memref", "tuple", "complex"};
  bool plain = !word.empty() && llvm::all_of(word, [](char c) { return llvm::isAlnum(c) || c == '_'; });
  if (plain && (llvm::isUpper(word[0]) || (llvm::none_of(word, llvm::isDigit) && !llvm::is_contained(typeWords, word))))
    printer << word;
  else
    printer.printString(word);
}

//===-- hlsl --------------------------------------------------------------===//

Type MatrixType::parse(AsmParser &parser) {
  SmallVector<int64_t> shape;
  Type element;
  if (parser.parseLess() || parser.parseDimensionList(shape, false) || parser.parseType(element) ||
      parser.parseGreater())
    return {};
  if (shape.size() != 2 || !llvm::isUInt<32>(shape[0] | shape[1])) {
    parser.emitError(parser.getNameLoc(), "expected ROWSxCOLUMNSxELEMENT");
    return {};
  }
  return get(parser.getContext(), shape[0], shape[1], element);
}

void MatrixType::print(AsmPrinter &printer) const {
  printer << '<' << getRows() << 'x' << getColumns() << 'x' << getElement() << '>';
}

Type ArrayType::parse(AsmParser &parser) {
  unsigned length = 0;
  Type element;
  if (parser.parseLess())
    return {};
  bool bounded = failed(parser.parseOptionalQuestion());
  if ((bounded && parser.parseInteger(length)) || parser.parseKeyword("x") || parser.parseType(element) ||
      parser.parseGreater())
    return {};
  if (bounded && length == 0) {
    parser.emitError(parser.getNameLoc(), "an array has at least one element");
    return {};
  }
  return get(parser.getContext(), length, element);
}

void ArrayType::print(AsmPrinter &printer) const {
  printer << '<' << (getLength() ? std::to_string(getLength()) : "?") << " x " << getElement() << '>';
}

Type StructType::parse(AsmParser &parser) {
  Builder &builder = parser.getBuilder();
  SmallVector<Member> members;
  auto parseMember = [&]() -> ParseResult {
    std::string name;
    Type type;
    NamedAttrList decorations;
    if (parser.parseKeywordOrString(&name) || parser.parseColonType(type) || parser.parseOptionalAttrDict(decorations))
      return failure();
    members.push_back({builder.getStringAttr(name), type, decorations.getDictionary(parser.getContext())});
    return success();
  };
  std::string name;
  if (parser.parseLess() || parser.parseKeywordOrString(&name) || parser.parseComma() ||
      parser.parseCommaSeparatedList(AsmParser::Delimiter::Braces, parseMember) || parser.parseGreater())
    return {};
  return get(parser.getContext(), builder.getStringAttr(name), members);
}

void StructType::print(AsmPrinter &printer) const {
  printer << '<';
  printer.printKeywordOrString(getStructName().getValue());
  printer << ", {";
  llvm::interleaveComma(getMembers(), printer, [&](const Member &member) {
    printer.printKeywordOrString(member.name.getValue());
    printer << ": " << member.type;
    if (!member.decorations.empty())
      printer << ' ' << member.decorations;
  });
  printer << "}>";
}

Type PointerType::parse(AsmParser &parser) {
  Type pointee;
  StringRef space = defaultSpace;
  if (parser.parseLess() || parser.parseType(pointee) ||
      (succeeded(parser.parseOptionalComma()) && parser.parseKeyword(&space)) || parser.parseGreater())
    return {};
  return get(parser.getContext(), pointee, parser.getBuilder().getStringAttr(space));
}

void PointerType::print(AsmPrinter &printer) const {
  printer << '<' << getPointee();
  if (getSpace().getValue() != defaultSpace)
    printer << ", " << getSpace().getValue();
  printer << '>';
}

namespace {
/// Prints each struct once, at the top of the file, under its own name.
struct StructAliases : OpAsmDialectInterface {
  using OpAsmDialectInterface::getAlias;
  using OpAsmDialectInterface::OpAsmDialectInterface;

  AliasResult getAlias(Type type, raw_ostream &stream) const override {
    auto structure = dyn_cast<StructType>(type);
    if (!structure)
      return AliasResult::NoAlias;
    StringRef name = structure.getStructName().getValue().ltrim("$.");
    if (name.empty() || !llvm::isAlpha(name[0]))
      stream << "struct";
    for (char c : name)
      stream << (llvm::isAlnum(c) ? c : '_');
    return AliasResult::OverridableAlias;
  }
};
} // namespace

HlslDialect::HlslDialect(MLIRContext *context) : Dialect(getDialectNamespace(), context, TypeID::get<HlslDialect>()) {
  addTypes<
#define GET_TYPEDEF_LIST
#include "Types.cpp.inc"
      >();
  addInterfaces<StructAliases>();
}

HlslDialect::~HlslDialect() {
  if (host.state)
    host.release(host.state);
}

Type HlslDialect::parseType(DialectAsmParser &parser) const {
  StringRef mnemonic;
  Type type;
  if (!generatedTypeParser(parser, &mnemonic, type).has_value())
    parser.emitError(parser.getNameLoc(), "unknown type '!hlsl.") << mnemonic << "'";
  return verified(parser, type);
}

void HlslDialect::printType(Type type, DialectAsmPrinter &printer) const { (void)generatedTypePrinter(type, printer); }

//===-- resource, dx and spirv: a type is a name and parameters ------------===//

namespace {

struct TableTypeStorage : TypeStorage {
  using KeyTy = std::pair<StringAttr, ArrayAttr>;
  explicit TableTypeStorage(KeyTy key) : key(key) {}
  bool operator==(const KeyTy &other) const { return key == other; }
  KeyTy getAsKey() const { return key; }
  static TableTypeStorage *construct(TypeStorageAllocator &allocator, KeyTy key) {
    return new (allocator.allocate<TableTypeStorage>()) TableTypeStorage(key);
  }
  KeyTy key;
};

ParseResult parseParameters(AsmParser &parser, AsmParser::Delimiter delimiter, SmallVectorImpl<Attribute> &parameters);

Attribute parseParameter(AsmParser &parser) {
  Builder &builder = parser.getBuilder();
  int64_t number;
  if (OptionalParseResult found = parser.parseOptionalInteger(number); found.has_value())
    return succeeded(*found) ? builder.getI64IntegerAttr(number) : Attribute();
  Type type;
  if (OptionalParseResult found = parser.parseOptionalType(type); found.has_value())
    return succeeded(*found) ? TypeAttr::get(type) : Attribute();
  if (std::string word; succeeded(parser.parseOptionalKeywordOrString(&word)))
    return builder.getStringAttr(word);
  SmallVector<Attribute> list;
  return parseParameters(parser, AsmParser::Delimiter::Square, list) ? Attribute() : builder.getArrayAttr(list);
}

ParseResult parseParameters(AsmParser &parser, AsmParser::Delimiter delimiter, SmallVectorImpl<Attribute> &parameters) {
  return parser.parseCommaSeparatedList(
      delimiter, [&] { return success(bool(parameters.emplace_back(parseParameter(parser)))); });
}

void printParameters(AsmPrinter &printer, ArrayAttr parameters, const char *brackets) {
  printer << brackets[0];
  llvm::interleaveComma(parameters, printer, [&](Attribute parameter) {
    if (auto list = dyn_cast<ArrayAttr>(parameter))
      printParameters(printer, list, "[]");
    else if (auto word = dyn_cast<StringAttr>(parameter))
      printWord(printer, word.getValue());
    else if (auto type = dyn_cast<TypeAttr>(parameter))
      printer << type.getValue();
    else
      printer.printAttributeWithoutType(parameter);
  });
  printer << brackets[1];
}

/// In the order of `hlsl_ir::Dialect`.
constexpr StringLiteral dialectNames[] = {"hlsl", "resource", "dx", "spirv"};
constexpr StringLiteral typeNames[] = {"", "resource.type", "dx.type", "spirv.type"};

template <unsigned Number> struct TableType : Type::TypeBase<TableType<Number>, Type, TableTypeStorage> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TableType)
  using Type::TypeBase<TableType<Number>, Type, TableTypeStorage>::TypeBase;
  static constexpr StringLiteral name = typeNames[Number];
};

const TableTypeStorage::KeyTy &keyOf(Type type) { return static_cast<TableTypeStorage *>(type.getImpl())->key; }

template <unsigned Number> struct TableDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TableDialect)
  static constexpr StringLiteral getDialectNamespace() { return dialectNames[Number]; }

  explicit TableDialect(MLIRContext *context) : Dialect(getDialectNamespace(), context, TypeID::get<TableDialect>()) {
    addTypes<TableType<Number>>();
  }

  Type parseType(DialectAsmParser &parser) const override {
    StringRef name;
    SmallVector<Attribute> parameters;
    if (parser.parseKeyword(&name) || parseParameters(parser, AsmParser::Delimiter::OptionalLessGreater, parameters))
      return {};
    Builder &builder = parser.getBuilder();
    return verified(parser,
                    TableType<Number>::get(getContext(), builder.getStringAttr(name), builder.getArrayAttr(parameters)));
  }

  void printType(Type type, DialectAsmPrinter &printer) const override {
    auto [name, parameters] = keyOf(type);
    printer << name.getValue();
    if (!parameters.empty())
      printParameters(printer, parameters, "<>");
  }
};

/// Mirrored by `ffi::TypeView`, whose `Tag` says what the fields mean.
struct TypeView {
  enum Tag : uint32_t { Other, Signless, Signed, Unsigned, Float, Vector, Matrix, Array, Struct, Pointer, Label, Table };
  Tag tag = Other;
  uint32_t first = 0, second = 0;
  Type element;
  StringRef name;
  const void *items = nullptr;
  size_t count = 0;
};

} // namespace

//===-- For Rust ----------------------------------------------------------===//

extern "C" {

/// Loads the dialects, and returns the host's state: the one in `make`'s Host if the context had none yet.
void *hlslContextAttach(MlirContext raw, Host (*make)(MlirContext)) {
  MLIRContext *context = unwrap(raw);
  Host &host = context->getOrLoadDialect<HlslDialect>()->host;
  if (!host.state) {
    // The state has caches without locks.
    context->disableMultithreading();
    host = make(raw);
    context->loadDialect<TableDialect<1>, TableDialect<2>, TableDialect<3>>();
  }
  return host.state;
}

/// Makes contexts of this registry call `loaded` when they first need one of the dialects.
void hlslRegistryInsertDialects(MlirDialectRegistry raw, void (*loaded)(MlirContext, const void *), const void *data) {
  struct Extension : DialectExtensionBase {
    Extension(StringRef name, void (*loaded)(MlirContext, const void *), const void *data)
        : DialectExtensionBase({name}), loaded(loaded), data(data) {}
    void apply(MLIRContext *context, MutableArrayRef<Dialect *>) const override {
      // Loading one dialect comes back here while the others are still missing.
      context->loadDialect<TableDialect<1>, TableDialect<2>, TableDialect<3>>();
      loaded(wrap(context), data);
    }
    std::unique_ptr<DialectExtensionBase> clone() const override { return std::make_unique<Extension>(*this); }
    void (*loaded)(MlirContext, const void *);
    const void *data;
  };
  DialectRegistry &registry = *unwrap(raw);
  registry.insert<HlslDialect, TableDialect<1>, TableDialect<2>, TableDialect<3>>();
  for (const StringLiteral &name : dialectNames)
    registry.addExtension(TypeID::getFromOpaquePointer(&name), std::make_unique<Extension>(name, loaded, data));
}

MlirType hlslMatrixTypeGet(uint32_t rows, uint32_t columns, MlirType element) {
  return wrap(MatrixType::get(unwrap(element).getContext(), rows, columns, unwrap(element)));
}

MlirType hlslArrayTypeGet(uint32_t length, MlirType element) {
  return wrap(ArrayType::get(unwrap(element).getContext(), length, unwrap(element)));
}

MlirType hlslStructTypeGet(MlirAttribute name, const Member *members, size_t count) {
  return wrap(StructType::get(unwrap(name).getContext(), cast<StringAttr>(unwrap(name)), ArrayRef(members, count)));
}

MlirType hlslPointerTypeGet(MlirType pointee, MlirAttribute space) {
  return wrap(PointerType::get(unwrap(space).getContext(), unwrap(pointee), cast<StringAttr>(unwrap(space))));
}

MlirType hlslLabelTypeGet(MlirContext context) { return wrap(LabelType::get(unwrap(context))); }

MlirType hlslTableTypeGet(uint32_t dialect, MlirAttribute name, MlirAttribute parameters) {
  auto get = [&](auto type) {
    return wrap(decltype(type)::get(unwrap(name).getContext(), cast<StringAttr>(unwrap(name)),
                                    cast<ArrayAttr>(unwrap(parameters))));
  };
  return dialect == 1 ? get(TableType<1>()) : dialect == 2 ? get(TableType<2>()) : get(TableType<3>());
}

void hlslTypeView(MlirType raw, TypeView *view) {
  Type type = unwrap(raw);
  auto table = [&](uint32_t dialect) -> TypeView {
    auto [name, parameters] = keyOf(type);
    return {TypeView::Table, dialect, 0, {}, name.getValue(), parameters.getValue().data(), parameters.size()};
  };
  *view = llvm::TypeSwitch<Type, TypeView>(type)
              .Case([](Float32Type) { return TypeView{TypeView::Float, 32}; })
              .Case([](IntegerType integer) {
                return TypeView{integer.isSigned()     ? TypeView::Signed
                                : integer.isUnsigned() ? TypeView::Unsigned
                                                       : TypeView::Signless,
                                integer.getWidth()};
              })
              .Case([](VectorType vector) {
                bool plain = vector.getRank() == 1 && !vector.isScalable() && llvm::isUInt<32>(vector.getDimSize(0));
                return plain ? TypeView{TypeView::Vector, uint32_t(vector.getDimSize(0)), 0, vector.getElementType()}
                             : TypeView{};
              })
              .Case([](PointerType pointer) {
                return TypeView{TypeView::Pointer, 0, 0, pointer.getPointee(), pointer.getSpace().getValue()};
              })
              .Case([](MatrixType matrix) {
                return TypeView{TypeView::Matrix, matrix.getRows(), matrix.getColumns(), matrix.getElement()};
              })
              .Case([](ArrayType array) { return TypeView{TypeView::Array, array.getLength(), 0, array.getElement()}; })
              .Case([](StructType structure) {
                ArrayRef<Member> members = structure.getMembers();
                return TypeView{TypeView::Struct, 0, 0, {}, structure.getStructName().getValue(), members.data(),
                                members.size()};
              })
              .Case([](Float16Type) { return TypeView{TypeView::Float, 16}; })
              .Case([](Float64Type) { return TypeView{TypeView::Float, 64}; })
              .Case([](LabelType) { return TypeView{TypeView::Label}; })
              .Case([&](TableType<1>) { return table(1); })
              .Case([&](TableType<2>) { return table(2); })
              .Case([&](TableType<3>) { return table(3); })
              .Default([](Type) { return TypeView{}; });
}
}
