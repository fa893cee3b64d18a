//! What the attributes of statements say, and those in the namespace `vk`.

use crate::checker::{Checked, Checker};
use crate::tree::{Binding, BranchHint, LoopHint};
use hlsl_language::{FragmentTest, Keyword};
use hlsl_syntax::ast::{self, Attribute};
use std::ops::RangeInclusive;

/// What the `[[vk::…]]` attributes of one declaration say. For DXIL they say nothing.
#[derive(Default)]
pub(crate) struct VulkanAttributes<'a> {
    pub(crate) binding: Binding<'a>,
    pub(crate) constant_id: Option<u32>,
    pub(crate) offset: Option<u32>,
    pub(crate) location: Option<u32>,
    pub(crate) index: Option<u32>,
    pub(crate) builtin: Option<&'a str>,
    pub(crate) spirv: crate::inline_spirv::SpirvAttributes<'a>,
}

/// The formats of `[[vk::image_format]]`.
const IMAGE_FORMATS: &str = "unknown rgba32f rgba16f r32f rgba8 rgba8snorm rg32f rg16f r11g11b10f r16f rgba16 rgb10a2 \
    rg16 rg8 r16 r8 rgba16snorm rg16snorm rg8snorm r16snorm r8snorm rgba32i rgba16i rgba8i r32i rg32i rg16i rg8i r16i \
    r8i rgba32ui rgba16ui rgba8ui r32ui rgb10a2ui rg32ui rg16ui rg8ui r16ui r8ui r64ui r64i";

/// Whether an attribute outside any namespace has a name, in any letter case.
pub(crate) fn is_named(attribute: &Attribute<'_>, name: &str) -> bool {
    attribute.namespace.is_none() && attribute.name.symbol.as_str().eq_ignore_ascii_case(name)
}

/// Where the attribute of this name is written, in any namespace.
pub(crate) fn span_of(attributes: &[Attribute<'_>], name: &str) -> hlsl_syntax::Span {
    attributes
        .iter()
        .find(|attribute| attribute.name.symbol == name)
        .map(|attribute| attribute.name.span)
        .unwrap_or_default()
}

impl<'a> Checker<'a, '_> {
    pub(crate) fn unsigned_argument(&mut self, syntax: &'a ast::Expression<'a>) -> Checked<u32> {
        let value = self.expression(syntax)?;
        match self.known_integer(value).map(u32::try_from) {
            Some(Ok(number)) => Ok(number),
            _ => self.error(syntax.span, "expected a constant that is an unsigned integer"),
        }
    }

    pub(crate) fn require_argument_count(
        &mut self,
        attribute: &Attribute<'a>,
        count: RangeInclusive<usize>,
    ) -> Checked<()> {
        if !count.contains(&attribute.arguments.len()) {
            let (name, (least, most)) = (attribute.name.symbol, count.into_inner());
            let amount = if least == most { least.to_string() } else { format!("{least} to {most}") };
            let plural = if (least, most) == (1, 1) { "" } else { "s" };
            return self.error(attribute.name.span, format!("'{name}' attribute takes {amount} argument{plural}"));
        }
        Ok(())
    }

    pub(crate) fn unsigned_arguments(
        &mut self,
        attribute: &Attribute<'a>,
        count: RangeInclusive<usize>,
    ) -> Checked<Vec<u32>> {
        self.require_argument_count(attribute, count)?;
        attribute.arguments.iter().map(|argument| self.unsigned_argument(argument)).collect()
    }

    pub(crate) fn one_unsigned(&mut self, attribute: &Attribute<'a>) -> Checked<Option<u32>> {
        Ok(self.unsigned_arguments(attribute, 1..=1)?.pop())
    }

    pub(crate) fn one_string(&mut self, attribute: &Attribute<'a>) -> Checked<&'a str> {
        match attribute.arguments {
            [only] if let Some(text) = self.string_value(only) => Ok(text),
            _ => self.error(attribute.name.span, format!("'{}' attribute takes one string", attribute.name.symbol)),
        }
    }

    pub(crate) fn branch_hint(&mut self, attributes: &[Attribute<'a>]) -> BranchHint {
        let mut hint = match self.source.branches {
            None => BranchHint::None,
            Some(hlsl_language::BranchPreference::Avoid) => BranchHint::Flatten,
            Some(hlsl_language::BranchPreference::Prefer) => BranchHint::Branch,
        };
        for attribute in attributes {
            match attribute {
                _ if is_named(attribute, "branch") => hint = BranchHint::Branch,
                _ if is_named(attribute, "flatten") => hint = BranchHint::Flatten,
                _ => {}
            }
        }
        hint
    }

    pub(crate) fn loop_hint(&mut self, attributes: &[Attribute<'a>]) -> Checked<LoopHint> {
        let mut hint = LoopHint::None;
        for attribute in attributes {
            let new = match attribute {
                _ if is_named(attribute, "unroll") => {
                    LoopHint::Unroll(self.unsigned_arguments(attribute, 0..=1)?.pop().filter(|&count| count > 0))
                }
                _ if is_named(attribute, "loop") || is_named(attribute, "fastopt") => LoopHint::Loop,
                _ => continue,
            };
            if hint != LoopHint::None && (hint == LoopHint::Loop) != (new == LoopHint::Loop) {
                return self.error(attribute.name.span, "loop and unroll attributes are not compatible");
            }
            hint = new;
        }
        Ok(hint)
    }

    pub(crate) fn vulkan_attributes(&mut self, attributes: &[Attribute<'a>]) -> Checked<VulkanAttributes<'a>> {
        let mut result = VulkanAttributes::default();
        let attributes = if self.targets_vulkan() { attributes } else { &[] };
        for attribute in attributes.iter().filter(|attribute| attribute.namespace.is_some_and(|name| name == "vk")) {
            match attribute.name.symbol.as_str() {
                "binding" => {
                    let numbers = self.unsigned_arguments(attribute, 1..=2)?;
                    (result.binding.vulkan_binding, result.binding.vulkan_set) =
                        (Some(numbers[0]), numbers.get(1).copied());
                }
                "counter_binding" => result.binding.counter_binding = self.one_unsigned(attribute)?,
                "input_attachment_index" => result.binding.input_attachment = self.one_unsigned(attribute)?,
                "push_constant" => {
                    self.require_argument_count(attribute, 0..=0)?;
                    result.binding.push_constant = true;
                }
                "shader_record_ext" | "shader_record_nv" => result.binding.shader_record = true,
                "combinedImageSampler" => result.binding.combined_image_sampler = true,
                "image_format" => {
                    let format = self.one_string(attribute)?;
                    if !IMAGE_FORMATS.split(' ').any(|known| known == format) {
                        return self.error(attribute.name.span, format!("unknown image format '{format}'"));
                    }
                    result.binding.image_format = Some(format);
                }
                "constant_id" => result.constant_id = self.one_unsigned(attribute)?,
                "offset" => result.offset = self.one_unsigned(attribute)?,
                "location" => result.location = self.one_unsigned(attribute)?,
                "index" => result.index = self.one_unsigned(attribute)?,
                "builtin" => result.builtin = Some(self.one_string(attribute)?),
                // The entry point reads these.
                name if FragmentTest::from_word(name).is_some() => {}
                _ if self.spirv_attribute(attribute, &mut result.spirv)? => {}
                _ => self.ignore_unknown(attribute),
            }
            let Binding { shader_record, vulkan_binding, push_constant, .. } = result.binding;
            if shader_record && (vulkan_binding.is_some() || push_constant) {
                return self.error(attribute.name.span, "a shader record cannot have a binding or be a push constant");
            }
        }
        if result.binding.push_constant && result.binding.vulkan_binding.is_some() {
            return self.error(span_of(attributes, "push_constant"), "a push constant block cannot have a binding");
        }
        result.binding.decorations = result.spirv.decorations;
        result.offset = result.spirv.decorated(spirv::Decoration::Offset).or(result.offset);
        result.location = result.spirv.decorated(spirv::Decoration::Location).or(result.location);
        Ok(result)
    }
}
