//! `IgnoreHit` and `AcceptHitAndEndSearch` end a shader from any depth, so they must first do what its end does.
//!
//! ```text
//! %p = variable; …; ignore_hit; …; set_parameter (load %p) index(0)
//!     =>     %p = variable; …; set_parameter (load %p) index(0); ignore_hit; …; set_parameter (load %p) index(0)
//! ```

use hlsl_dialect::{Builder, Hlsl, INDEX, STAGE, SYMBOL, ends_any_hit};
use hlsl_ir::{Module, Op, Result};
use hlsl_language::{Options, Stage};

pub fn run(module: Module<'_>, _: &Options) -> Result {
    let mut symbols = None;
    for entry_point in module.declarations(Hlsl::EntryPoint).filter(|it| it.get(STAGE) == Stage::AnyHit) {
        let function = symbols.get_or_insert_with(|| module.symbols())[entry_point.get(SYMBOL)];
        let writes: Vec<_> = function.block(0).ops().filter(|op| op.is(Hlsl::SetParameter)).collect();
        writes.into_iter().for_each(|write| _ = repeat_before_exits(function, write));
    }
    Ok(())
}

fn repeat_before_exits<'c>(function: Op<'c>, write: Op<'c>) -> Option<()> {
    let variable = write.operand(0).defined_by(Hlsl::Load)?.operand(0).defined_by(Hlsl::Variable)?;
    let mut exits = Vec::new();
    for op in std::iter::successors(Some(variable), |op| op.next()).take_while(|&op| op != write) {
        let mut note = |op| exits.extend(ends_any_hit(op).then_some(op));
        note(op);
        op.walk(&mut note);
    }
    let mut builder = Builder::new(function);
    for exit in exits {
        (builder.point, builder.location) = (exit.before(), exit.location());
        let payload = builder.load(variable.value());
        builder.create(Hlsl::SetParameter, &[payload], &[]).set(INDEX, write.get(INDEX));
    }
    Some(())
}
