// Holds src/read/mirror.rs to MLIR's headers. This file is compiled without access control, and has no code.

#include "mlir/IR/Operation.h"

#if !defined(_WIN32) && __SIZEOF_POINTER__ == 8

using namespace mlir;
using namespace mlir::detail;

#define AT(Class, field, offset) static_assert(offsetof(Class, field) == offset)

AT(Operation, block, 16);
AT(Operation, location, 24);
AT(Operation, numResults, 36);
AT(Operation, numSuccs, 40);
AT(Operation, name, 48);
static_assert(sizeof(Operation) == 64);

AT(OperandStorage, numOperands, 4);
AT(OperandStorage, operandStorage, 8);
static_assert(sizeof(OperandStorage) == 16);

AT(OpOperand, nextUse, 0);
AT(OpOperand, owner, 16);
AT(OpOperand, value, 24);
static_assert(sizeof(OpOperand) == 32 && sizeof(BlockOperand) == 32);

AT(OperationName::Impl, typeID, 16);
static_assert(sizeof(OperationName::Impl) == 112);

AT(ValueImpl, typeAndKind, 8);
AT(OutOfLineOpResult, outOfLineIndex, 16);
AT(BlockArgumentImpl, owner, 16);
AT(BlockArgumentImpl, index, 24);
static_assert(sizeof(InlineOpResult) == 16 && sizeof(OutOfLineOpResult) == 24);
static_assert(int(ValueImpl::Kind::OutOfLineOpResult) == 6 && int(ValueImpl::Kind::BlockArgument) == 7);

AT(Block, parentValidOpOrderPair, 24);
AT(Block, operations, 32);
AT(Block, arguments, 48);

AT(Region, container, 16);
static_assert(sizeof(Region) == 24);

#endif
