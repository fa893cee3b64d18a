//! Functions, blocks, inlined calls and variables.

use super::Operand::{Number, Of, Text};
use super::PUBLIC;
use crate::writer::{Id, Writer};
use hlsl_ir::debug::{ARGUMENT, Frame, Scope, VARIABLE};
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Op, Result, Type, TypeKind};
use hlsl_spirv_dialect::{LINK_NAME, STORAGE, SpirvType, Storage, StructMember};
use spirv::NonsemanticShaderDebuginfo100Op as Info;

/// A scope has its function's signature in the types of `hlsl`, since no pass looks into locations.
fn lowered(ty: Type<'_>) -> Type<'_> {
    let context = ty.context();
    let view = match ty.kind() {
        TypeKind::Matrix { rows, .. } => {
            SpirvType::Array { element: ty.element().unwrap_or(ty), length: Some(rows), stride: None }
        }
        TypeKind::Array { length, element } => SpirvType::Array { element: lowered(element), length, stride: None },
        TypeKind::Struct { name, members } => {
            let members =
                members.iter().map(|it| StructMember { name: it.name(), ty: lowered(it.ty), decorations: Vec::new() });
            SpirvType::Struct { name, decorations: Vec::new(), members: members.collect() }
        }
        _ => return ty,
    };
    view.ty(context)
}

impl<'c> Writer<'c, '_> {
    /// Starts the body of a function.
    pub fn describe_function(&mut self, op: Op<'c>, id: Id) -> Result {
        self.debug.current = Default::default();
        self.debug.function = self.debug.set.map(|_| (Scope::of(op), id));
        let Some((scope, _)) = self.debug.function else { return Ok(()) };
        let described = self.scope(scope)?;
        if self.debug.is_vulkan {
            self.enter(op.location())?;
            self.state(Info::DebugFunctionDefinition, &[Of(described), Of(id)])?;
            if !op.has(LINK_NAME) {
                self.describe_entry_point(described)?;
            }
        }
        Ok(())
    }

    pub(super) fn scope(&mut self, scope: Scope<'c>) -> Result<Id> {
        if let Some(&known) = self.debug.scopes.get(&scope) {
            return Ok(known);
        }
        let Frame { file, line, column, .. } = scope.start();
        let [source, line, column] = self.position((file, line, column))?;
        let id = if let Some(parent) = scope.parent() {
            let parent = self.scope(parent)?;
            self.declare(Info::DebugLexicalBlock, &[source, line, column, Of(parent)])?
        } else {
            let (declared, void) = (scope.subprogram(), self.void().0);
            let mut signature = vec![Number(PUBLIC)];
            for ty in std::iter::once(declared.result).chain(declared.parameters.into_iter().map(Some)) {
                signature.push(Of(ty.map_or(Ok((void, 0)), |ty| self.debug_type(lowered(ty)))?.0));
            }
            let (name, ty, unit) =
                (Text(declared.name), self.declare(Info::DebugTypeFunction, &signature)?, self.unit(file)?);
            let mut operands = vec![name, Of(ty), source, line, column, Of(unit), name, Number(PUBLIC), line];
            match self.debug.function {
                _ if self.debug.is_vulkan => {}
                Some((current, id)) if current == scope => operands.push(Of(id)),
                _ => operands.push(Of(self.declare(Info::DebugInfoNone, &[])?)),
            }
            self.declare(Info::DebugFunction, &operands)?
        };
        Ok(*self.debug.scopes.entry(scope).or_insert(id))
    }

    /// The calls that lead to a place, innermost first, if there are any.
    pub(super) fn inlined_at(&mut self, calls: &[Frame<'c>]) -> Result<Option<Id>> {
        calls.iter().rev().try_fold(None, |outer: Option<Id>, call| {
            let mut operands = vec![Number(call.line), Of(self.scope(call.scope)?)];
            operands.extend(outer.map(Of));
            self.declare(Info::DebugInlinedAt, &operands).map(Some)
        })
    }

    /// The variable that a record is about, which is declared in a scope.
    pub(super) fn local_variable(&mut self, record: Op<'c>, scope: Id) -> Result<Id> {
        const LOCAL: u32 = 4;

        let ((ty, _), [source, line, column]) =
            (self.debug_type(record.get(TYPE))?, self.position(record.location().place())?);
        let mut operands = vec![Text(record.get(VARIABLE)), Of(ty), source, line, column, Of(scope), Number(LOCAL)];
        operands.extend(record.try_get(ARGUMENT).map(Number));
        self.declare(Info::DebugLocalVariable, &operands)
    }

    /// The source knows the inputs and outputs of a stage as parameters, so those are left out.
    pub fn describe_global(&mut self, op: Op<'c>, id: Id) -> Result {
        const DEFINITION: u32 = 8;

        if self.debug.set.is_none() || matches!(op.get(STORAGE), Storage::Input | Storage::Output) {
            return Ok(());
        }
        let (name, place) = (Text(op.get(NAME)), op.location().place());
        let ((ty, _), [source, line, column], unit) =
            (self.debug_type(op.get(TYPE))?, self.position(place)?, self.unit(place.0)?);
        let operands = [name, Of(ty), source, line, column, Of(unit), name, Of(id), Number(DEFINITION)];
        self.declare(Info::DebugGlobalVariable, &operands).map(drop)
    }
}
