//! The types of buffers, where the caller knows more of them than the module says.

use crate::Script;
use crate::contents::{Shape, Slot};
use crate::number::Number;
use crate::reflect::Variable;

/// A member of a block of constants, or an element of a structured buffer.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    /// The offset of each number in it, and its type as a script spells that.
    pub numbers: Vec<(usize, &'static str)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    buffer: String,
    shape: Shape,
    members: Vec<(String, Shape)>,
}

impl Field {
    fn shape(&self) -> Shape {
        let slot =
            |&(offset, name): &(usize, &str)| Slot { offset, number: Number::named(name).unwrap_or(Number::UINT) };
        Shape { slots: self.numbers.iter().map(slot).collect(), stride: None }
    }
}

impl Script {
    /// Says what a structured buffer holds.
    pub fn declare_elements(&mut self, buffer: &str, element: Field, stride: usize) {
        let shape = Shape { stride: Some(stride), ..element.shape() };
        self.declarations.push(Declaration { buffer: buffer.to_owned(), shape, members: Vec::new() });
    }

    /// Says what a block of constants holds.
    pub fn declare_members(&mut self, buffer: &str, members: Vec<Field>) {
        let members: Vec<_> = members.iter().map(|member| (member.name.clone(), member.shape())).collect();
        let shape = Shape { slots: members.iter().flat_map(|(_, shape)| shape.slots.clone()).collect(), stride: None };
        self.declarations.push(Declaration { buffer: buffer.to_owned(), shape, members });
    }

    pub(crate) fn apply_declarations(&self, variables: &mut [Variable]) {
        for variable in variables {
            if let Some(declared) = self.declarations.iter().find(|declared| declared.buffer == variable.name) {
                (variable.shape, variable.members) = (declared.shape.clone(), declared.members.clone());
            }
        }
    }
}
