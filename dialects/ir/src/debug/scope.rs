//! Scopes, which live in locations so that they follow operations through every pass.
//!
//! ```text
//! #twice = loc(fused<{function = "twice", parameters = [f32], result = f32}>["a.hlsl":1:7])
//! #block = loc(fused<#twice>["a.hlsl":2:3])
//! hlsl.sin %x : f32 loc(callsite(fused<#block>["a.hlsl":3:12] at fused<#main>["a.hlsl":9:15]))
//! ```

use crate::property::NAME;
use crate::{Attribute, Location, Op, Type};
use mlir_sys::*;

const FUNCTION: &str = "function";
const PARAMETERS: &str = "parameters";
const RESULT: &str = "result";

/// A function of the source, or a block inside one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scope<'c>(Location<'c>);

/// A function as the source declares it.
#[derive(Clone, Debug)]
pub struct Subprogram<'c> {
    pub name: &'c str,
    pub parameters: Vec<Type<'c>>,
    pub result: Option<Type<'c>>,
}

/// A place in one function of the source. An unknown place has line 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame<'c> {
    pub file: &'c str,
    pub line: u32,
    pub column: u32,
    pub scope: Scope<'c>,
}

impl<'c> Scope<'c> {
    /// The scope of a function that is declared at a plain location.
    pub fn function(place: Location<'c>, name: &str, parameters: &[Type<'c>], result: Option<Type<'c>>) -> Self {
        let context = place.context();
        let parameters = context.list(parameters.iter().map(|&ty| ty.into()));
        let entries = [(FUNCTION, context.text(name)), (PARAMETERS, parameters)];
        Self(place.fused_with(context.dictionary(entries.into_iter().chain(result.map(|ty| (RESULT, ty.into()))))))
    }

    /// The scope that a function's operation stands for. One that was given none has only its name.
    pub fn of(function: Op<'c>) -> Self {
        let place = function.location();
        place.scope().map_or_else(|| Self::function(place, function.get(NAME), &[], None), Self::outermost)
    }

    /// The scope of a block that starts at a plain location inside this scope.
    pub fn block(self, place: Location<'c>) -> Self {
        Self(place.within(self))
    }

    /// Where the scope starts, in the scope itself.
    pub fn start(self) -> Frame<'c> {
        let (file, line, column) = self.0.place();
        Frame { file, line, column, scope: self }
    }

    /// The scope around a block. A function has none.
    pub fn parent(self) -> Option<Self> {
        self.0.scope()
    }

    fn outermost(self) -> Self {
        self.parent().map_or(self, Self::outermost)
    }

    /// The function that this scope is, or is inside.
    pub fn subprogram(self) -> Subprogram<'c> {
        let entry = |name| self.outermost().0.unfused()?.1.entry(name);
        let parameters = entry(PARAMETERS).and_then(Attribute::as_list).into_iter().flat_map(|list| list.iter());
        Subprogram {
            name: entry(FUNCTION).and_then(Attribute::as_text).unwrap_or_default(),
            parameters: parameters.filter_map(Attribute::as_type).collect(),
            result: entry(RESULT).and_then(Attribute::as_type),
        }
    }
}

impl<'c> Location<'c> {
    /// This plain location, in a scope.
    pub fn within(self, scope: Scope<'c>) -> Self {
        self.fused_with(Attribute::wrap(self.context(), unsafe { mlirLocationGetAttribute(scope.0.raw()) }))
    }

    /// The scope of a location that has not been inlined.
    pub fn scope(self) -> Option<Scope<'c>> {
        let scope = self.unfused()?.1.raw();
        unsafe {
            mlirAttributeIsALocation(scope).then(|| Scope(Self::wrap(self.context(), mlirLocationFromAttribute(scope))))
        }
    }

    /// The innermost place, then each call that led to it. The last is in `function`, which holds the operation.
    ///
    /// Code with no scope, such as the initialiser of a static, counts as part of its caller.
    pub fn frames(self, function: Scope<'c>) -> Vec<Frame<'c>> {
        let mut frames = vec![function.start()];
        for (depth, link) in self.links().into_iter().rev().enumerate() {
            let ((file, line, column), caller) = (link.place(), frames[frames.len() - 1]);
            let scope = link.scope().filter(|scope| depth > 0 || scope.outermost() != function);
            frames.truncate(frames.len() - usize::from(scope.is_none()));
            frames.push(Frame { file, line, column, scope: link.scope().unwrap_or(caller.scope) });
        }
        frames.reverse();
        frames
    }

    /// Whether this is in the same inlined call as `other`, or in a call made from there.
    pub fn is_in_call_of(self, other: Self) -> bool {
        self.links().ends_with(&other.links()[1..])
    }
}
