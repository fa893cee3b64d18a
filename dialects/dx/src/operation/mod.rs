//! DXIL's numbered operations. Each is one [`Form`] in `rows`, from which its MLIR operation, its verifier and the
//! function that export calls all follow.

mod rows;

pub use rows::Operation;

use crate::keys::{FAST, SYMBOL};
use crate::{Declaration, SignatureElement, handle_type, scalar_type, stored_scalar};
use hlsl_ir::property::{Key, Number, Property};
use hlsl_ir::verify::{Verdict, have_types};
use hlsl_ir::{Effects, Op, OpInfo, require};
use hlsl_language::{Scalar, Scalars, ShaderModel, Stage};

/// The constant biases that a level of detail may have.
pub const BIASES: std::ops::RangeInclusive<f32> = -16.0..=15.99;

/// What an argument of an operation's call is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// An operand of the type that the operation is overloaded on.
    Overloaded,
    /// An operand of this type.
    Scalar(Scalar),
    /// An operand that is a handle.
    Handle,
    /// A constant of this many bits, which is a property.
    Immediate(u32),
    /// The number of a signature element, for which the operation names a declaration of this kind.
    Element(Declaration),
}

/// An argument of an operation's call, after the opcode.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
}

/// What an operation's call returns. Each field of a struct is a result of its own in the dialect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Returns {
    Nothing,
    Overloaded,
    Scalar(Scalar),
    /// Four components of the overloaded type, and the status of the access.
    Texel,
    /// The 16 bytes of a constant register: 2 or 4 of the overloaded type, or 8 of a native 16-bit type.
    Register,
    /// Four of the overloaded type.
    Four,
    /// The struct of this name, which has so many fields of one type.
    Struct(&'static str, usize, Scalar),
}

/// An operation as DXIL defines it.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    pub opcode: u32,
    name: &'static str,
    /// The function that is called, after `dx.op.` and before the overload.
    pub class: &'static str,
    /// The types that it may be overloaded on, integers as unsigned. A function with none has no suffix.
    pub overloads: Option<Scalars>,
    pub parameters: &'static [Parameter],
    pub returns: Returns,
    pub effects: Effects,
    /// Whether DXIL declares the function `readonly`, where its effects here do not say so.
    pub reads_memory: bool,
    /// Whether it is arithmetic that may be `fast`.
    arithmetic: bool,
    pub is_wave: bool,
    /// Whether it takes derivatives across a quad.
    pub has_gradient: bool,
    pub since: ShaderModel,
    /// The stages that have it. None listed stands for all.
    pub stages: &'static [Stage],
}

impl Parameter {
    /// Whether it is an operand in the dialect, and not a property.
    pub const fn is_operand(&self) -> bool {
        !matches!(self.kind, Kind::Immediate(_) | Kind::Element(_))
    }

    /// The property that holds an immediate.
    pub const fn key(&self) -> Key<Number> {
        Key::new(self.name)
    }
}

impl Form {
    /// The parameters that are operands in the dialect.
    pub fn operands(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        self.parameters.iter().filter(|parameter| parameter.is_operand())
    }

    /// The parameters that must be constant, and are properties in the dialect.
    pub fn immediates(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        self.parameters.iter().filter(|parameter| matches!(parameter.kind, Kind::Immediate(_)))
    }

    /// For an access to a signature, the kind of element that it names and the property that holds the column.
    pub fn element(&self) -> Option<(Declaration, Key<Number>)> {
        match self.parameters {
            [Parameter { kind: Kind::Element(signature), .. }, _row, column, ..] => Some((*signature, column.key())),
            _ => None,
        }
    }

    /// The type of each result. `native_16bit` decides how many 16-bit values a constant register has.
    pub fn results(&self, overload: Scalar, native_16bit: bool) -> impl Iterator<Item = Scalar> + use<> {
        let (count, scalar) = match self.returns {
            Returns::Nothing => (0, overload),
            Returns::Overloaded => (1, overload),
            Returns::Scalar(scalar) => (1, scalar),
            Returns::Texel | Returns::Four => (4, overload),
            Returns::Register if overload.bits() == 16 && !native_16bit => (4, overload),
            Returns::Register => (128 / overload.bits().max(16) as usize, overload),
            Returns::Struct(_, count, scalar) => (count, scalar),
        };
        std::iter::repeat_n(scalar, count).chain((self.returns == Returns::Texel).then_some(Scalar::U32))
    }

    /// The type that `op`, which has this form, is overloaded on.
    pub fn overload(&self, op: Op<'_>) -> Option<Scalar> {
        let overloads = self.overloads?;
        let value = match self.operands().position(|operand| operand.kind == Kind::Overloaded) {
            Some(index) => op.operand(index),
            None if matches!(self.returns, Returns::Nothing | Returns::Scalar(_) | Returns::Struct(..)) => {
                return overloads.iter().next();
            }
            None => op.value(),
        };
        stored_scalar(value.ty())
    }

    const fn operand_count(&self) -> usize {
        let (mut index, mut count) = (0, 0);
        while index < self.parameters.len() {
            count += self.parameters[index].is_operand() as usize;
            index += 1;
        }
        count
    }

    const fn property_count(&self) -> usize {
        self.parameters.len() - self.operand_count() + self.arithmetic as usize
    }

    const fn operand_names<const N: usize>(&self) -> [&'static str; N] {
        let (mut names, mut index, mut count) = ([""; N], 0, 0);
        while count < N {
            names[count] = self.parameters[index].name;
            count += self.parameters[index].is_operand() as usize;
            index += 1;
        }
        names
    }

    const fn properties<const N: usize>(&self) -> [Property; N] {
        let (mut properties, mut index, mut count) = ([FAST.optional(); N], 0, 0);
        while index < self.parameters.len() {
            let parameter = &self.parameters[index];
            if !parameter.is_operand() {
                let is_element = matches!(parameter.kind, Kind::Element(_));
                properties[count] = if is_element { SYMBOL.required() } else { parameter.key().required() };
                count += 1;
            }
            index += 1;
        }
        properties
    }

    const fn row(&self, operands: &'static [&'static str], properties: &'static [Property]) -> OpInfo {
        let (least, most) = match self.returns {
            Returns::Nothing => (0, 0),
            Returns::Overloaded | Returns::Scalar(_) => (1, 1),
            Returns::Texel => (5, 5),
            Returns::Register => (2, 8),
            Returns::Four => (4, 4),
            Returns::Struct(_, count, _) => (count, count),
        };
        let row = OpInfo::new(self.name).effects(self.effects).operands(operands).properties(properties);
        row.results_between(least, most).verify(verify).verify_reference(verify_element)
    }
}

fn form_of(op: Op<'_>) -> Result<&'static Form, String> {
    Ok(op.kind::<Operation>().ok_or("is not a DXIL operation")?.form())
}

fn verify(op: Op<'_>) -> Verdict {
    let (form, context) = (form_of(op)?, op.context());
    let overload = form.overload(op);
    if let Some(overloads) =
        form.overloads.filter(|overloads| !overload.is_some_and(|scalar| overloads.contains(scalar)))
    {
        let types: Vec<_> = overloads.iter().map(|scalar| scalar_type(context, scalar)).collect();
        return Err(format!("works only on {types:?}"));
    }
    let overload = overload.unwrap_or(Scalar::U32);
    let operands = form.operands().map(|operand| match operand.kind {
        Kind::Handle => handle_type(context),
        Kind::Scalar(scalar) => scalar_type(context, scalar),
        _ => scalar_type(context, overload),
    });
    have_types("operands", &op.operands(), operands)?;
    let results = form.results(overload, op.result_count() == 8).map(|scalar| scalar_type(context, scalar));
    have_types("results", &op.results(), results)?;
    for parameter in form.parameters {
        if let Kind::Immediate(bits) = parameter.kind {
            require!(
                op.get(parameter.key()).unbounded_shr(bits) == 0,
                "needs '{}' to fit in {bits} bits",
                parameter.name
            );
        }
    }
    Ok(())
}

fn verify_element<'c>(op: Op<'c>, target: Op<'c>) -> Verdict {
    let Some((expected, column)) = form_of(op)?.element() else { return Ok(()) };
    require!(target.is(expected), "must name a dx.{}", hlsl_ir::OpKind::info(expected).name);
    require!(op.get(column) < SignatureElement::of(target).columns, "names a column that its element lacks");
    Ok(())
}
