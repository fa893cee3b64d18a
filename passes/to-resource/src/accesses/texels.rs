//! Parts of texels. The hardware moves whole texels, so writing a part reads the rest first.

use super::Lowering;
use hlsl_dialect::constant_index;
use hlsl_ir::{Op, Result, Value, Values};
use hlsl_language::Intrinsic;
use hlsl_resource_dialect::{Handle, Resource};

#[derive(Clone, Copy)]
pub(super) struct Texel<'c> {
    pub handle: Value<'c>,
    pub coordinate: Value<'c>,
    pub sample: Option<Value<'c>>,
}

impl<'c> Texel<'c> {
    pub fn atomic_coordinate(self, atomic: Op<'c>) -> Result<Value<'c>> {
        if self.sample.is_some() {
            return Err(atomic.error("an atomic operation cannot work on a multisampled texture"));
        }
        if Handle::of_value(self.handle).texel().is_none_or(|texel| texel.as_scalar().is_none()) {
            return Err(atomic.error("an atomic operation on a texture or typed buffer needs a scalar element type"));
        }
        Ok(self.coordinate)
    }
}

impl<'c> Lowering<'c> {
    pub(super) fn load_from_texel(&mut self, texel: Texel<'c>, path: &[Value<'c>]) -> Value<'c> {
        let handle = Handle::of_value(texel.handle);
        let results = self.read_results(handle.texel().expect("the resource has texels"));
        let operands = [texel.handle, texel.coordinate];
        let read =
            self.builder.create_with_optional(Resource::LoadTexel, &operands, &[("sample", texel.sample)], &results);
        let stored = self.value_read(read);
        let element = self.builder.texel_to_element(handle, stored);
        path.iter().fold(element, |composite, &step| self.builder.part_at(composite, step))
    }

    pub(super) fn store_into_texel(&mut self, texel: Texel<'c>, path: &[Value<'c>], mut value: Value<'c>) {
        if !path.is_empty() {
            let element = self.load_from_texel(texel, &[]);
            value = self.with_part(element, path, value);
        }
        let operands =
            [texel.handle, texel.coordinate, self.builder.element_to_texel(Handle::of_value(texel.handle), value)];
        self.builder.create_with_optional(Resource::StoreTexel, &operands, &[("sample", texel.sample)], &[]);
    }

    /// `composite`, with `value` at the end of `path`.
    fn with_part(&mut self, composite: Value<'c>, path: &[Value<'c>], value: Value<'c>) -> Value<'c> {
        let [step, rest @ ..] = path else { return value };
        let mut parts: Values = self.builder.parts(composite);
        for (number, part) in (0..).zip(&mut parts) {
            match constant_index(*step) {
                Some(chosen) if chosen == number => *part = self.with_part(*part, rest, value),
                Some(_) => {}
                None => {
                    let (number, changed) = (self.builder.uint(number), self.with_part(*part, rest, value));
                    let chosen = self.builder.intrinsic(Intrinsic::Eq, &[*step, number]);
                    let pairs = self.builder.flatten(changed).into_iter().zip(self.builder.flatten(*part));
                    let scalars: Values = pairs
                        .map(|(new, old)| self.builder.intrinsic(Intrinsic::Select, &[chosen, new, old]))
                        .collect();
                    *part = self.builder.assemble(part.ty(), &mut scalars.into_iter());
                }
            }
        }
        self.builder.construct(composite.ty(), &parts)
    }
}
