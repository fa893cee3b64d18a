//! The `RDAT` part, from which Direct3D learns a library's resources, functions and subobjects.
//!
//! The validator writes the part again and compares the bytes, so even the order in which strings are added is fixed.

mod needs;
mod nodes;
mod read;
mod subobjects;
mod tables;

pub(crate) use needs::stages_of;
pub use read::LibraryFunction;
pub(crate) use read::RuntimeTables;

use super::Bytes;
use crate::bitcode::{Module, ValueId};
use crate::library::{Function, Library};
use crate::numbers;
use crate::shader::Resource;
use hlsl_language::{Access, Keyword, RegisterClass, Stage};
use needs::Needs;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use tables::{Kind, NONE, Tables};

pub(super) fn part(library: &Library, module: &Module) -> Bytes {
    let mut writer = Writer { tables: Tables::new(), resources: FxHashMap::default(), externals: BTreeMap::new() };
    for class in numbers::BINDING_ORDER {
        for (id, resource) in (0..).zip(library.whole.resources(class)) {
            let record = writer.resource(id, resource);
            writer.resources.extend(global_of(module, class, id).map(|global| (global, record)));
        }
    }
    let bodies = module.functions.iter().filter_map(|function| function.body.as_ref());
    let needs: Vec<_> = bodies.map(|body| Needs::of(module, body)).collect();
    writer.externals.extend(needs.iter().flat_map(|needs| &needs.externals).map(|&external| (external, 0)));
    for (&external, name) in &mut writer.externals {
        *name = writer.tables.string(&module.functions[external as usize].name);
    }
    library.functions.iter().zip(&needs).for_each(|(function, needs)| writer.function(function, needs));
    library.subobjects.iter().for_each(|(name, subobject)| subobjects::add(&mut writer.tables, name, subobject));
    writer.tables.into_part()
}

/// The global that the metadata gives for a resource.
fn global_of(module: &Module, class: RegisterClass, id: u32) -> Option<u32> {
    let resources = crate::program::Node::named(module, "dx.resources").next()?;
    match resources.node(class.index()).node(id as usize).value(1)?.id {
        ValueId::Global(index) => Some(index),
        _ => None,
    }
}

struct Writer {
    tables: Tables,
    /// The record of each global that is a resource.
    resources: FxHashMap<u32, u32>,
    /// The name of each function that is only declared.
    externals: BTreeMap<u32, u32>,
}

impl Writer {
    fn resource(&mut self, id: u32, resource: &Resource) -> u32 {
        let Resource { binding, properties, has_64bit_atomics, .. } = resource;
        let last = binding.count.map_or(u32::MAX, |count| binding.register.wrapping_add(count - 1));
        let is_ordered = properties.access == Access::Ordered;
        let flags = [properties.coherent, properties.counter, is_ordered, false, *has_64bit_atomics];
        let flags = (0..).zip(flags).fold(0, |bits, (bit, is_set)| bits | u32::from(is_set) << bit);
        let (class, kind) = (properties.class().index() as u32, numbers::resource_kind(properties.kind));
        let name = self.tables.string(resource.link_name());
        self.tables.record(Kind::Resources, &[class, kind, id, binding.space, binding.register, last, name, flags])
    }

    fn function(&mut self, function: &Function, needs: &Needs) {
        let plain = hlsl_dialect::unmangled(function.symbol.trim_start_matches('\u{1}'));
        let [name, plain] = [&function.symbol[..], plain].map(|name| self.tables.string(name));
        let mut resources: Vec<_> = needs.globals.iter().filter_map(|it| self.resources.get(it).copied()).collect();
        resources.sort_unstable();
        let externals: Vec<_> = needs.externals.iter().map(|external| self.externals[external]).collect();
        let [resources, externals] = [resources, externals].map(|list| self.tables.list_unless_empty(&list));

        let (stage, features) = (function.stage(), needs.features(function.flags));
        let of_rays = function.shader.as_ref().filter(|_| stage.is_ray_tracing());
        let [payload, attributes] = of_rays.map_or([0, 0], |shader| [shader.payload_bytes, shader.attribute_bytes]);
        let stages =
            needs.stages & needs::mask(if stage == Stage::Library { Stage::ALL } else { std::slice::from_ref(&stage) });
        let model = needs.model.max(needs::model_of_features(features)).max(first_model(function, needs));
        let wave_size = function.shader.as_ref().and_then(|shader| shader.entry.wave_size);
        let lanes = wave_size.map_or(0, |size| size.minimum | size.maximum.max(size.minimum) << 8);
        let kind = stage.index() as u32;
        let (node_flags, node) = function.shader.as_ref().and_then(|it| self.tables.node(it)).unwrap_or((0, NONE));
        self.tables.record(
            Kind::Functions,
            &[
                name,
                plain,
                resources,
                externals,
                kind,
                payload,
                attributes,
                features as u32,
                (features >> 32) as u32,
                stages,
                kind << 16 | 6 << 4 | model,
                lanes | node_flags << 16,
                node,
            ],
        );
    }
}

/// The minor number of the first shader model that has a shader's stage and attributes.
fn first_model(function: &Function, needs: &Needs) -> u32 {
    let of_stage = match function.stage() {
        Stage::Node => 8,
        Stage::Compute | Stage::Mesh | Stage::Amplification if needs.has_derivatives => 6,
        Stage::Mesh | Stage::Amplification => 5,
        stage if stage.is_ray_tracing() => 3,
        _ => 0,
    };
    let wave_size = function.shader.as_ref().and_then(|shader| shader.entry.wave_size);
    of_stage.max(wave_size.map_or(0, |size| if size.maximum == 0 { 6 } else { 8 }))
}
