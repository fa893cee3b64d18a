//! For another language's compiler: making a module of the `hlsl` dialect in memory, and compiling it.
//!
//! `docs/dialects/hlsl.md` says what the operations mean, and `tools/compiler/examples/tiny.rs` is a whole language.
//!
//! ```
//! use hlsl_mlir::builder::{Handle, Kernel, build, declare_resource};
//! use hlsl_mlir::language::{Access, Options, ResourceKind, Scalar};
//! use hlsl_mlir::{Format, Product, Source};
//!
//! let source = Source { name: "count", contents: b"" };
//! let output = build(source, &Options::default(), Product::Exported(Format::Dxil), |module| {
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

use crate::{Error, Output, Product, Source};
use hlsl_language::Options;

/// Lets `fill` build in an empty module, verifies that, and makes the product. `source` is the text that the
/// locations point into, for errors. Any handle into the module ends with `fill`.
pub fn build(
    source: Source<'_>,
    options: &Options,
    product: Product,
    fill: impl FnOnce(ir::Module<'_>) -> ir::Result,
) -> Result<Output, Error> {
    crate::translate::translate(source, product, || {
        let owned = ir::OwnedModule::new();
        hlsl::set_options(owned.module(), options);
        fill(owned.module())?;
        owned.module().verify().map(|()| owned)
    })
}
