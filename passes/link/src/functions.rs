//! Binds external functions, and keeps what the entry points reach.

use crate::{Linker, adapter, rename_references};
use hlsl_dialect::{
    Builder, ENTRY_NAME, Hlsl, INITIALIZER, LINK_NAME, PATCH_FUNCTION, PATCH_LINK_NAME, PATCH_SIGNATURE, SIGNATURE,
    STAGE, SYMBOL, belongs_to, is_written, unmangled,
};
use hlsl_ir::property::NAME;
use hlsl_ir::{Error, Op, Result, Type};
use hlsl_language::{Stage, Target};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
struct Definition<'c> {
    /// An `hlsl.func`, or the first `hlsl.external` for one that no unit defines.
    function: Op<'c>,
    signature: Option<Type<'c>>,
}

/// By link name.
type Definitions<'c> = FxHashMap<&'c str, Definition<'c>>;

fn is_shader(entry_point: &Op<'_>) -> bool {
    entry_point.get(STAGE) != Stage::Library
}

/// Each type of a signature, and whether it is passed by reference.
fn types_of(signature: Option<Type<'_>>) -> impl Iterator<Item = (Type<'_>, bool)> {
    signature.into_iter().flat_map(Type::each_member).map(|member| (member.ty, is_written(member)))
}

impl<'c> Linker<'_, 'c> {
    pub(crate) fn bind_functions(&mut self, entry_point: &str) -> Result {
        let definitions = self.definitions()?;
        self.bind_externals(definitions.clone())?;
        self.chain_initializers();
        if !self.options.profile.is_library() {
            self.keep_only(self.shader_named(entry_point)?);
        }
        // Only a library for DXIL can leave a function to whoever loads it.
        let has_shader = self.entry_points().any(|op| is_shader(&op));
        let may_be_open = self.options.profile.is_library() && self.options.target == Target::Dxil;
        let closed = self.entry_points().filter(|op| !may_be_open && (is_shader(op) || !has_shader));
        self.refuse_missing(&self.reached(closed), &definitions)?;

        let reached = self.reached(self.entry_points());
        let functions = self.module.functions().chain(self.module.declarations(Hlsl::External));
        functions.filter(|function| !reached.contains(function)).for_each(Op::erase);
        Ok(())
    }

    fn entry_points(&self) -> impl Iterator<Item = Op<'c>> + use<'c> {
        self.module.declarations(Hlsl::EntryPoint)
    }

    fn definitions(&self) -> Result<Definitions<'c>> {
        let (symbols, mut definitions, mut shaders) =
            (self.module.symbols(), Definitions::default(), FxHashMap::default());
        let twice = |first, second, name| Err(self.conflict(first, second, &format!("'{name}' is defined in both")));
        for op in self.entry_points() {
            let name = op.get(ENTRY_NAME);
            if let Some(first) = is_shader(&op).then(|| shaders.insert(name, op)).flatten() {
                return twice(first, op, name);
            }
            // Hull shaders of different units may have one patch function, from a header.
            for (link_name, symbol, signature, is_unique) in
                [(LINK_NAME, SYMBOL, SIGNATURE, true), (PATCH_LINK_NAME, PATCH_FUNCTION, PATCH_SIGNATURE, false)]
            {
                let Some((link_name, symbol)) = op.try_get(link_name).zip(op.try_get(symbol)) else { continue };
                let definition = Definition { function: symbols[symbol], signature: op.try_get(signature) };
                let first = definitions.entry(link_name).or_insert(definition).function;
                if is_unique && first != definition.function {
                    return twice(first, definition.function, unmangled(link_name));
                }
            }
        }
        Ok(definitions)
    }

    fn bind_externals(&mut self, mut definitions: Definitions<'c>) -> Result {
        let mut names = FxHashMap::default();
        for external in self.module.declarations(Hlsl::External).collect::<Vec<_>>() {
            let own = Definition { function: external, signature: external.try_get(SIGNATURE) };
            let Definition { function, signature } = *definitions.entry(external.get(LINK_NAME)).or_insert(own);
            let (caller, callee) = (self.origins[&external], self.origins[&function]);
            // A mangled name has the names of structs, but not their members.
            let bound = match caller.is_from_dxil != callee.is_from_dxil {
                true => adapter::between(external, function, signature),
                false => types_of(own.signature).eq(types_of(signature)).then_some(function),
            };
            let Some(bound) = bound else {
                let name = unmangled(external.get(LINK_NAME));
                return Err(self.conflict(function, external, &format!("'{name}' has different types in")));
            };
            self.origins.entry(bound).or_insert(caller);
            names.insert(external.get(NAME), bound.get(NAME));
        }
        rename_references(self.module, &names);
        Ok(())
    }

    /// The statics of each unit are initialized after those of the units before it.
    fn chain_initializers(&self) {
        let mut initializers = Vec::new();
        for initializer in self.entry_points().filter_map(|op| op.try_get(INITIALIZER)) {
            if !initializers.contains(&initializer) {
                initializers.push(initializer);
            }
        }
        let Some(&first) = initializers.first() else { return };
        let mut whole = self.module.symbols()[first];
        if initializers.len() > 1 {
            whole = self.module.builder(whole.location()).create(Hlsl::Func, &[], &[]);
            let builder = Builder::new(whole.with(NAME, &format!("{first}.of_all_units")));
            initializers.iter().for_each(|callee| builder.create(Hlsl::Call, &[], &[]).set(SYMBOL, callee));
            builder.create(Hlsl::Return, &[], &[]);
        }
        self.entry_points().for_each(|op| op.set(INITIALIZER, whole.get(NAME)));
    }

    fn shader_named(&self, name: &str) -> Result<Op<'c>> {
        let profile = self.options.profile;
        let Some(shader) = self.entry_points().find(|op| is_shader(op) && op.get(ENTRY_NAME) == name) else {
            let text = format!("there is no shader '{name}' in {}", self.unit_names());
            return Err(Error::new(self.module.location(), text));
        };
        if shader.get(STAGE) != profile.stage {
            let (stage, unit) = (shader.get(STAGE), self.origins[&shader].name);
            return Err(shader.error(format!("'{name}' in '{unit}' is a {stage} shader, but the profile is {profile}")));
        }
        Ok(shader)
    }

    fn keep_only(&self, shader: Op<'c>) {
        shader.with_optional(LINK_NAME, None).with_optional(PATCH_LINK_NAME, None);
        self.module.declarations(Hlsl::Global).for_each(|global| _ = global.with_optional(LINK_NAME, None));
        let is_of_another = |op: &Op<'c>| op.is(Hlsl::EntryPoint) && *op != shader || !belongs_to(*op, shader);
        self.module.body().ops().filter(is_of_another).for_each(Op::erase);
    }

    fn reached(&self, roots: impl Iterator<Item = Op<'c>>) -> FxHashSet<Op<'c>> {
        let (symbols, mut pending, mut found) = (self.module.symbols(), Vec::from_iter(roots), FxHashSet::default());
        while let Some(declaration) = pending.pop() {
            if found.insert(declaration) {
                let mut note = |op: Op<'c>| pending.extend(op.references().filter_map(|(_, name)| symbols.get(name)));
                note(declaration);
                declaration.blocks().for_each(|block| block.walk(&mut note));
            }
        }
        found
    }

    fn refuse_missing(&self, reached: &FxHashSet<Op<'c>>, definitions: &Definitions<'c>) -> Result {
        let symbols = self.module.symbols();
        for caller in self.module.functions().filter(|function| reached.contains(function)) {
            caller.try_walk(&mut |op| match op.try_get(SYMBOL).map(|symbol| symbols[symbol]) {
                Some(callee) if callee.is(Hlsl::External) => Err(self.missing(op, caller, callee, definitions)),
                _ => Ok(()),
            })?;
        }
        Ok(())
    }

    fn missing(&self, call: Op<'c>, caller: Op<'c>, callee: Op<'c>, definitions: &Definitions<'c>) -> Error {
        let (name, unit) = (unmangled(callee.get(LINK_NAME)), self.origins[&caller].name);
        let error = call.error(format!("'{name}' is called in '{unit}', but is not exported by {}", self.unit_names()));
        let namesakes = definitions.iter().filter(|(link_name, _)| unmangled(link_name) == name);
        match namesakes.min_by_key(|(link_name, _)| **link_name) {
            Some((_, Definition { function: other, .. })) => {
                error.note(other.location(), format!("this '{name}' of '{}' has other types", self.origins[other].name))
            }
            None => error.note(callee.location(), "it is declared here; its definition needs 'export'"),
        }
    }

    fn unit_names(&self) -> String {
        self.units.iter().map(|unit| format!("'{}'", unit.name)).collect::<Vec<_>>().join(" or ")
    }
}
