//! The `group` dialect.

use hlsl_ir::{DialectTable, Effects, OpInfo, operations, require};
use hlsl_language::Scalar;

operations! {
    pub enum Group in Custom("group") {
        /// The sum of a value over all threads of the group. Each of them must reach it.
        Sum = OpInfo::new("sum").operands(&["value"]).effects(Effects::Convergent).verify(|op| {
            let ty = op.operand(0).ty();
            let is_integer = matches!(ty.as_scalar(), Some(Scalar::I32 | Scalar::U32));
            require!(is_integer && op.value().ty() == ty, "needs one 32-bit integer, and gives the same type");
            Ok(())
        }),
    }
}

pub static DIALECT: DialectTable = DialectTable::custom("group", || Group::rows().iter().collect());
