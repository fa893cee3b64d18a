//! The operations that make handles. They build nothing: a handle is made where it is used.

use crate::function::{Call, Importer};
use crate::reference::{Base, Reference, View};
use crate::values::Item;
use crate::{Result, malformed};
use hlsl_dialect::constant_index;
use hlsl_dxil::bitcode;
use hlsl_dxil::program::{Resource, annotated_properties};
use hlsl_language::{Intrinsic, Keyword};

const CREATE_HANDLE: u32 = 57;
const CREATE_HANDLE_FOR_LIBRARY: u32 = 160;
const ANNOTATE_HANDLE: u32 = 216;
const CREATE_HANDLE_FROM_BINDING: u32 = 217;
const CREATE_HANDLE_FROM_HEAP: u32 = 218;

impl<'m, 'c> Importer<'_, 'm, 'c> {
    pub(super) fn create_handle(&mut self, opcode: u32, call: Call<'m>) -> Result<Option<Item<'c>>> {
        let is_of = |resource: &Resource, class: u32| resource.properties.class().index() == class as usize;
        let reference = match (opcode, call.arguments) {
            (CREATE_HANDLE, &[class, id, register, non_uniform]) => {
                let (class, id) = (self.immediate(class)?, self.immediate(id)?);
                self.bound(|resource| is_of(resource, class) && resource.id == id, register, non_uniform)?
            }
            (CREATE_HANDLE_FROM_BINDING, &[range, register, non_uniform]) => {
                let [first, _, space, class] = self.fields(range)?;
                let is_it = |resource: &Resource| {
                    is_of(resource, class) && (resource.binding.space, resource.binding.register) == (space, first)
                };
                self.bound(is_it, register, non_uniform)?
            }
            (CREATE_HANDLE_FROM_HEAP, &[index, _, non_uniform]) => {
                let base = Base::Heap { non_uniform: self.immediate(non_uniform)? != 0 };
                Reference { descriptor: self.word(index)?, ..self.refer(Some(base)) }
            }
            (CREATE_HANDLE_FOR_LIBRARY, &[resource]) => self.reference(resource)?,
            (ANNOTATE_HANDLE, &[handle, properties]) => self.annotate(handle, properties)?,
            _ => return Ok(None),
        };
        Ok(Some(reference.into()))
    }

    /// The fields of a constant struct.
    fn fields<const N: usize>(&mut self, constant: bitcode::Value) -> Result<[u32; N]> {
        let fields: Option<Vec<_>> = self.numbers(constant)?.into_iter().map(constant_index).collect();
        fields
            .and_then(|fields| fields.try_into().ok())
            .ok_or_else(|| malformed("the description of a handle is not constant"))
    }

    fn bound(
        &mut self,
        is_it: impl Fn(&Resource) -> bool,
        register: bitcode::Value,
        non_uniform: bitcode::Value,
    ) -> Result<Reference<'c>> {
        let found = self.unit.dxil.resources.iter().find(|(resource, _)| is_it(resource));
        let &(resource, view) = found.ok_or_else(|| malformed("a handle names no resource"))?;
        let register = self.word(register)?;
        let index = self.with_constant(Intrinsic::Add, register, resource.binding.register.wrapping_neg().into());
        Ok(self.resource(View { non_uniform: self.source.bits(non_uniform) != Some(0), ..view }, index))
    }

    /// A declaration says more than the annotation, which matters only for a heap.
    fn annotate(&mut self, handle: bitcode::Value, properties: bitcode::Value) -> Result<Reference<'c>> {
        let (mut reference, words) = (self.reference(handle)?, self.fields(properties)?);
        for base in &mut reference.bases {
            if let Base::Heap { non_uniform } | Base::Resource(View { declaration: None, non_uniform, .. }) = *base {
                let properties = annotated_properties(words).map_err(|error| error.to_string())?;
                *base = Base::Resource(View { non_uniform, ..self.unit.view(&properties)? });
            }
        }
        Ok(reference)
    }
}
