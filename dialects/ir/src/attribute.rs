//! The built-in attributes that the dialects use.

use crate::ffi::{self, Raw};
use crate::handle::{Item, handle};
use crate::{Context, List, Type};
use mlir_sys::*;
use smallvec::SmallVec;

handle! {
    /// An immutable, uniqued constant.
    Attribute(MlirAttribute), mlirAttributePrint
}

/// An attribute, taken apart.
#[derive(Clone, Copy)]
pub enum AttributeKind<'c> {
    Unit,
    Bool(bool),
    Integer(i64),
    Text(&'c str),
    Type(Type<'c>),
    List(List<'c, Attribute<'c>>),
    /// See [`Attribute::entry`] and [`Attribute::entries`].
    Dictionary,
    Other,
}

impl<'c> Attribute<'c> {
    /// What the attribute is. To test for one kind, the `as_…` methods are faster.
    pub fn kind(self) -> AttributeKind<'c> {
        let raw = self.raw();
        if let Some(text) = self.as_text() {
            AttributeKind::Text(text)
        } else if let Some(ty) = self.as_type() {
            AttributeKind::Type(ty)
        } else if unsafe { mlirAttributeIsABool(raw) } {
            AttributeKind::Bool(unsafe { mlirBoolAttrGetValue(raw) })
        } else if let Some(integer) = self.as_integer() {
            AttributeKind::Integer(integer)
        } else if let Some(list) = self.as_list() {
            AttributeKind::List(list)
        } else if unsafe { mlirAttributeIsADictionary(raw) } {
            AttributeKind::Dictionary
        } else if unsafe { mlirAttributeIsAUnit(raw) } {
            AttributeKind::Unit
        } else {
            AttributeKind::Other
        }
    }

    /// The text, if it is one.
    pub fn as_text(self) -> Option<&'c str> {
        unsafe { mlirAttributeIsAString(self.raw()).then(|| ffi::text(mlirStringAttrGetValue(self.raw()))) }
    }

    /// The type, if it is one.
    pub fn as_type(self) -> Option<Type<'c>> {
        unsafe { mlirAttributeIsAType(self.raw()).then(|| Type::wrap(self.context, mlirTypeAttrGetValue(self.raw()))) }
    }

    /// The value of an integer of any type, taken as signed.
    pub fn as_integer(self) -> Option<i64> {
        unsafe { mlirAttributeIsAInteger(self.raw()).then(|| mlirIntegerAttrGetValueSInt(self.raw())) }
    }

    /// An integer that fits in 32 unsigned bits.
    pub fn as_number(self) -> Option<u32> {
        self.as_integer()?.try_into().ok()
    }

    /// The items, if it is a list.
    pub fn as_list(self) -> Option<List<'c, Self>> {
        let mut count = 0;
        unsafe {
            mlirAttributeIsAArray(self.raw())
                .then(|| List::new(self.context, ffi::hlslListData(self.raw(), &mut count), count))
        }
    }

    /// A dictionary's entry.
    pub fn entry(self, name: &str) -> Option<Self> {
        unsafe { mlirAttributeIsADictionary(self.raw()) }.then_some(())?;
        Self::wrap_optional(self.context, unsafe { mlirDictionaryAttrGetElementByName(self.raw(), ffi::string(name)) })
    }

    /// A dictionary's entries, sorted by name. Other attributes have none.
    pub fn entries(self) -> impl Iterator<Item = (&'c str, Self)> {
        let raw = self.raw();
        let count = unsafe { if mlirAttributeIsADictionary(raw) { mlirDictionaryAttrGetNumElements(raw) } else { 0 } };
        (0..count).map(move |index| unsafe {
            let entry = mlirDictionaryAttrGetElement(raw, index);
            (ffi::text(mlirIdentifierStr(entry.name)), Self::wrap(self.context, entry.attribute))
        })
    }
}

impl<'c> From<Type<'c>> for Attribute<'c> {
    fn from(ty: Type<'c>) -> Self {
        Self::wrap(ty.context(), unsafe { mlirTypeAttrGet(ty.raw()) })
    }
}

impl<'c> Item<'c> for Attribute<'c> {
    type Stored = Raw;

    fn load(context: &'c Context, ptr: Raw) -> Self {
        Self::wrap(context, MlirAttribute { ptr })
    }
}

impl Context {
    /// The attribute that says nothing but that it is there.
    pub fn unit(&self) -> Attribute<'_> {
        Attribute::wrap(self, unsafe { mlirUnitAttrGet(self.raw) })
    }

    /// `true` or `false`.
    pub fn boolean(&self, value: bool) -> Attribute<'_> {
        Attribute::wrap(self, unsafe { mlirBoolAttrGet(self.raw, value.into()) })
    }

    /// An integer of 64 bits.
    pub fn integer(&self, value: i64) -> Attribute<'_> {
        Attribute::wrap(self, unsafe { mlirIntegerAttrGet(self.signless(64).raw(), value) })
    }

    /// A string.
    pub fn text(&self, text: &str) -> Attribute<'_> {
        Attribute::wrap(self, unsafe { mlirStringAttrGet(self.raw, ffi::string(text)) })
    }

    /// A list of any attributes.
    pub fn list<'c>(&'c self, items: impl IntoIterator<Item = Attribute<'c>>) -> Attribute<'c> {
        let items: SmallVec<[_; 8]> = items.into_iter().map(Attribute::raw).collect();
        Attribute::wrap(self, unsafe { mlirArrayAttrGet(self.raw, items.len() as isize, items.as_ptr()) })
    }

    /// Where a name is given twice, the later entry stands.
    pub fn dictionary<'c, 'n>(&'c self, entries: impl IntoIterator<Item = (&'n str, Attribute<'c>)>) -> Attribute<'c> {
        let mut named = SmallVec::<[MlirNamedAttribute; 8]>::new();
        for (name, value) in entries {
            let name = unsafe { mlirIdentifierGet(self.raw, ffi::string(name)) };
            named.retain(|entry| entry.name.ptr != name.ptr);
            named.push(MlirNamedAttribute { name, attribute: value.raw() });
        }
        Attribute::wrap(self, unsafe { mlirDictionaryAttrGet(self.raw, named.len() as isize, named.as_ptr()) })
    }
}
