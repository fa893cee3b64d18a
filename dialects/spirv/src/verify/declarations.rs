//! Declarations, what refers to them, and constants.

use crate::types::known;
use crate::{Annotation, DECORATIONS, INITIAL, INTERFACE, MODEL, MODES, STORAGE, Spirv, Storage, VALUE};
use crate::{part_of, pointee_of};
use hlsl_ir::property::TYPE;
use hlsl_ir::verify::{self, Verdict, has_type};
use hlsl_ir::{Module, Op, Type, require};
use spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel};

fn is_variable(op: Op<'_>, name: Option<&str>) -> bool {
    let declaration = Module::of(op).zip(name).and_then(|(module, name)| module.symbols().get(name).copied());
    declaration.is_some_and(|declaration| declaration.is(Spirv::GlobalVariable))
}

pub fn entry_point(op: Op<'_>) -> Verdict {
    require!(op.get(MODEL).parse::<ExecutionModel>().is_ok(), "has an unknown execution model");
    require!(Annotation::<ExecutionMode>::parse_list(op.get(MODES)).is_some(), "needs a list of execution modes");
    let names = op.get(INTERFACE).as_list().filter(|names| names.iter().all(|name| is_variable(op, name.as_text())));
    require!(names.is_some(), "needs the names of global variables as its interface");
    Ok(())
}

pub fn entry_point_function<'c>(_: Op<'c>, function: Op<'c>) -> Verdict {
    require!(function.is(Spirv::Func), "needs a 'spirv.func', not a '{}'", function.name());
    Ok(())
}

pub fn global_variable(op: Op<'_>) -> Verdict {
    let storage = op.get(STORAGE);
    known(op.get(TYPE))?;
    let is_global = !matches!(storage, Storage::Function | Storage::Image | Storage::PhysicalStorageBuffer);
    require!(is_global, "cannot be in {storage} storage");
    if let Some(bits) = op.try_get(INITIAL) {
        require!(storage == Storage::Private, "can have an initial value only in Private storage");
        literal(bits, op.get(TYPE))?;
    }
    let Some(list) = op.try_get(DECORATIONS) else { return Ok(()) };
    for Annotation { kind, text, .. } in Annotation::parse_list(list).ok_or("needs a list of decorations")? {
        match kind {
            Decoration::BuiltIn => {
                require!(text.is_some_and(|name| name.parse::<BuiltIn>().is_ok()), "has an unknown built-in")
            }
            Decoration::CounterBuffer if text.is_some() => {
                require!(is_variable(op, text), "needs a global variable as its counter")
            }
            _ => {}
        }
    }
    Ok(())
}

pub fn spec_constant(op: Op<'_>) -> Verdict {
    require!(op.get(TYPE).as_scalar().is_some(), "needs a scalar type");
    literal(op.get(VALUE), op.get(TYPE))
}

pub fn address_of<'c>(op: Op<'c>, variable: Op<'c>) -> Verdict {
    require!(variable.is(Spirv::GlobalVariable), "needs a 'spirv.GlobalVariable', not a '{}'", variable.name());
    has_type("result", op.value(), variable.get(STORAGE).pointer(variable.get(TYPE)))
}

pub fn specialized<'c>(op: Op<'c>, constant: Op<'c>) -> Verdict {
    require!(constant.is(Spirv::SpecConstant), "needs a 'spirv.SpecConstant', not a '{}'", constant.name());
    has_type("result", op.value(), constant.get(TYPE))
}

pub fn constant(op: Op<'_>) -> Verdict {
    literal(op.get(VALUE), op.value().ty())
}

pub fn undefined(op: Op<'_>) -> Verdict {
    known(op.value().ty()).map(drop)
}

pub fn variable(op: Op<'_>) -> Verdict {
    require!(
        matches!(pointee_of(op.value().ty()), Some((_, Storage::Function))),
        "gives a pointer to Function storage"
    );
    Ok(())
}

fn literal(mut bits: &[u64], ty: Type<'_>) -> Verdict {
    fn take(bits: &mut &[u64], ty: Type<'_>) -> Verdict {
        use crate::SpirvType::{Array, Matrix, Scalar, Struct, Vector};
        match known(ty)? {
            Scalar(_) => verify::literal(bits.split_off(..1).ok_or("has too few values")?, ty),
            Vector { .. } | Matrix { .. } | Array { length: Some(_), .. } | Struct { .. } => {
                (0..).map_while(|index| part_of(ty, index)).try_for_each(|part| take(bits, part))
            }
            _ => Err(format!("cannot have a constant of type {ty}")),
        }
    }
    take(&mut bits, ty)?;
    require!(bits.is_empty(), "has too many values");
    Ok(())
}
