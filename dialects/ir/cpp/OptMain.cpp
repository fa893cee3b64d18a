// MlirOptMain, with passes that are written in Rust. A library of its own, since it brings many static constructors.

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>

using namespace mlir;

namespace {

/// Mirrored by `opt::RawPass`.
struct PassRow {
  MlirStringRef name, summary;
};

/// The Rust side. Mirrored by `opt::RawHost`. A callback that returns false has emitted a diagnostic.
struct Host {
  const void *state;
  const PassRow *passes;
  size_t passCount;
  MlirStringRef version, overview;
  bool (*run)(const void *state, MlirOperation module, size_t pass);
  bool (*plan)(const void *state, MlirOperation module, MlirStringRef goal, void (*append)(void *, size_t), void *plan);
};

/// Mirrored by `opt::RawArguments`.
struct Arguments {
  MlirStringRef input, output;
  bool needsInput;
};

/// Mirrored by `opt::RawMessage`. Line 0 means that it has no place.
struct Message {
  MlirStringRef text, file;
  uint32_t line, column;
};

Host host;

class RustPass final : public Pass {
public:
  explicit RustPass(size_t index)
      : Pass(TypeID::getFromOpaquePointer(&host.passes[index]), StringRef("builtin.module")), index(index) {}

  StringRef getName() const override { return getArgument(); }
  StringRef getArgument() const override { return unwrap(host.passes[index].name); }
  StringRef getDescription() const override { return unwrap(host.passes[index].summary); }

private:
  bool canScheduleOn(RegisteredOperationName name) const override { return name.getStringRef() == getOpName(); }
  std::unique_ptr<Pass> clonePass() const override { return std::make_unique<RustPass>(index); }
  void runOnOperation() override {
    if (!host.run(host.state, wrap(getOperation()), index))
      signalPassFailure();
  }

  size_t index;
};

/// Runs the planned passes as a dynamic pipeline, so that printing, timing and verification see each of them.
struct LowerTo final : PassWrapper<LowerTo, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LowerTo)

  LowerTo() = default;
  LowerTo(const LowerTo &other) : PassWrapper(other) {}

  StringRef getName() const override { return getArgument(); }
  StringRef getArgument() const override { return "lower-to"; }
  StringRef getDescription() const override { return "Run the passes that the pass graph plans for a dialect"; }

  // The goals are flags, since that is how MLIR reads `--lower-to=dx`.
  Option<bool> resource{*this, "resource", llvm::cl::desc("Lower to the resource dialect")};
  Option<bool> dx{*this, "dx", llvm::cl::desc("Lower to the dx dialect")};
  Option<bool> spirv{*this, "spirv", llvm::cl::desc("Lower to the spirv dialect")};
  Option<unsigned> limit{*this, "limit", llvm::cl::desc("Stop after this many passes"), llvm::cl::init(~0u)};

  LogicalResult initializeOptions(StringRef options, function_ref<LogicalResult(const Twine &)> fail) override {
    if (failed(Pass::initializeOptions(options, fail)) || int(resource) + int(dx) + int(spirv) != 1)
      return fail("lower-to takes one of 'resource', 'dx' and 'spirv'");
    return success();
  }

  void runOnOperation() override {
    if (getOperation()->getName().getStringRef() != "builtin.module") {
      getOperation()->emitError("lower-to runs on a builtin.module");
      return signalPassFailure();
    }
    std::vector<size_t> plan;
    auto append = [](void *list, size_t pass) { static_cast<std::vector<size_t> *>(list)->push_back(pass); };
    StringRef goal = dx ? dx.ArgStr : spirv ? spirv.ArgStr : resource.ArgStr;
    if (!host.plan(host.state, wrap(getOperation()), wrap(goal), append, &plan))
      return signalPassFailure();
    OpPassManager pipeline(getOperation()->getName());
    for (size_t pass : ArrayRef(plan).take_front(limit))
      pipeline.addPass(std::make_unique<RustPass>(pass));
    if (failed(runPipeline(pipeline, getOperation())))
      signalPassFailure();
  }
};

/// A reader that has gone away, as `head` does, is no error. LLVM's streams would report one as they are destroyed.
void forgiveBrokenPipes() {
  // Made before the handler is registered, they are destroyed after it has run.
  static llvm::raw_fd_ostream *const streams[] = {&llvm::outs(), &llvm::errs()};
  std::atexit([] {
    for (llvm::raw_fd_ostream *stream : streams) {
      stream->flush();
      if (stream->error() == std::errc::broken_pipe)
        stream->clear_error();
    }
  });
}

} // namespace

extern "C" {

/// Registers the passes and reads the command line. Exits on a wrong one, and after `--help`.
Arguments hlslOptParseArguments(const Host *given, MlirDialectRegistry registry, int count, char **arguments) {
  host = *given;
  forgiveBrokenPipes();
  for (size_t index = 0; index < host.passCount; ++index)
    registerPass([index] { return std::make_unique<RustPass>(index); });
  PassRegistration<LowerTo>();
  llvm::cl::SetVersionPrinter([](raw_ostream &stream) { stream << unwrap(host.version) << '\n'; });
  static auto files = registerAndParseCLIOptions(count, arguments, unwrap(host.overview), *unwrap(registry));
  // The Rust side of a context has no locks, and MlirOptMain would turn threads back on after parsing.
  static_cast<llvm::cl::opt<bool> *>(llvm::cl::getRegisteredOptions().lookup("mlir-disable-threading"))->setValue(true);
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  return {wrap(StringRef(files.first)), wrap(StringRef(files.second)),
          !config.shouldShowDialects() && !config.shouldListPasses()};
}

/// Emits the first message as an error, and the others as its notes.
void hlslOptEmitError(MlirOperation module, const Message *messages, size_t count) {
  auto place = [op = unwrap(module)](const Message &message) -> Location {
    if (!message.line)
      return op->getLoc();
    return FileLineColLoc::get(op->getContext(), unwrap(message.file), message.line, message.column);
  };
  InFlightDiagnostic error = emitError(place(*messages), unwrap(messages->text));
  for (const Message &note : ArrayRef(messages, count).drop_front())
    error.attachNote(place(note)) << unwrap(note.text).str();
}

/// Does what the command line asked for, and hands the output to `write`.
bool hlslOptRun(MlirDialectRegistry registry, MlirStringRef contents, MlirStringRef name, MlirStringCallback write,
                void *sink) {
  std::string output;
  llvm::raw_string_ostream stream(output);
  LogicalResult result = MlirOptMain(stream, llvm::MemoryBuffer::getMemBufferCopy(unwrap(contents), unwrap(name)),
                                     *unwrap(registry), MlirOptMainConfig::createFromCLOptions());
  llvm::outs().flush();
  write(wrap(StringRef(output)), sink);
  return succeeded(result);
}
}
