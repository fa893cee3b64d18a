//! `ProcessTriTessFactorsAvg` and its kin, which are written in HLSL and declared when one is first called.

use crate::attribute::is_named;
use crate::checker::{Checked, Checker, Context, Value};
use crate::expression::{Actual, Actuals};
use crate::numeric::Basic;
use crate::scope::{Entity, Scope, ScopeId, Space};
use crate::tree::Primitives;
use hlsl_language::{Keyword, Stage};
use hlsl_syntax::{Span, ast, parse_builtin};

const LIBRARY: &str = include_str!("tessellation.hlsl");
const SHAPES: [&str; 3] = ["ProcessTriTessFactors", "ProcessQuadTessFactors", "Process2DQuadTessFactors"];
/// In the order of their numbers in the library.
const REDUCTIONS: [&str; 3] = ["Avg", "Min", "Max"];

/// The function of the library that an intrinsic names, and its reduction.
pub(crate) fn tessellation_function(name: &str) -> Option<(&str, Option<i64>)> {
    let reduced =
        REDUCTIONS.iter().zip(0..).find_map(|(suffix, number)| Some((name.strip_suffix(suffix)?, Some(number))));
    reduced.filter(|(stem, _)| SHAPES.contains(stem)).or((name == "ProcessIsolineTessFactors").then_some((name, None)))
}

impl<'a> Checker<'a, '_> {
    pub(crate) fn tessellation_call(
        &mut self,
        name: ast::Identifier<'a>,
        (stem, reduction): (&str, Option<i64>),
        actuals: &[Actual<'a>],
    ) -> Checked<Value<'a>> {
        let library = self.tessellation_library(name.span)?;
        let overloads = self.overloads(library, ast::Identifier { symbol: self.interner.intern(stem), ..name });
        let reduction = reduction
            .zip(actuals.first())
            .map(|(number, first)| Actual { value: self.number(number, Basic::Int, name.span), ..*first });
        let actuals: Actuals<'a> = reduction.into_iter().chain(actuals.iter().copied()).collect();
        match self.attempt(|this| this.choose_overload(overloads, &ast::Segment { name, arguments: None }, &actuals)) {
            Ok(function) => self.invoke(function, None, &actuals, name.span),
            Err(_) => self.error(name.span, format!("no matching function for call to '{}'", name.symbol)),
        }
    }

    /// Its functions are declared as those of a template are, so that their bodies wait for the end of the file.
    fn tessellation_library(&mut self, span: Span) -> Checked<ScopeId> {
        if let Some(library) = self.tessellation_library {
            return Ok(library);
        }
        // With no parent, the program's own names cannot hide the intrinsics.
        let library = self.add_scope(Scope::file());
        let context = Context::at(library, Some(self.instantiation("the tessellation intrinsics", span)?));
        self.within(context, |this| {
            for declaration in parse_builtin(LIBRARY, this.interner).declarations {
                this.declaration(declaration, &mut Vec::new())?;
            }
            Ok(())
        })?;
        Ok(*self.tessellation_library.insert(library))
    }

    /// Tells the library, if it is in use, how the entry point is partitioned.
    pub(crate) fn bind_partitioning(&mut self) {
        let Some(library) = self.tessellation_library else { return };
        let name = ast::Identifier { symbol: self.interner.intern("partitioning"), span: Span::NONE };
        if self.declared(library, name.symbol, Space::Values).is_some() {
            return;
        }
        let hulls = match self.options.profile.stage {
            Stage::Hull => self.attempt(Self::find_entry_point).into_iter().collect(),
            Stage::Library => self.marked_shaders(),
            _ => Vec::new(),
        };
        let attributes: Vec<_> =
            hulls.iter().flat_map(|hull| self.callables[hull.index()].attributes.clone()).collect();
        let mut partitionings = Vec::new();
        for attribute in attributes.into_iter().filter(|attribute| is_named(attribute, "partitioning")) {
            let mut primitives = Primitives::default();
            // A fault is reported with the other attributes.
            self.attempt(|this| this.primitive_attribute(attribute, Stage::Hull, &mut primitives)).ok();
            partitionings.extend(primitives.partitioning);
        }
        partitionings.dedup();
        let entity = match partitionings[..] {
            [_, _, ..] => {
                let message = "correcting tessellation factors needs all hull shaders to have one partitioning";
                Entity::Refused(self.refuse_if_reached(Span::NONE, message.to_owned()))
            }
            [partitioning] => Entity::Value(self.number(partitioning.index() as i64, Basic::Int, Span::NONE)),
            [] => {
                let message = "correcting tessellation factors needs a hull entry point with a partitioning attribute";
                Entity::Refused(self.refuse_if_reached(Span::NONE, message.to_owned()))
            }
        };
        self.bind_name(library, name, Space::Values, entity);
    }
}
