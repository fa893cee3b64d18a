//! Decorations and execution modes: `[["Binding", 0], ["BuiltIn", "Position"], "Flat"]`.

use hlsl_ir::{Attribute, AttributeKind, Context};
use smallvec::SmallVec;
use std::fmt::Debug;
use std::str::FromStr;

/// An enumerant of the grammar, such as a [`spirv::Decoration`] or a [`spirv::ExecutionMode`], with its operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Annotation<'c, K> {
    pub kind: K,
    pub numbers: SmallVec<[u32; 3]>,
    /// A string, the name of a built-in or the name of a symbol.
    pub text: Option<&'c str>,
}

/// An enumerant as the dialect stores it: by its name in the grammar.
pub(crate) fn enumerant(context: &Context, value: impl Debug) -> Attribute<'_> {
    context.text(&format!("{value:?}"))
}

impl<'c, K: Copy + Debug + FromStr> Annotation<'c, K> {
    pub fn new(kind: K, numbers: &[u32]) -> Self {
        Self { kind, numbers: numbers.into(), text: None }
    }

    pub fn with_text(context: &'c Context, kind: K, text: &str) -> Self {
        Self { text: context.text(text).as_text(), ..Self::new(kind, &[]) }
    }

    pub fn list(context: &'c Context, annotations: &[Self]) -> Attribute<'c> {
        context.list(annotations.iter().map(|annotation| annotation.attribute(context)))
    }

    /// The inverse of [`Self::list`]. `None` if the attribute is malformed.
    pub fn parse_list(list: Attribute<'c>) -> Option<Vec<Self>> {
        list.as_list()?.iter().map(Self::parse).collect()
    }

    pub(crate) fn attribute(&self, context: &'c Context) -> Attribute<'c> {
        let kind = enumerant(context, self.kind);
        if self.numbers.is_empty() && self.text.is_none() {
            return kind;
        }
        let numbers = self.numbers.iter().map(|&number| context.integer(number.into()));
        context.list([kind].into_iter().chain(numbers).chain(self.text.map(|text| context.text(text))))
    }

    pub(crate) fn parse(attribute: Attribute<'c>) -> Option<Self> {
        let Some(items) = attribute.as_list() else { return Some(Self::new(attribute.as_text()?.parse().ok()?, &[])) };
        let mut annotation = Self::new(items.get(0)?.as_text()?.parse().ok()?, &[]);
        for item in items.iter().skip(1) {
            match item.kind() {
                AttributeKind::Text(text) => annotation.text = Some(text),
                _ => annotation.numbers.push(item.as_number()?),
            }
        }
        Some(annotation)
    }
}
