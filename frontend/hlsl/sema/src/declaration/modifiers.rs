//! Which modifiers and annotations may stand where, and what they say about the pipeline interface.

use crate::checker::{Checked, Checker};
use crate::tree::{Interface, Interpolation};
use hlsl_language::keywords;
use hlsl_syntax::ast::{self, Annotation, Modifier};

keywords! {
    /// What is being declared.
    pub(crate) enum Site {
        Global = "a global variable",
        Local = "a local variable",
        Parameter = "a parameter",
        Field = "a field",
        Function = "a function",
        Typedef = "a typedef",
    }
}

/// Where a modifier may stand, if that is not everywhere.
fn sites(modifier: Modifier) -> Option<&'static [Site]> {
    use {Modifier::*, Site::*};
    Some(match modifier {
        Static => &[Global, Local, Field, Function],
        Extern => &[Global],
        Shared => &[Global, Function],
        Inline | Export => &[Function],
        Uniform => &[Global, Parameter],
        GroupShared => &[Global],
        Volatile => &[Local, Parameter, Typedef],
        In | Out | InOut => &[Parameter],
        Linear | Centroid | NoInterpolation | NoPerspective | Sample | Center => &[Parameter, Field, Function, Global],
        Point | Line | Triangle | LineAdjacent | TriangleAdjacent => &[Parameter],
        Indices | Vertices | Primitives | Payload => &[Parameter],
        Const | Precise | GloballyCoherent | Unsigned | RowMajor | ColumnMajor | Snorm | Unorm => return None,
    })
}

const CONFLICTS: &[(Modifier, Modifier)] = &[
    (Modifier::GroupShared, Modifier::Extern),
    (Modifier::Static, Modifier::Export),
    (Modifier::Static, Modifier::Extern),
    (Modifier::Static, Modifier::Uniform),
    (Modifier::GroupShared, Modifier::Uniform),
    (Modifier::Out, Modifier::Uniform),
    (Modifier::InOut, Modifier::Uniform),
    (Modifier::NoInterpolation, Modifier::Linear),
    (Modifier::NoInterpolation, Modifier::NoPerspective),
    (Modifier::NoInterpolation, Modifier::Centroid),
];

impl<'a> Checker<'a, '_> {
    pub(crate) fn check_modifiers(&mut self, ty: &ast::Type<'a>, site: Site) -> Checked<()> {
        if ty.modifiers.is_empty() {
            return Ok(());
        }
        if let Some(modifier) =
            ty.modifiers.iter().find(|&modifier| sites(modifier).is_some_and(|sites| !sites.contains(&site)))
        {
            return self.error(ty.span, format!("'{modifier}' is not a valid modifier for {site}"));
        }
        match CONFLICTS.iter().find(|(first, second)| ty.modifiers.contains(*first) && ty.modifiers.contains(*second)) {
            Some((first, second)) => {
                self.error(ty.span, format!("'{first}' and '{second}' cannot be used together for {site}"))
            }
            None => Ok(()),
        }
    }

    /// Refuses the annotations that mean nothing on a local variable.
    pub(super) fn refuse_annotations(&mut self, annotations: &[Annotation<'a>]) -> Checked<()> {
        match annotations.first() {
            Some(Annotation::Semantic(name)) => {
                self.error(name.span, "semantic is not a valid modifier for a local variable")
            }
            Some(Annotation::Register(register)) => {
                self.error(register.span, "register is not a valid modifier for a local variable")
            }
            Some(Annotation::PackOffset(offset)) => {
                self.error(offset.span, "packoffset is only allowed in a constant buffer")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn interface(
        &mut self,
        ty: &ast::Type<'a>,
        annotations: &[Annotation<'a>],
        attributes: &'a [ast::Attribute<'a>],
    ) -> Checked<Interface<'a>> {
        let mut semantic = None;
        for annotation in annotations {
            match annotation {
                Annotation::Semantic(name) => semantic = Some(name),
                Annotation::PackOffset(offset) if !self.uniforms.is_in_block() => {
                    return self.error(offset.span, "packoffset is only allowed in a constant buffer");
                }
                _ => {}
            }
        }
        let has = |modifier| ty.modifiers.contains(modifier);
        let interpolation = Interpolation {
            linear: has(Modifier::Linear),
            no_interpolation: has(Modifier::NoInterpolation),
            no_perspective: has(Modifier::NoPerspective),
            centroid: has(Modifier::Centroid),
            sample: has(Modifier::Sample),
        };
        let vulkan = self.vulkan_attributes(attributes)?;
        // Errors about Vulkan's attributes belong with the attribute, which is often on a line of its own.
        let placing =
            attributes.iter().find(|_| vulkan.builtin.is_some() || vulkan.location.or(vulkan.index).is_some());
        Ok(Interface {
            semantic: semantic.map(|name| name.symbol.as_str()),
            span: placing.map(|attribute| attribute.name.span).or(semantic.map(|name| name.span)),
            interpolation,
            location: vulkan.location,
            index: vulkan.index,
            builtin: vulkan.builtin,
            decorations: vulkan.spirv.decorations,
        })
    }
}
