//! The operations that the rows of the intrinsic table stand for, derived while compiling.

use crate::{FAST, FORMAT, numeric_of, numeric_type};
use hlsl_ir::property::Property;
use hlsl_ir::verify::{Verdict, have_types};
use hlsl_ir::{Dialect, Effects, Op, OpInfo, OpKind};
use hlsl_language::Intrinsic;
use hlsl_language::intrinsic::{self, Direction, Element};

/// The operation of a row that [emits one](intrinsic::Emits::Operation).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntrinsicOp(pub Intrinsic);

impl OpKind for IntrinsicOp {
    #[inline]
    fn info(self) -> &'static OpInfo {
        &ROWS[self.0 as usize]
    }

    #[inline]
    fn of(info: &'static OpInfo) -> Option<Self> {
        info.position_in(&ROWS).map(|index| Self(Intrinsic::ALL[index]))
    }
}

/// The operator or intrinsic that an operation is, if any.
#[inline]
pub fn intrinsic_of(op: Op<'_>) -> Option<Intrinsic> {
    op.kind().map(|IntrinsicOp(intrinsic)| intrinsic)
}

pub(crate) fn rows() -> impl Iterator<Item = &'static OpInfo> {
    ROWS.iter().filter(|row| !row.name.is_empty())
}

const MOST_OPERANDS: usize = 6;

static OPERAND_NAMES: [[&str; MOST_OPERANDS]; Intrinsic::COUNT] = {
    let mut names = [[""; MOST_OPERANDS]; Intrinsic::COUNT];
    let mut index = 0;
    while index < Intrinsic::COUNT {
        let (mut parameters, mut count) = (Intrinsic::ALL[index].row().signature.parameters, 0);
        while let [parameter, rest @ ..] = parameters {
            if !matches!(parameter.direction, Direction::Out) {
                names[index][count] = parameter.name;
                count += 1;
            }
            parameters = rest;
        }
        index += 1;
    }
    names
};

static ROWS: [OpInfo; Intrinsic::COUNT] = {
    let mut rows = [OpInfo::new(""); Intrinsic::COUNT];
    let mut index = 0;
    while index < Intrinsic::COUNT {
        rows[index] = derive(Intrinsic::ALL[index].row(), &OPERAND_NAMES[index]);
        index += 1;
    }
    rows
};

const fn derive(row: &intrinsic::Row, operand_names: &'static [&'static str]) -> OpInfo {
    const PLAIN: &[Property] = &[FAST.optional()];
    const FORMATTED: &[Property] = &[FORMAT.required()];
    let effects = match row.effects {
        intrinsic::Effects::Pure => Effects::Pure,
        intrinsic::Effects::Convergent => Effects::Convergent,
        intrinsic::Effects::Write => Effects::Write,
    };
    let info = OpInfo::new(row.op)
        .within(Dialect::Hlsl, row.doc)
        .effects(effects)
        .operands(operand_names.split_at(row.signature.operand_count()).0)
        .results(row.signature.result_count())
        .verify(verify);
    if row.signature.formatted { info.list("values").properties(FORMATTED) } else { info.properties(PLAIN) }
}

fn verify(op: Op<'_>) -> Verdict {
    let signature = &intrinsic_of(op).ok_or("is not an intrinsic")?.row().signature;
    let operands = op.operands().into_iter().map(|operand| {
        numeric_of(operand.ty()).ok_or_else(|| format!("needs scalars, vectors or matrices, not {}", operand.ty()))
    });
    let mut expected = signature.result_types(&operands.collect::<Result<Vec<_>, _>>()?)?;
    if signature.result.is_some_and(|result| result.element == Element::SameWidth) {
        let chosen = op.value().ty().scalar().filter(|scalar| scalar.bits() == expected[0].scalar.bits());
        expected[0].scalar = chosen.ok_or("needs a result as wide as its operand")?;
    }
    have_types("results", &op.results(), expected.into_iter().map(|numeric| numeric_type(op.context(), numeric)))
}
