// The one syntax of all table operations. docs/dialects/hlsl.md describes it for readers.
//
//   name [@symbol] [literal] [%operand, ...] [optional %operand]... ['[' %index, ... ']']
//        [flag | property(value)]... [attributes {...}] [: types] [-> types]
//
// Functions and control flow differ in how they name their block arguments, and are followed by their regions.

#include "TableOp.h"

#include "mlir/CAPI/Support.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

using namespace mlir;
using namespace hlsl_mlir;

namespace {

using Operand = OpAsmParser::UnresolvedOperand;
using Argument = OpAsmParser::Argument;
using Delimiter = OpAsmParser::Delimiter;

// The slots that the rows in `control.rs` begin with.
constexpr unsigned switchCases = 0, switchDefault = 1, functionResult = 1;

/// Whether a property has a place of its own in the syntax, and so is not written as `name(value)`.
bool isPositional(const Row &row, unsigned slot) {
  PropertyKind kind = row.properties[slot].kind;
  return (slot == 0 && (kind == PropertyKind::Definition || kind == PropertyKind::Reference)) ||
         (kind == PropertyKind::Literal && row.properties[slot].name == "value") ||
         (kind == PropertyKind::Type && row.role == Role::Declaration && row.properties[slot].name == "type") ||
         (row.role == Role::Switch && slot <= switchDefault) || (row.role == Role::Function && slot == functionResult);
}

std::optional<unsigned> positionalSlot(const Row &row, PropertyKind kind) {
  for (unsigned slot = 0; slot < row.properties.size(); ++slot)
    if (row.properties[slot].kind == kind && isPositional(row, slot))
      return slot;
  return std::nullopt;
}

/// Whether the operands are written as the arguments of a symbol: `@f(%a, %b)`.
bool isCall(const Row &row) { return row.rest == Rest::List && positionalSlot(row, PropertyKind::Reference); }

/// The type that a literal has: that of the result, or else the declared one.
Type literalType(const Row &row, const Properties &stored, TypeRange results) {
  if (!results.empty())
    return results[0];
  std::optional<unsigned> slot = positionalSlot(row, PropertyKind::Type);
  return slot && stored.has(*slot) ? cast<TypeAttr>(stored.attribute(*slot)).getValue() : Type();
}

/// Appends the type of each scalar in `type`, until there are `limit`.
void flatten(Type type, size_t limit, SmallVectorImpl<Type> &scalars) {
  auto repeat = [&](uint64_t count, Type element) {
    for (size_t before = -1; count-- && scalars.size() < limit && before != scalars.size();) {
      before = scalars.size();
      flatten(element, limit, scalars);
    }
  };
  if (auto vector = dyn_cast<VectorType>(type))
    repeat(vector.getNumElements(), vector.getElementType());
  else if (auto matrix = dyn_cast<MatrixType>(type))
    repeat(matrix.getRows() * matrix.getColumns(), matrix.getElement());
  else if (auto array = dyn_cast<ArrayType>(type))
    repeat(array.getLength(), array.getElement());
  else if (auto structure = dyn_cast<StructType>(type))
    for (const Member &member : structure.getMembers())
      repeat(1, member.type);
  else
    scalars.push_back(type);
}

/// The types of a literal's scalars. Where they are not known, the bits are written as integers.
SmallVector<Type> scalarTypes(MLIRContext *context, Type type, size_t count) {
  SmallVector<Type> scalars;
  if (type)
    flatten(type, count, scalars);
  scalars.resize(count);
  for (Type &scalar : scalars)
    if (!scalar || !scalar.isIntOrFloat() || scalar.getIntOrFloatBitWidth() > 64 || !scalar.getIntOrFloatBitWidth())
      scalar = IntegerType::get(context, 64);
  return scalars;
}

class Printer {
public:
  Printer(const Row &row, Operation *op, OpAsmPrinter &out) : row(row), op(op), stored(propertiesOf(op)), out(out) {}

  void print() {
    switch (row.role) {
    case Role::Function:
      return printFunction();
    case Role::If:
    case Role::Loop:
    case Role::Switch:
    case Role::Scope:
      return printConstruct();
    default:
      return printPlain();
    }
  }

private:
  void printScalar(uint64_t bits, Type type) {
    APInt value(type.getIntOrFloatBitWidth(), bits, false, true);
    if (auto real = dyn_cast<FloatType>(type))
      out.printFloat(APFloat(real.getFloatSemantics(), value));
    else if (value.getBitWidth() == 1)
      out << (bits ? "true" : "false");
    else if (type.isUnsignedInteger())
      out << bits;
    else
      out << value.getSExtValue();
  }

  void printLiteral(ArrayRef<int64_t> bits) {
    Type type = literalType(row, stored, op->getResultTypes());
    bool bare = type && type.isIntOrFloat() && bits.size() == 1;
    SmallVector<Type> types = scalarTypes(op->getContext(), type, bits.size());
    out << (bare ? "" : "[");
    llvm::interleaveComma(llvm::seq(bits.size()), out, [&](size_t index) { printScalar(bits[index], types[index]); });
    out << (bare ? "" : "]");
  }

  ArrayRef<int64_t> numbers(unsigned slot) { return cast<DenseI64ArrayAttr>(stored.attribute(slot)).asArrayRef(); }

  void printValue(unsigned slot) {
    const PropertyRow &property = row.properties[slot];
    switch (property.kind) {
    case PropertyKind::Number:
      out << stored.slots[slot];
      return;
    case PropertyKind::Word:
      return out.printKeywordOrString(unwrap(property.word(property.words, stored.slots[slot])));
    case PropertyKind::Definition:
    case PropertyKind::Reference:
      return out.printSymbolName(cast<StringAttr>(stored.attribute(slot)).getValue());
    case PropertyKind::Numbers:
      return llvm::interleaveComma(numbers(slot), out);
    case PropertyKind::Literal:
      return printLiteral(numbers(slot));
    case PropertyKind::Type:
      return out.printType(cast<TypeAttr>(stored.attribute(slot)).getValue());
    default:
      return out.printAttribute(stored.attribute(slot));
    }
  }

  void printPositional(PropertyKind kind, StringRef before) {
    if (std::optional<unsigned> slot = positionalSlot(row, kind); slot && stored.has(*slot)) {
      out << before;
      printValue(*slot);
    }
  }

  void printProperties() {
    for (auto [slot, property] : llvm::enumerate(row.properties)) {
      if (!stored.has(slot) || isPositional(row, slot))
        continue;
      out << ' ' << property.name;
      if (property.kind != PropertyKind::Flag) {
        out << '(';
        printValue(slot);
        out << ')';
      }
    }
    out.printOptionalAttrDictWithKeyword(op->getDiscardableAttrDictionary().getValue());
  }

  void printOperands() {
    OperandRange operands = op->getOperands();
    if (isCall(row)) {
      out << '(' << operands << ')';
      return;
    }
    size_t next = row.rest == Rest::List ? operands.size() : row.requiredOperands;
    if (next)
      out << ' ' << operands.take_front(next);
    for (auto [index, name] : llvm::enumerate(row.optionalOperands))
      if (stored.optionalOperands >> index & 1)
        out << ' ' << name << ' ' << operands[next++];
    if (next < operands.size())
      out << '[' << operands.drop_front(next) << ']';
  }

  void printTypes() {
    bool labelled = row.role == Role::Break || row.role == Role::Continue;
    SmallVector<Type> operands(op->getOperands().drop_front(labelled).getTypes()), all = operands;
    llvm::append_range(all, op->getResultTypes());
    if (!all.empty() && llvm::all_equal(all) && op->getNumResults() == row.hasResults) {
      out << " : " << all[0];
      return;
    }
    if (!operands.empty())
      out << " : ";
    llvm::interleaveComma(operands, out);
    if (op->getNumResults() || (row.hasResults && !operands.empty()))
      out.printArrowTypeList(op->getResultTypes());
  }

  void printPlain() {
    printPositional(PropertyKind::Definition, " ");
    printPositional(PropertyKind::Reference, " ");
    printPositional(PropertyKind::Literal, " ");
    printOperands();
    printProperties();
    printPositional(PropertyKind::Type, " : ");
    printTypes();
  }

  /// A yield that is left out loses its location, which debug information needs.
  static bool isImplicit(Operation &terminator) {
    const Row *row = rowOf(terminator.getName());
    if (!row || row->role != Role::Yield || terminator.getNumOperands())
      return false;
    auto module = terminator.getParentOfType<ModuleOp>();
    return !module || !module->hasAttr("hlsl.sources");
  }

  void printRegion(Region &region) {
    out << ' ';
    out.printRegion(region, false, region.front().empty() || !isImplicit(region.front().back()));
  }

  void printArguments(Region &region, bool labelled, ValueRange initial = {}) {
    if (labelled)
      out << ' ' << region.getArgument(0);
    if (labelled && region.getNumArguments() == 1)
      return;
    out << '(';
    llvm::interleaveComma(region.getArguments().drop_front(labelled), out, [&](BlockArgument argument) {
      out.printRegionArgument(argument);
      if (!initial.empty())
        out << " = " << initial[argument.getArgNumber() - 1];
    });
    out << ')';
  }

  void printFunction() {
    printPositional(PropertyKind::Definition, " ");
    printArguments(op->getRegion(0), false);
    printProperties();
    printPositional(PropertyKind::Type, " -> ");
    printRegion(op->getRegion(0));
  }

  void printConstruct() {
    if (row.role == Role::If || row.role == Role::Switch)
      out << ' ' << op->getOperand(0);
    else
      printArguments(op->getRegion(0), true, op->getOperands());
    printProperties();
    if (row.role == Role::Switch)
      out << " : " << op->getOperand(0).getType();
    out.printOptionalArrowTypeList(op->getResultTypes());
    if (row.role == Role::Switch)
      return printCases();
    printRegion(op->getRegion(0));
    if (row.role == Role::Loop) {
      out << " continuing";
      printArguments(op->getRegion(1), true);
      printRegion(op->getRegion(1));
    } else if (row.role == Role::If && !isImplicit(op->getRegion(1).front().front())) {
      out << " else";
      printRegion(op->getRegion(1));
    }
  }

  void printCases() {
    SmallVector<SmallVector<int64_t>> values(op->getNumRegions());
    for (ArrayRef<int64_t> cases = numbers(switchCases); !cases.empty(); cases = cases.drop_front(2))
      values[cases[1]].push_back(cases[0]);
    for (auto [index, region] : llvm::enumerate(op->getRegions())) {
      out.printNewline();
      out << "case";
      printArguments(region, true);
      out << " [";
      llvm::interleaveComma(values[index], out, [&](int64_t value) { printScalar(value, op->getOperand(0).getType()); });
      if (stored.slots[switchDefault] == index)
        out << (values[index].empty() ? "default" : ", default");
      out << ']';
      printRegion(region);
    }
  }

  const Row &row;
  Operation *op;
  const Properties &stored;
  OpAsmPrinter &out;
};

class Parser {
public:
  Parser(const Row &row, OpAsmParser &in, OperationState &state)
      : row(row), in(in), builder(in.getBuilder()), state(state), stored(state.getOrAddProperties<Properties>()) {}

  ParseResult parse() {
    switch (row.role) {
    case Role::Function:
      return parseFunction();
    case Role::If:
    case Role::Loop:
    case Role::Switch:
    case Role::Scope:
      return parseConstruct();
    default:
      return parsePlain();
    }
  }

private:
  /// A literal is read before its type, so it waits here as attributes.
  struct Literal {
    unsigned slot;
    SMLoc place;
    Attribute written;
  };

  FailureOr<int64_t> bitsOf(Attribute scalar, Type type, SMLoc place) {
    unsigned width = type.getIntOrFloatBitWidth();
    if (auto real = dyn_cast<FloatAttr>(scalar); real && isa<FloatType>(type)) {
      APFloat value = real.getValue();
      bool lossy;
      value.convert(cast<FloatType>(type).getFloatSemantics(), APFloat::rmNearestTiesToEven, &lossy);
      return int64_t(value.bitcastToAPInt().getZExtValue());
    }
    // As elsewhere in MLIR, an integer stands for the bits of a float.
    if (auto integer = dyn_cast<IntegerAttr>(scalar))
      if (APInt value = integer.getValue(); value.isIntN(width) || value.isSignedIntN(width))
        return int64_t(value.zextOrTrunc(width).getZExtValue());
    return LogicalResult(in.emitError(place) << scalar << " is not a value of type " << type);
  }

  ParseResult storeLiteral(const Literal &literal) {
    auto list = dyn_cast<ArrayAttr>(literal.written);
    ArrayRef<Attribute> scalars = list ? list.getValue() : ArrayRef(literal.written);
    SmallVector<Type> types = scalarTypes(in.getContext(), literalType(row, stored, state.types), scalars.size());
    SmallVector<int64_t> bits;
    for (auto [scalar, type] : llvm::zip(scalars, types)) {
      FailureOr<int64_t> value = bitsOf(scalar, type, literal.place);
      if (failed(value))
        return failure();
      bits.push_back(*value);
    }
    stored.set(literal.slot, builder.getDenseI64ArrayAttr(bits));
    return success();
  }

  ParseResult parseValue(unsigned slot) {
    SMLoc place = in.getCurrentLocation();
    auto store = [&](ParseResult parsed, auto content) {
      if (succeeded(parsed))
        stored.set(slot, content());
      return parsed;
    };
    std::string text;
    Attribute attribute;
    switch (row.properties[slot].kind) {
    case PropertyKind::Number: {
      uint32_t number;
      return store(in.parseInteger(number), [&] { return uint64_t(number); });
    }
    case PropertyKind::Word: {
      if (in.parseKeywordOrString(&text))
        return failure();
      std::optional<uint64_t> word = findWord(row.properties[slot], text);
      if (!word)
        return in.emitError(place) << "'" << text << "' is not a value of '" << row.properties[slot].name << "'";
      return store(success(), [&] { return *word; });
    }
    case PropertyKind::Text:
      return store(in.parseString(&text), [&] { return builder.getStringAttr(text); });
    case PropertyKind::Definition:
    case PropertyKind::Reference: {
      StringAttr name;
      return store(in.parseSymbolName(name), [&] { return name; });
    }
    case PropertyKind::Numbers: {
      SmallVector<int64_t> numbers;
      auto parseList = [&] { return in.parseInteger(numbers.emplace_back()); };
      return store(in.parseCommaSeparatedList(Delimiter::Paren, parseList),
                   [&] { return builder.getDenseI64ArrayAttr(numbers); });
    }
    case PropertyKind::Literal:
      return in.parseAttribute(literals.emplace_back(Literal{slot, place, {}}).written);
    case PropertyKind::Type: {
      Type type;
      return store(in.parseType(type), [&] { return TypeAttr::get(type); });
    }
    default:
      return store(in.parseAttribute(attribute), [&] { return attribute; });
    }
  }

  ParseResult parseProperties() {
    SmallVector<StringRef> names;
    for (auto [slot, property] : llvm::enumerate(row.properties))
      names.push_back(isPositional(row, slot) ? "" : property.name);
    for (StringRef name; succeeded(in.parseOptionalKeyword(&name, names));) {
      unsigned slot = llvm::find(names, name) - names.begin();
      PropertyKind kind = row.properties[slot].kind;
      if (kind == PropertyKind::Flag)
        stored.set(slot, uint64_t(0));
      else if (kind == PropertyKind::Numbers ? parseValue(slot).failed()
                                             : in.parseLParen() || parseValue(slot) || in.parseRParen())
        return failure();
    }
    return in.parseOptionalAttrDictWithKeyword(state.attributes);
  }

  ParseResult parsePositional(PropertyKind kind) {
    std::optional<unsigned> slot = positionalSlot(row, kind);
    return slot ? parseValue(*slot) : success();
  }

  ParseResult parseOperands(SmallVectorImpl<Operand> &operands) {
    if (isCall(row))
      return in.parseOperandList(operands, Delimiter::Paren);
    // An empty list may be followed by the next operation's result, which is not to be taken for an operand.
    bool listed = row.rest == Rest::List && (row.requiredOperands || onSameLine());
    if (listed ? in.parseOperandList(operands) : parseRequired(operands))
      return failure();
    for (auto [index, name] : llvm::enumerate(row.optionalOperands)) {
      if (failed(in.parseOptionalKeyword(name)))
        continue;
      stored.optionalOperands |= 1u << index;
      if (in.parseOperand(operands.emplace_back()))
        return failure();
    }
    return row.rest == Rest::Indices ? in.parseOperandList(operands, Delimiter::OptionalSquare) : success();
  }

  bool onSameLine() {
    const char *name = in.getNameLoc().getPointer();
    return !StringRef(name, in.getCurrentLocation().getPointer() - name).contains('\n');
  }

  ParseResult parseRequired(SmallVectorImpl<Operand> &operands) {
    for (size_t index = 0; index < row.requiredOperands; ++index)
      if ((index && in.parseComma()) || in.parseOperand(operands.emplace_back()))
        return failure();
    return success();
  }

  ParseResult parseTypes(ArrayRef<Operand> operands) {
    SMLoc place = in.getCurrentLocation();
    SmallVector<Type> types;
    if (in.parseOptionalColonTypeList(types))
      return failure();
    // In `1.0 : f32`, the attribute parser has taken the type.
    if (types.empty() && row.hasResults && !literals.empty())
      if (auto typed = dyn_cast<TypedAttr>(literals[0].written))
        types.push_back(typed.getType());
    const char *before = in.getCurrentLocation().getPointer();
    if (in.parseOptionalArrowTypeList(state.types))
      return failure();
    bool labelled = !operands.empty() && (row.role == Role::Break || row.role == Role::Continue);
    if (before == in.getCurrentLocation().getPointer() && types.size() == 1) {
      if (row.hasResults)
        state.addTypes(types[0]);
      types.assign(operands.size() - labelled, Type(types[0]));
    }
    if (labelled)
      types.insert(types.begin(), LabelType::get(in.getContext()));
    return in.resolveOperands(operands, types, place, state.operands);
  }

  ParseResult parsePlain() {
    SmallVector<Operand> operands;
    if (parsePositional(PropertyKind::Definition) || parsePositional(PropertyKind::Reference) ||
        parsePositional(PropertyKind::Literal) || parseOperands(operands) || parseProperties())
      return failure();
    std::optional<unsigned> slot = positionalSlot(row, PropertyKind::Type);
    if (slot ? succeeded(in.parseOptionalColon()) && parseValue(*slot) : parseTypes(operands).failed())
      return failure();
    return success(llvm::all_of(literals, [&](const Literal &literal) { return succeeded(storeLiteral(literal)); }));
  }

  ParseResult parseArguments(SmallVectorImpl<Argument> &arguments, bool labelled, bool initialized = false) {
    if (labelled) {
      arguments.emplace_back().type = LabelType::get(in.getContext());
      if (in.parseArgument(arguments.back()))
        return failure();
    }
    return in.parseCommaSeparatedList(labelled ? Delimiter::OptionalParen : Delimiter::Paren, [&] {
      Operand initial;
      return failure(in.parseArgument(arguments.emplace_back(), true) ||
                     (initialized && (in.parseEqual() || in.parseOperand(initial) ||
                                      in.resolveOperand(initial, arguments.back().type, state.operands))));
    });
  }

  void addImplicitYield(Region &region) {
    Block &block = region.empty() ? region.emplaceBlock() : region.front();
    if (row.role != Role::Function && (block.empty() || !block.back().hasTrait<OpTrait::IsTerminator>()))
      block.push_back(Operation::create(OperationState(state.location, (row.dialect + ".yield").str())));
  }

  ParseResult parseRegion(ArrayRef<Argument> arguments) {
    Region &region = *state.addRegion();
    if (in.parseRegion(region, arguments, row.role == Role::Function))
      return failure();
    addImplicitYield(region);
    return success();
  }

  ParseResult parseFunction() {
    SmallVector<Argument> parameters;
    return failure(parsePositional(PropertyKind::Definition) || parseArguments(parameters, false) ||
                   parseProperties() || (succeeded(in.parseOptionalArrow()) && parseValue(functionResult)) ||
                   parseRegion(parameters));
  }

  ParseResult parseConstruct() {
    SmallVector<Argument> arguments, continuing;
    Operand selector;
    Type type = builder.getI1Type();
    bool selects = row.role == Role::If || row.role == Role::Switch;
    if ((selects ? in.parseOperand(selector) : parseArguments(arguments, true, true)) || parseProperties() ||
        (row.role == Role::Switch && in.parseColonType(type)) ||
        (selects && in.resolveOperand(selector, type, state.operands)) || in.parseOptionalArrowTypeList(state.types))
      return failure();
    if (row.role == Role::Switch)
      return parseCases(scalarTypes(in.getContext(), type, 1)[0]);
    if (parseRegion(arguments))
      return failure();
    if (row.role == Role::Loop)
      return failure(in.parseKeyword("continuing") || parseArguments(continuing, true) || parseRegion(continuing));
    if (row.role == Role::If && succeeded(in.parseOptionalKeyword("else")))
      return parseRegion({});
    if (row.role == Role::If)
      addImplicitYield(*state.addRegion());
    return success();
  }

  ParseResult parseCases(Type type) {
    SmallVector<int64_t> cases;
    auto parseCase = [&]() -> ParseResult {
      SMLoc place = in.getCurrentLocation();
      Attribute value;
      if (!stored.has(switchDefault) && succeeded(in.parseOptionalKeyword("default"))) {
        stored.set(switchDefault, uint64_t(state.regions.size()));
        return success();
      }
      FailureOr<int64_t> bits = in.parseAttribute(value) ? FailureOr<int64_t>(failure()) : bitsOf(value, type, place);
      if (succeeded(bits))
        cases.append({*bits, int64_t(state.regions.size())});
      return LogicalResult(bits);
    };
    while (succeeded(in.parseOptionalKeyword("case"))) {
      SmallVector<Argument> label;
      if (parseArguments(label, true) || in.parseCommaSeparatedList(Delimiter::Square, parseCase) || parseRegion(label))
        return failure();
    }
    stored.set(switchCases, builder.getDenseI64ArrayAttr(cases));
    return success();
  }

  const Row &row;
  OpAsmParser &in;
  Builder &builder;
  OperationState &state;
  Properties &stored;
  SmallVector<Literal, 1> literals;
};

} // namespace

ParseResult hlsl_mlir::parseTableOp(const Row &row, OpAsmParser &parser, OperationState &state) {
  return Parser(row, parser, state).parse();
}

void hlsl_mlir::printTableOp(const Row &row, Operation *op, OpAsmPrinter &printer) { Printer(row, op, printer).print(); }
