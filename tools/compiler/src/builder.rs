//! For another language's compiler: making a module of the `hlsl` dialect in memory, and compiling it.
//!
//! `docs/dialects/hlsl.md` says what the operations mean, and `tools/compiler/examples/tiny.rs` is a whole language.
//!
//! ```
//! use hlsl_mlir::builder::{Handle, Kernel, build, declare_resource};
//! use hlsl_mlir::language::{Access, ResourceKind, Scalar};
//! use hlsl_mlir::translate::Format;
//! use hlsl_mlir::{Settings, Source};
//!
//! let source = Source { name: "count", contents: b"" };
//! let output = build(source, &Settings::default(), Format::Dxil, |module| {
//!     let (context, location) = (module.context(), module.location());
//!     let words = Handle::new(ResourceKind::StructuredBuffer, Access::Write, Some(context.scalar(Scalar::U32)));
//!     let counts = declare_resource(module, location, "Counts", words, 0);
//!     let Kernel { mut builder, thread, .. } = Kernel::new(module, location, "count", [64, 1, 1]);
//!     let index = builder.extract(thread, 0);
//!     let place = builder.buffer_pointer(builder.handle(counts), Some(index));
//!     builder.store(place, index);
//!     Ok(())
//! })?;
//! assert_eq!(output.reflection()?.resources[0].name, "Counts");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use hlsl_dialect::{self as hlsl, Builder, Dispatch, Kernel, declare_resource};
pub use hlsl_ir as ir;
pub use hlsl_resource_dialect::{self as resource, Handle};

use crate::translate::{Format, translate};
use crate::{Error, Output, Settings, Source};

/// Lets `fill` build in an empty module, verifies that, and takes it to a format. `source` is the text that the
/// locations point into, for errors. Any handle into the module ends with `fill`.
pub fn build(
    source: Source<'_>,
    settings: &Settings,
    format: Format,
    fill: impl FnOnce(ir::Module<'_>) -> ir::Result,
) -> Result<Output, Error> {
    settings.check().map_err(Error::without_place)?;
    translate(source, settings, format, || {
        let owned = ir::OwnedModule::new();
        hlsl::set_options(owned.module(), &settings.options);
        fill(owned.module())?;
        owned.module().verify().map(|()| owned)
    })
}
