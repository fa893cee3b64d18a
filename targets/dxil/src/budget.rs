//! A few stored bytes can name one large thing many times over. A budget keeps what a reader makes of them in
//! proportion to their number.

use crate::error::{ReadError, Result};
use std::cell::Cell;

/// The bytes that may still be made, or none once too many have been asked for.
pub(crate) struct Budget(Cell<Option<usize>>);

impl Budget {
    const FOR_ANY_INPUT: usize = 16 << 20;
    const FOR_EACH_BYTE: usize = 256;

    pub(crate) fn for_input(bytes: usize) -> Self {
        Self(Cell::new(Some(bytes.saturating_mul(Self::FOR_EACH_BYTE).saturating_add(Self::FOR_ANY_INPUT))))
    }

    pub(crate) fn spend(&self, bytes: usize) -> Result<()> {
        self.0.set(self.0.get().and_then(|left| left.checked_sub(bytes)));
        self.check()
    }

    /// Fails if more has been spent than there was.
    pub(crate) fn check(&self) -> Result<()> {
        self.0.get().map(drop).ok_or(ReadError::TooLarge)
    }

    /// The text that `make` gives, or none once the budget is spent. The caller is to [check](Self::check) in the end.
    pub(crate) fn text<T: AsRef<str> + Default>(&self, make: impl FnOnce() -> T) -> T {
        let text = self.check().map(|()| make()).unwrap_or_default();
        _ = self.spend(text.as_ref().len());
        text
    }
}

#[cfg(test)]
mod tests {
    use crate::bitcode::{self, Constant, Global, Metadata, Module, Type, Value, ValueId};
    use crate::container::Bytes;
    use crate::program::Program;
    use crate::{Container, ReadError, disassemble};

    #[test]
    fn a_constant_that_doubles_at_each_level_is_not_listed() {
        let mut module = Module::default();
        let ty = module.intern_type(Type::Struct { name: Some("long".repeat(100)), fields: Vec::new() });
        let mut value = module.intern_constant(ty, Constant::Zero);
        for _ in 0..20 {
            let ty = module.intern_type(Type::Array(2, value.ty));
            value = module.intern_constant(ty, Constant::Aggregate(vec![value; 2]));
        }
        module.globals.push(Global { ty: value.ty, initializer: Some(value), ..Global::default() });
        assert_eq!(disassemble(&bitcode::write(&module)), Err(ReadError::TooLarge));
    }

    #[test]
    fn metadata_that_repeats_or_contains_itself_is_refused() {
        let read = |metadata: Vec<Metadata>| {
            let named_metadata = vec![("dx.entryPoints".to_owned(), vec![0])];
            Program::read(&Module { metadata, named_metadata, ..Module::default() }).err()
        };
        let repeats = |next| Metadata::Node(vec![Some(next); 1000]);
        let nothing = Metadata::Value(Value { id: ValueId::Constant(0), ty: 0 });
        assert_eq!(read(vec![repeats(1), repeats(2), repeats(3), nothing]), Some(ReadError::TooLarge));
        assert_eq!(read(vec![repeats(0)]), Some(ReadError::Metadata("it nests too deeply".to_owned())));
    }

    #[test]
    fn functions_that_all_have_one_long_name_are_refused() {
        const COUNT: u32 = 4000;
        const NAME_BYTES: u32 = 40_000;

        let mut part = Bytes::default();
        part.words([0x10, 2, 16, 24 + NAME_BYTES, 1, NAME_BYTES]);
        part.text(&"a".repeat(NAME_BYTES as usize - 1));
        part.words([4, 8 + 36 * COUNT, COUNT, 36]);
        (0..COUNT).for_each(|_| part.words([0, 0, u32::MAX, 0, 0, 0, 0, 0, 0]));
        let mut container = Container::default();
        container.set_part(*b"RDAT", part.0);
        assert_eq!(container.library_functions().err(), Some(ReadError::TooLarge));
    }
}
