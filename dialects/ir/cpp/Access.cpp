// What the C API lacks, or has only in a slower form: building, moving and erasing operations.

#include "TableOp.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace hlsl_mlir;

// Arrays of C handles are read as arrays of the C++ ones.
static_assert(sizeof(Value) == sizeof(MlirValue) && sizeof(Type) == sizeof(MlirType));

static Block::iterator position(MlirBlock block, MlirOperation before) {
  return before.ptr ? unwrap(before)->getIterator() : unwrap(block)->end();
}

extern "C" {

Properties *hlslOperationProperties(MlirOperation op) { return &propertiesOf(unwrap(op)); }

/// Creates an operation with empty regions, in `block` before `before`, or at its end if that is null.
/// With a null `name`, it takes the name and attributes of `like`.
MlirOperation hlslOperationCreate(const void *name, MlirOperation like, MlirLocation location, const Value *operands,
                                  size_t operandCount, const Type *results, size_t resultCount, size_t regionCount,
                                  MlirBlock block, MlirOperation before) {
  Operation *original = unwrap(like);
  Operation *op = Operation::create(
      unwrap(location), name ? OperationName::getFromOpaquePointer(name) : original->getName(),
      ArrayRef(results, resultCount), ArrayRef(operands, operandCount),
      name ? DictionaryAttr::get(unwrap(location).getContext()) : original->getRawDictionaryAttrs(),
      name ? OpaqueProperties(nullptr) : original->getPropertiesStorage(), {}, regionCount);
  unwrap(block)->getOperations().insert(position(block, before), op);
  return wrap(op);
}

MlirOperation hlslOperationPrevious(MlirOperation op) { return wrap(unwrap(op)->getPrevNode()); }

MlirOperation hlslBlockLast(MlirBlock block) { return wrap(unwrap(block)->empty() ? nullptr : &unwrap(block)->back()); }

void hlslOperationMove(MlirOperation op, MlirBlock block, MlirOperation before) {
  unwrap(op)->moveBefore(unwrap(block), position(block, before));
}

MlirBlock hlslRegionAddBlock(MlirRegion region) { return wrap(&unwrap(region)->emplaceBlock()); }

MlirStringRef hlslOperationName(MlirOperation op) { return wrap(unwrap(op)->getName().getStringRef()); }

const void *hlslNumbersData(MlirAttribute numbers, size_t *count) {
  ArrayRef<int64_t> values = cast<DenseI64ArrayAttr>(unwrap(numbers)).asArrayRef();
  *count = values.size();
  return values.data();
}

const void *hlslListData(MlirAttribute list, size_t *count) {
  ArrayRef<Attribute> items = cast<ArrayAttr>(unwrap(list)).getValue();
  *count = items.size();
  return items.data();
}

MlirLocation hlslLocationGet(MlirAttribute file, uint32_t line, uint32_t column) {
  return wrap(Location(FileLineColLoc::get(cast<StringAttr>(unwrap(file)), line, column)));
}

/// The innermost place in a file that a location names. False if it has none.
bool hlslLocationPosition(MlirLocation location, MlirStringRef *file, uint32_t *line, uint32_t *column) {
  auto found = unwrap(location)->findInstanceOf<FileLineColLoc>();
  if (found)
    *file = wrap(found.getFilename().getValue()), *line = found.getLine(), *column = found.getColumn();
  return bool(found);
}

/// MLIR's own way walks each region once for every region around it.
void hlslModuleDestroy(MlirModule module) {
  unwrap(module)->dropAllReferences();
  unwrap(module)->walk([](Operation *op) { op->erase(); });
}

/// Parses and verifies text or bytecode. Errors go to the context's handlers, and give null.
MlirModule hlslModuleParse(MlirContext context, MlirStringRef contents, MlirStringRef name) {
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(unwrap(contents), unwrap(name)), SMLoc());
  return wrap(parseSourceFile<ModuleOp>(sources, ParserConfig(unwrap(context))).release());
}
}
