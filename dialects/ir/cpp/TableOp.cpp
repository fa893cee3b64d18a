// Registers a row with MLIR: its traits, effects, properties and verifier.

#include "TableOp.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;
using namespace hlsl_mlir;

namespace {

/// In the generic syntax and in bytecode, the attribute that holds Properties::optionalOperands.
constexpr StringLiteral optionalOperandsName = "optional_operands";

/// Its TypeID is its own address, which tells it from other operations without a virtual call.
class TableOp final : public OperationName::Impl {
public:
  TableOp(StringRef fullName, Dialect *dialect, mlir::detail::InterfaceMap interfaces, const Row &given, const Host &host)
      : Impl(fullName, dialect, TypeID::getFromOpaquePointer(this), std::move(interfaces)), row(given),
        host(host), optionalOperands(given.optionalOperands), properties(given.properties) {
    row.optionalOperands = optionalOperands;
    row.properties = properties;
  }

  static TableOp &of(OperationName name) { return *static_cast<TableOp *>(name.getAsOpaquePointer()); }

  bool hasTrait(TypeID trait) override {
    if (trait == TypeID::get<OpTrait::IsTerminator>())
      return row.role >= Role::Yield;
    if (trait == TypeID::get<OpTrait::IsIsolatedFromAbove>())
      return row.role == Role::Function;
    return trait == TypeID::get<OpTrait::HasRecursiveMemoryEffects>() && row.effects == Effects::Nested;
  }

  LogicalResult verify(Operation *op, Operation *target) {
    std::string complaint = complaintOf(
        [&](Report report, void *sink) { host.verifyOperation(host.state, wrap(op), wrap(target), report, sink); });
    return complaint.empty() ? success() : op->emitOpError(complaint);
  }

  LogicalResult verifyInvariants(Operation *op) override { return verify(op, nullptr); }
  LogicalResult verifyRegionInvariants(Operation *) override { return success(); }

  // Folding may create operations, which this hook forbids, so it is a pass of our own.
  LogicalResult foldHook(Operation *, ArrayRef<Attribute>, SmallVectorImpl<OpFoldResult> &) override {
    return failure();
  }
  void getCanonicalizationPatterns(RewritePatternSet &, MLIRContext *) override {}

  OperationName::ParseAssemblyFn getParseAssemblyFn() override {
    return [this](OpAsmParser &parser, OperationState &state) { return parseTableOp(row, parser, state); };
  }
  void printAssembly(Operation *op, OpAsmPrinter &printer, StringRef) override {
    printer << op->getName().getStringRef();
    printTableOp(row, op, printer);
  }

  int getOpPropertyByteSize() override { return offsetof(Properties, slots) + sizeof(uint64_t) * properties.size(); }
  void initProperties(OperationName, OpaqueProperties storage, OpaqueProperties from) override {
    if (from)
      copyProperties(storage, from);
    else
      std::memset(storage.as<void *>(), 0, getOpPropertyByteSize());
  }
  void copyProperties(OpaqueProperties to, OpaqueProperties from) override {
    std::memcpy(to.as<void *>(), from.as<void *>(), getOpPropertyByteSize());
  }
  bool compareProperties(OpaqueProperties a, OpaqueProperties b) override { return bytes(a) == bytes(b); }
  llvm::hash_code hashProperties(OpaqueProperties storage) override { return llvm::hash_value(bytes(storage)); }
  void deleteProperties(OpaqueProperties) override {}
  void populateDefaultProperties(OperationName, OpaqueProperties) override {}
  void populateDefaultAttrs(const OperationName &, NamedAttrList &) override {}

  std::optional<Attribute> getInherentAttr(Operation *op, StringRef name) override {
    std::optional<unsigned> slot = findSlot(name);
    return slot ? std::optional(read(propertiesOf(op), *slot)) : std::nullopt;
  }
  void setInherentAttr(Operation *op, StringAttr name, Attribute value) override {
    (void)write(propertiesOf(op), name, value);
  }
  void populateInherentAttrs(Operation *op, NamedAttrList &attributes) override {
    const Properties &stored = propertiesOf(op);
    for (auto [slot, property] : llvm::enumerate(properties))
      if (stored.has(slot))
        attributes.append(property.name, read(stored, slot));
    if (stored.optionalOperands)
      attributes.append(optionalOperandsName, Builder(op).getI64IntegerAttr(stored.optionalOperands));
  }
  LogicalResult verifyInherentAttrs(OperationName, NamedAttrList &attributes,
                                    function_ref<InFlightDiagnostic()> emitError) override {
    Properties scratch{};
    for (NamedAttribute attribute : attributes)
      if (findSlot(attribute.getName()) && !write(scratch, attribute.getName(), attribute.getValue()))
        return emitError() << "has a wrong value for " << attribute.getName();
    return success();
  }
  Attribute getPropertiesAsAttr(Operation *op) override {
    NamedAttrList attributes;
    populateInherentAttrs(op, attributes);
    return attributes.empty() ? Attribute() : attributes.getDictionary(op->getContext());
  }
  LogicalResult setPropertiesFromAttr(OperationName, OpaqueProperties storage, Attribute from,
                                      function_ref<InFlightDiagnostic()> emitError) override {
    auto attributes = dyn_cast<DictionaryAttr>(from);
    if (!attributes)
      return emitError() << "expected a dictionary of properties";
    for (NamedAttribute attribute : attributes)
      if (!write(*storage.as<Properties *>(), attribute.getName(), attribute.getValue()))
        return emitError() << "the property " << attribute.getName() << " is unknown or has a wrong value";
    return success();
  }

  Row row;

private:
  StringRef bytes(OpaqueProperties storage) { return {storage.as<char *>(), size_t(getOpPropertyByteSize())}; }

  std::optional<unsigned> findSlot(StringRef name) const {
    auto found = llvm::find_if(properties, [&](const PropertyRow &property) { return property.name == name; });
    return found == properties.end() ? std::nullopt : std::optional<unsigned>(found - properties.begin());
  }

  Attribute read(const Properties &stored, unsigned slot) const {
    if (!stored.has(slot))
      return {};
    Builder builder(getDialect()->getContext());
    const PropertyRow &property = properties[slot];
    switch (property.kind) {
    case PropertyKind::Flag:
      return builder.getUnitAttr();
    case PropertyKind::Number:
      return builder.getI64IntegerAttr(stored.slots[slot]);
    case PropertyKind::Word:
      return builder.getStringAttr(unwrap(property.word(property.words, stored.slots[slot])));
    case PropertyKind::Reference:
      return FlatSymbolRefAttr::get(cast<StringAttr>(stored.attribute(slot)));
    default:
      return stored.attribute(slot);
    }
  }

  static std::optional<uint64_t> numberIn(Attribute value) {
    auto integer = dyn_cast<IntegerAttr>(value);
    return integer && integer.getValue().isIntN(32) ? std::optional(integer.getValue().getZExtValue()) : std::nullopt;
  }

  /// Stores an attribute, or removes it if it is null. False if the row has no such attribute.
  bool write(Properties &stored, StringRef name, Attribute value) const {
    if (value && name == optionalOperandsName) {
      stored.optionalOperands = numberIn(value).value_or(0);
      return stored.optionalOperands && stored.optionalOperands >> optionalOperands.size() == 0;
    }
    std::optional<unsigned> slot = findSlot(name);
    if (!slot)
      return false;
    auto storeIf = [&](auto valid, auto content) {
      if (valid)
        stored.set(*slot, content());
      return bool(valid);
    };
    auto asGiven = [&] { return value; };
    if (!value) {
      stored.slots[*slot] = 0;
      stored.present &= ~(1u << *slot);
      return true;
    }
    switch (properties[*slot].kind) {
    case PropertyKind::Flag:
      return storeIf(isa<UnitAttr>(value), [] { return uint64_t(0); });
    case PropertyKind::Number:
      return storeIf(numberIn(value), [&] { return *numberIn(value); });
    case PropertyKind::Word: {
      auto text = dyn_cast<StringAttr>(value);
      std::optional<uint64_t> word = text ? findWord(properties[*slot], text.getValue()) : std::nullopt;
      return storeIf(word, [&] { return *word; });
    }
    case PropertyKind::Reference:
      return storeIf(isa<FlatSymbolRefAttr>(value), [&] { return cast<FlatSymbolRefAttr>(value).getAttr(); });
    case PropertyKind::Text:
    case PropertyKind::Definition:
      return storeIf(isa<StringAttr>(value), asGiven);
    case PropertyKind::Numbers:
    case PropertyKind::Literal:
      return storeIf(isa<DenseI64ArrayAttr>(value), asGiven);
    case PropertyKind::Type:
      return storeIf(isa<TypeAttr>(value), asGiven);
    case PropertyKind::Any:
      return storeIf(true, asGiven);
    }
    return false;
  }

  const Host &host;
  SmallVector<StringRef, 0> optionalOperands;
  SmallVector<PropertyRow, 0> properties;
};

struct EffectsModel : MemoryEffectOpInterface::Concept {
  using Interface = MemoryEffectOpInterface;
  EffectsModel() : Concept{get} {}

  static void get(const Concept *, Operation *op, SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
    Effects declared = TableOp::of(op->getName()).row.effects;
    if (declared == Effects::Allocate)
      effects.emplace_back(MemoryEffects::Allocate::get(), op->getOpResult(0));
    if (declared >= Effects::Read)
      effects.emplace_back(MemoryEffects::Read::get());
    // MLIR has no notion of convergence, and a write is what keeps its passes from merging or moving an operation.
    if (declared >= Effects::Convergent)
      effects.emplace_back(MemoryEffects::Write::get());
  }
};

/// Properties are stored by name, so that a row can gain more and still read older bytecode.
struct BytecodeModel : BytecodeOpInterface::Concept {
  using Interface = BytecodeOpInterface;
  BytecodeModel() : Concept{read, write} {}

  static LogicalResult read(DialectBytecodeReader &reader, OperationState &state) {
    Attribute stored;
    if (failed(reader.readOptionalAttribute(stored)))
      return failure();
    Properties &properties = state.getOrAddProperties<Properties>();
    return stored ? state.name.setOpPropertiesFromAttribute(state.name, &properties, stored,
                                                            [&] { return reader.emitError(); })
                  : success();
  }
  static void write(const Concept *, Operation *op, DialectBytecodeWriter &writer) {
    writer.writeOptionalAttribute(op->getPropertiesAsAttribute());
  }
};

struct SymbolUserModel : SymbolUserOpInterface::Concept {
  using Interface = SymbolUserOpInterface;
  SymbolUserModel() : Concept{verify} {}

  static LogicalResult verify(const Concept *, Operation *op, SymbolTableCollection &symbols) {
    TableOp &table = TableOp::of(op->getName());
    const Properties &stored = propertiesOf(op);
    for (auto [slot, property] : llvm::enumerate(table.row.properties)) {
      if (property.kind != PropertyKind::Reference || !stored.has(slot))
        continue;
      auto name = cast<StringAttr>(stored.attribute(slot));
      Operation *target = symbols.lookupNearestSymbolFrom(op, name);
      if (!target)
        return op->emitOpError("refers to @") << name.getValue() << ", which is not declared";
      if (failed(table.verify(op, target)))
        return failure();
    }
    return success();
  }
};

} // namespace

const Row *hlsl_mlir::rowOf(OperationName name) {
  return name.getTypeID().getAsOpaquePointer() == name.getAsOpaquePointer() ? &TableOp::of(name).row : nullptr;
}

std::optional<uint64_t> hlsl_mlir::findWord(const PropertyRow &property, StringRef word) {
  for (size_t index = 0; index < property.wordCount; ++index)
    if (unwrap(property.word(property.words, index)) == word)
      return index;
  return std::nullopt;
}

/// The operation's `OpInfo`, or null if it is not from a table.
extern "C" const void *hlslOperationInfo(MlirOperation op) {
  const Row *row = rowOf(unwrap(op)->getName());
  return row ? row->identity : nullptr;
}

namespace {
/// The dialect of an extension. The name is in static memory, and the first of its rows identifies it.
struct CustomDialect : Dialect {
  CustomDialect(const Row &row, MLIRContext *context)
      : Dialect(row.dialect, context, TypeID::getFromOpaquePointer(row.identity)) {}
};
} // namespace

/// Returns the OperationName.
extern "C" const void *hlslRegisterOperation(MlirContext raw, const Row *row) {
  MLIRContext *context = unwrap(raw);
  mlir::detail::InterfaceMap interfaces;
  interfaces.insertModels<BytecodeModel>();
  // A declaration has no interface for effects, so upstream's passes never think it dead.
  if (row->effects != Effects::Nested && row->role != Role::Declaration && row->role != Role::Function)
    interfaces.insertModels<EffectsModel>();
  if (llvm::any_of(row->properties, [](auto &property) { return property.kind == PropertyKind::Reference; }))
    interfaces.insertModels<SymbolUserModel>();

  std::string name = (row->dialect + "." + row->name).str();
  Dialect *dialect = context->getLoadedDialect(row->dialect);
  if (!dialect)
    dialect = context->getOrLoadDialect(row->dialect, TypeID::getFromOpaquePointer(row->identity),
                                        [&] { return std::make_unique<CustomDialect>(*row, context); });
  auto op = std::make_unique<TableOp>(name, dialect, std::move(interfaces), *row,
                                      context->getLoadedDialect<HlslDialect>()->host);
  OperationName::Impl *registered = op.get();
  RegisteredOperationName::insert(std::move(op), {});
  return registered;
}
