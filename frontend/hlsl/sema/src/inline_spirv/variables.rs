//! Variables that are built-ins or have a storage class of their own.

use crate::build::Steps;
use crate::checker::{Checked, Checker, Value};
use crate::scope::Entity;
use crate::tree::{ExpressionKind, Statement, StatementKind, Storage};
use hlsl_syntax::ast::{self, Modifier};
use spirv::StorageClass;

impl<'a> Checker<'a, '_> {
    /// Declares a variable if inline SPIR-V says where it is. A local variable has `steps`.
    pub(crate) fn spirv_variable(
        &mut self,
        syntax: &'a ast::Variable<'a>,
        steps: Option<&mut Steps<'a>>,
    ) -> Checked<Option<Entity<'a>>> {
        let (name, has) = (syntax.name.last.name, |modifier| syntax.ty.modifiers.contains(modifier));
        let attributes = self.vulkan_attributes(syntax.attributes)?.spirv;
        let is_plain = |&class: &StorageClass| class == StorageClass::Function && steps.is_some();
        let shared =
            (has(Modifier::GroupShared) && !attributes.decorations.is_empty()).then_some(StorageClass::Workgroup);
        let Some(class) = attributes.storage_class.filter(|class| !is_plain(class)).or(shared) else {
            steps.unwrap_or(&mut self.initializers).extend(attributes.requirements);
            return Ok(None);
        };
        let mut qualified = self.object_type(&syntax.ty, name)?;
        let fault = match attributes.built_in {
            Some(_) if !has(Modifier::Static) => {
                Some("vk::ext_builtin_input and vk::ext_builtin_output can only be applied to a static variable")
            }
            Some(_) if class == StorageClass::Input && !qualified.is_const => {
                Some("vk::ext_builtin_input can only be applied to a const-qualified variable")
            }
            _ if class == StorageClass::Input && syntax.initializer.is_some() => {
                Some("an input cannot have an initializer")
            }
            _ => self.holds_resources(qualified.ty).then_some("a resource cannot have a storage class of its own"),
        };
        if let Some(fault) = fault {
            return self.error(name.span, fault);
        }
        qualified.is_const |=
            matches!(class, StorageClass::Input | StorageClass::UniformConstant | StorageClass::PushConstant);
        let initial = self.initializer(syntax, &mut qualified)?;
        let id = self.declared_global(
            syntax,
            qualified,
            Storage::Spirv { class: class as u32, decorations: attributes.decorations },
        );
        self.inline_spirv.variable_requirements.insert(id, attributes.requirements);
        let place = self.node(ExpressionKind::Global(id), qualified.ty, name.span);
        if let Some(initial) = initial {
            let store =
                Statement { kind: StatementKind::Evaluate(self.assign(place, initial, name.span)), span: name.span };
            steps.unwrap_or(&mut self.initializers).extend(attributes.requirements.iter().chain([&store]));
        }
        Ok(Some(Entity::Value(place)))
    }

    /// Gives every entry point the capabilities and extensions that a member or an alias asks for.
    pub(crate) fn require_for_module(&mut self, attributes: &[ast::Attribute<'a>]) -> Checked<()> {
        let requirements = self.vulkan_attributes(attributes)?.spirv.requirements;
        self.initializers.extend(requirements);
        Ok(())
    }

    /// Notes that a variable is named, so that the function around has what the variable requires.
    pub(crate) fn note_spirv_variable(&mut self, value: Value<'a>) {
        let ExpressionKind::Global(id) = value.kind else { return };
        let requirements = self.inline_spirv.variable_requirements.get(&id).filter(|_| !self.context.is_unevaluated);
        let Some(&requirements @ [_, ..]) = requirements else { return };
        match self.context.function {
            None => self.initializers.extend(requirements),
            Some(function) => {
                let own = &mut self.callables[function.index()].spirv.attributes.requirements;
                if !own.iter().any(|known| known.span == requirements[0].span) {
                    *own = self.arena.alloc_slice_copy(&[*own, requirements].concat());
                }
            }
        }
    }
}
