//! Drops the resources that no code uses, and gives the others their registers as DXC does.
//!
//! ```text
//! Texture2D a[2];  Texture2D b : register(t1);  Texture2D c;    =>    a: t2, t3    b: t1    c: t0
//! ```
//!
//! Registers that are written down are taken first. Then each other resource gets the lowest range that is free in its
//! class and space, in the order of declaration but with texture buffers last. An unbounded array comes after all that
//! has been taken. With stable bindings, the unused resources take their registers too before they are dropped. A
//! library leaves the registers that are not written down to the linker, unless `-auto-binding-space` is given.

use hlsl_dx_dialect::Binding;
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Module, Op, Result, Type, TypeKind};
use hlsl_language::{GLOBALS, Options, RegisterClass, ResourceKind};
use hlsl_resource_dialect::{DECLARATION, Handle, Occupancy, REGISTER, REGISTER_SPACE, Resource, SOURCE_NAME};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) fn run(module: Module<'_>, options: &Options) -> Result {
    let mut named = FxHashSet::default();
    module.body().walk(&mut |op| named.extend(op.try_get(DECLARATION)));
    let is_used = |resource: &Op<'_>| named.contains(resource.get(NAME));
    let declared: Vec<_> = module.declarations(Resource::Declare).collect();
    let (explicit, mut automatic): (Vec<_>, Vec<_>) = declared.iter().partition(|op| op.has(REGISTER));
    let (used, unused): (Vec<_>, Vec<_>) = explicit.into_iter().partition(is_used);

    let mut taken = Taken::default();
    used.into_iter().try_for_each(|resource| taken.claim(resource))?;
    for resource in unused.into_iter().filter(|_| options.legacy_resource_reservation || options.stable_bindings) {
        taken.reserve(resource, binding(resource)?);
    }
    automatic.retain(|resource| binds_all(options) && (options.stable_bindings || is_used(resource)));
    automatic.sort_by_key(|&resource| handle(resource).kind == ResourceKind::TextureBuffer);
    for resource in automatic {
        let space = given_space(resource).or(options.auto_binding_space).unwrap_or(0);
        let register = taken.first_free(class(resource), space, count(resource)?);
        let no_room = || resource.error(format!("no registers are left for '{}' in space {space}", name(resource)));
        resource
            .with(REGISTER, register.ok_or_else(no_room)?)
            .with_optional(REGISTER_SPACE, (space != 0).then_some(space));
        taken.reserve(resource, binding(resource)?);
    }
    declared.into_iter().filter(|resource| !is_used(resource)).for_each(Op::erase);
    Ok(())
}

/// `$Globals` is always in the first space.
fn given_space(resource: Op<'_>) -> Option<u32> {
    resource.try_get(REGISTER_SPACE).or((name(resource) == GLOBALS).then_some(0))
}

fn binds_all(options: &Options) -> bool {
    !options.profile.is_library() || options.auto_binding_space.is_some()
}

pub(crate) fn check(module: Module<'_>, options: &Options) -> Result {
    let unassigned = module.declarations(Resource::Declare).find(|it| !it.has(REGISTER) && binds_all(options));
    unassigned.map_or(Ok(()), |resource| Err(resource.error("this resource has no register")))
}

pub(crate) fn binding(resource: Op<'_>) -> Result<Binding> {
    let count = count(resource)?;
    let Some(register) = resource.try_get(REGISTER) else {
        return Ok(Binding {
            space: given_space(resource).unwrap_or(Binding::UNBOUND),
            register: Binding::UNBOUND,
            count,
        });
    };
    if count.is_some_and(|count| register.checked_add(count - 1).is_none()) {
        return Err(resource.error(format!("'{}' runs past the last register", name(resource))));
    }
    Ok(Binding { space: resource.try_get(REGISTER_SPACE).unwrap_or(0), register, count })
}

/// How many registers a declaration takes, unless it is unbounded.
fn count(resource: Op<'_>) -> Result<Option<u32>> {
    fn elements(ty: Type<'_>) -> Option<u64> {
        let TypeKind::Array { length, element } = ty.kind() else { return Some(1) };
        Some(elements(element)?.saturating_mul(length?.into()))
    }
    let too_many = |_| resource.error(format!("'{}' has more elements than there are registers", name(resource)));
    elements(resource.get(TYPE)).map(u32::try_from).transpose().map_err(too_many)
}

/// The type of a declared resource, or of each in a declared array.
pub(crate) fn handle(resource: Op<'_>) -> Handle<'_> {
    Handle::of(resource.get(TYPE).without_arrays()).expect("the verifier checks the type")
}

fn class(resource: Op<'_>) -> RegisterClass {
    handle(resource).register_class()
}

fn name(resource: Op<'_>) -> &str {
    resource.try_get(SOURCE_NAME).unwrap_or(resource.get(NAME))
}

/// What is taken in each class and space, and by whom.
#[derive(Default)]
struct Taken<'c>(FxHashMap<(RegisterClass, u32), (Occupancy, Holders<'c>)>);

type Holders<'c> = Vec<(Binding, Op<'c>)>;

impl<'c> Taken<'c> {
    fn reserve(&mut self, resource: Op<'c>, binding: Binding) {
        let (occupancy, holders) = self.0.entry((class(resource), binding.space)).or_default();
        occupancy.take(binding.register.into()..u64::from(binding.last_register()) + 1);
        holders.push((binding, resource));
    }

    /// Takes the registers that are written down for a resource.
    fn claim(&mut self, resource: Op<'c>) -> Result {
        let (class, wanted) = (class(resource), binding(resource)?);
        let overlaps =
            |other: &Binding| other.register <= wanted.last_register() && wanted.register <= other.last_register();
        let (occupancy, holders) = self.0.entry((class, wanted.space)).or_default();
        let (first, last) = (u64::from(wanted.register), u64::from(wanted.last_register()));
        if occupancy.first_free(first, last + 1 - first) != first
            && let Some(&(held, holder)) =
                holders.iter().filter(|(other, _)| overlaps(other)).min_by_key(|(other, _)| other.register)
        {
            let register = held.register.max(wanted.register);
            let text = format!(
                "'{}' overlaps '{}' at register {class}{register}, space {}",
                name(resource),
                name(holder),
                held.space
            );
            return Err(resource.error(text).note(holder.location(), format!("'{}' is declared here", name(holder))));
        }
        self.reserve(resource, wanted);
        Ok(())
    }

    fn first_free(&self, class: RegisterClass, space: u32, count: Option<u32>) -> Option<u32> {
        let length = count.map_or(u64::MAX, u64::from);
        let start = self.0.get(&(class, space)).map_or(0, |(occupancy, _)| occupancy.first_free(0, length));
        u32::try_from(start).ok().filter(|start| start.checked_add(count.map_or(0, |count| count - 1)).is_some())
    }
}
