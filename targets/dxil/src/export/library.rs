//! Exports a library: each entry point as if it were a shader of its own, over resources that all of them share.

use super::interface::{declared_resources, declared_shader, empty_shader};
use super::linkage::symbol_of;
use super::{Exporter, Traces, add_attributes, new_module, require_lowered};
use crate::flags::ShaderFlags;
use crate::library::{Function, Library, Subobject};
use crate::{llvm, metadata, rules};
use hlsl_dx_dialect::{Declaration, keys};
use hlsl_ir::{Attribute, Module, Op, Result, subobject};
use hlsl_language::{Options, Stage};
use hlsl_root_signature::RootSignature;
use std::collections::BTreeMap;
use std::mem;

pub(crate) fn export_library<'c>(
    source: Module<'c>,
    options: &Options,
    traces: Traces<'_, 'c>,
) -> Result<(llvm::Module, Library)> {
    require_lowered(source)?;
    let module = new_module(options);
    let mut current = empty_shader(options, declared_resources(source));
    rules::check_resources(source, &current)?;
    let mut exporter = Exporter::new(&module, &mut current, options, traces);
    let groups = exporter.declare_functions(source, options)?;
    exporter.declare_symbols(source);
    exporter.declare_externals(source);
    exporter.linkage.resources = metadata::resource_symbols(&module, exporter.shader);

    let mut functions = Vec::new();
    for group in &groups {
        functions.extend(exporter.entry_point(source, group, options)?);
    }
    let resources = mem::take(&mut exporter.linkage.resources);
    let payloads = exporter.qualified_payloads();
    drop(exporter);

    let mut whole = empty_shader(options, current.resources);
    // DXC learns that 16-bit types are native from the functions.
    let mut declared = options.clone();
    declared.native_16bit &= !functions.is_empty();
    whole.flags = ShaderFlags::declared(&whole, &declared);
    functions.iter().for_each(|function| whole.flags.add(function.flags));
    let subobjects = subobjects(source, options)?;
    let library = Library { whole, auto_binding_space: options.auto_binding_space, functions, subobjects };
    metadata::add_library(&module, &library, &groups.concat(), &resources, &payloads);
    Ok((module, library))
}

fn subobjects(source: Module<'_>, options: &Options) -> Result<BTreeMap<String, Subobject>> {
    let mut subobjects = BTreeMap::new();
    for op in source.declarations(Declaration::Subobject) {
        let kind = op.get(subobject::KIND);
        let numbers = subobject::fields(op).filter_map(Attribute::as_number).collect();
        let texts: Vec<_> = subobject::fields(op).filter_map(Attribute::as_text).map(str::to_owned).collect();
        let parse = || RootSignature::parse_subobject(kind, &texts[0], options.root_signature_version);
        let root_signature = kind.is_root_signature().then(parse).transpose();
        let root_signature = root_signature.map_err(|error| op.error(error.to_string()))?;
        let subobject = Subobject { kind, numbers, texts, root_signature };
        if subobjects.insert(op.get(subobject::NAME).to_owned(), subobject).is_some() {
            return Err(op.error("another subobject of the library has the same name"));
        }
    }
    Ok(subobjects)
}

/// An entry point and then its patch function, each with the function that it becomes.
type Group<'c, 'm> = Vec<(Op<'c>, llvm::Value<'m>)>;

impl<'c, 'm> Exporter<'_, 'c, 'm> {
    fn declare_functions(&mut self, source: Module<'c>, options: &Options) -> Result<Vec<Group<'c, 'm>>> {
        let (symbols, mut groups) = (source.symbols(), Vec::new());
        for entry_point in source.functions().filter(|function| function.has(keys::STAGE)) {
            let mut group = Vec::new();
            for op in [entry_point].into_iter().chain(entry_point.try_get(keys::PATCH_FUNCTION).map(|it| symbols[it])) {
                let symbol = symbol_of(op);
                // Hull shaders that share a patch function have a copy each, which numbers their own signatures.
                let is_copy = self.module.find_function(&symbol).is_some();
                if is_copy && op == entry_point {
                    return Err(op.error("another function of the library has the same link name"));
                }
                let function = self.declare_function(&symbol, op.try_get(keys::PARAMETERS));
                if is_copy {
                    function.make_internal();
                }
                add_attributes(self.module, op, function, options);
                group.push((op, function));
            }
            groups.push(group);
        }
        let is_used = |function: &Op<'c>| groups.iter().flatten().any(|(op, _)| op == function);
        match source.functions().find(|function| !is_used(function)) {
            Some(stray) => Err(stray.error("a function of a library needs a stage")),
            None => Ok(groups),
        }
    }

    fn entry_point(&mut self, source: Module<'c>, group: &Group<'c, 'm>, options: &Options) -> Result<Vec<Function>> {
        let ops: Vec<_> = group.iter().map(|&(op, _)| op).collect();
        *self.shader = declared_shader(source, ops[0], options, mem::take(&mut self.shader.resources));
        rules::check(source, &ops, self.shader)?;
        self.declare_interface(source);
        let mut functions = Vec::new();
        for &(op, function) in group {
            self.receive_parameters(op, function);
            self.function(op, function)?;
            let mut flags = mem::take(&mut self.shader.flags);
            flags.add_if(ShaderFlags::NATIVE_16BIT, options.native_16bit);
            flags.add_types(function, true);
            functions.push(Function { symbol: function.name(), flags, shader: None });
        }
        if self.shader.profile.stage != Stage::Library {
            self.shader.groupshared_bytes = self.groupshared_of(source, ops[0]);
            let rest = empty_shader(options, mem::take(&mut self.shader.resources));
            let mut shader = mem::replace(self.shader, rest);
            shader.flags.add_if(ShaderFlags::EARLY_DEPTH_STENCIL, shader.entry.early_depth_stencil);
            functions[0].flags.add(ShaderFlags::of_signatures(&shader));
            shader.root_signature = crate::root_signature::parsed(ops[0], &shader, options)?;
            functions[0].shader = Some(shader);
        }
        Ok(functions)
    }
}
