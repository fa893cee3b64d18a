//! What a runtime binds: a buffer for each memref, and one constant buffer for the numbers that are not constants.

use crate::launch::Launch;
use crate::syntax::{MemoryType, Numeric, unsupported};
use hlsl_dialect::{Builder, declare_resource};
use hlsl_ir::property::NAME;
use hlsl_ir::{Member, Module, Op, Result, Value};
use hlsl_language::{Access, ResourceKind, Scalar};
use hlsl_resource_dialect::Handle;

const PARAMETERS: &str = "Parameters";

#[derive(Default)]
pub struct Interface<'c> {
    buffers: Vec<(MemoryType, Op<'c>)>,
    numbers: Vec<(String, Scalar)>,
    parameters: Option<Op<'c>>,
}

/// The sizes of a memref, its strides and its offset, each with the name that it has if it is known only at run time.
pub fn extents(name: &str, ty: &MemoryType) -> Vec<(Option<i64>, String)> {
    let numbered = |list: &[Option<i64>], what: &str| {
        Vec::from_iter(list.iter().enumerate().map(|(axis, &number)| (number, format!("{name}_{what}{axis}"))))
    };
    let layout = ty
        .layout
        .iter()
        .flat_map(|(strides, offset)| [numbered(strides, "stride"), vec![(*offset, format!("{name}_offset"))]]);
    numbered(&ty.sizes, "size").into_iter().chain(layout.flatten()).collect()
}

pub fn groups_name(launch: &Launch<'_>, axis: usize) -> String {
    format!("{}_groups{axis}", launch.name)
}

pub fn is_constant(value: Value<'_>) -> bool {
    value.definition().is_some_and(|op| op.name() == "arith.constant")
}

impl<'c> Interface<'c> {
    pub fn declare(module: Module<'c>, launches: &[Launch<'c>]) -> Result<Self> {
        let mut this = Self::default();
        for launch in launches {
            for (value, name) in launch.arguments.iter().filter(|(value, _)| !is_constant(*value)) {
                this.add_argument(module, launch.kernel, *value, name)?;
            }
            for axis in (0..3).filter(|_| launch.groups.is_none()) {
                this.add_number(launch.kernel, groups_name(launch, axis), Scalar::U32)?;
            }
        }
        if let Some(first) = launches.first().filter(|_| !this.numbers.is_empty()) {
            let context = module.context();
            let members = this.numbers.iter().map(|(name, scalar)| {
                Member::new(context.text(name).as_text().unwrap_or_default(), context.scalar(*scalar), [])
            });
            let handle =
                Handle::new(ResourceKind::ConstantBuffer, Access::Read, Some(context.structure(PARAMETERS, members)));
            this.parameters = Some(declare_resource(module, first.kernel.location(), PARAMETERS, handle, 0));
        }
        Ok(this)
    }

    fn add_argument(&mut self, module: Module<'c>, kernel: Op<'c>, value: Value<'c>, name: &str) -> Result {
        let Some(ty) = MemoryType::of(kernel, value)? else {
            return match Numeric::of(kernel, value)? {
                Numeric { scalar, shape } if shape.is_empty() => self.add_number(kernel, name.to_owned(), scalar),
                _ => unsupported(kernel, format_args!("the parameter '{name}', which is a vector,")),
            };
        };
        let scalar = ty.element.scalar;
        if scalar == Scalar::Bool
            || ty.element.shape.len() > 1
            || !ty.element.count().is_power_of_two()
            || name == PARAMETERS
        {
            return unsupported(kernel, format_args!("the buffer '{name}' of type '{}'", value.ty()));
        }
        for (_, name) in extents(name, &ty).into_iter().filter(|(number, _)| number.is_none()) {
            self.add_number(kernel, name, Scalar::U32)?;
        }
        match self.buffers.iter().find(|(_, declaration)| declaration.get(NAME) == name) {
            Some((earlier, _)) if *earlier != ty => Err(conflict(kernel, name)),
            Some(_) => Ok(()),
            None => {
                let handle =
                    Handle::new(ResourceKind::StructuredBuffer, Access::Write, Some(module.context().scalar(scalar)));
                // Vulkan's bindings are the registers' numbers, so none is used twice.
                self.buffers.push((
                    ty,
                    declare_resource(module, kernel.location(), name, handle, self.buffers.len() as u32 + 1),
                ));
                Ok(())
            }
        }
    }

    fn add_number(&mut self, kernel: Op<'c>, name: String, scalar: Scalar) -> Result {
        match self.numbers.iter().find(|(other, _)| *other == name) {
            Some(&(_, earlier)) if earlier != scalar => return Err(conflict(kernel, &name)),
            Some(_) => {}
            None => self.numbers.push((name, scalar)),
        }
        Ok(())
    }

    pub fn buffer(&self, builder: &Builder<'c>, name: &str) -> Value<'c> {
        let found = self.buffers.iter().find(|(_, declaration)| declaration.get(NAME) == name);
        builder.handle(found.expect("each buffer is declared").1)
    }

    pub fn number(&self, builder: &mut Builder<'c>, name: &str) -> Value<'c> {
        let place = self.numbers.iter().position(|(other, _)| other == name).expect("each number is declared");
        let buffer = builder.handle(self.parameters.expect("there is a number"));
        let contents = builder.buffer_pointer(buffer, None);
        let pointer = builder.member(contents, place as u32);
        builder.load(pointer)
    }
}

fn conflict(kernel: Op<'_>, name: &str) -> hlsl_ir::Error {
    kernel.error(format!("'{name}' has another type in an earlier kernel; 'hlsl.name' gives an argument its own name"))
}
