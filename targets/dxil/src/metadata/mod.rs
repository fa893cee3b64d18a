//! The named metadata that describes a shader inside its LLVM module.

mod library;
mod node;

pub(crate) use library::add_library;

use crate::llvm::{self, Metadata, Module};
use crate::numbers;
use crate::shader::{Element, Resource, Shader, Signature};
use hlsl_dx_dialect::{Declaration, ResourceProperties, in_memory};
use hlsl_language::ValidatorVersion::{Unvalidated, V16, V17, V18};
use hlsl_language::{Access, Keyword, Profile, RegisterClass, ResourceKind, ShaderModel, Stage};
use std::iter::once;

/// The keys of the lists of tagged values.
pub(crate) mod tag {
    pub(crate) const TEXEL_TYPE: u32 = 0;
    pub(crate) const STRIDE: u32 = 1;
    pub(crate) const FEEDBACK: u32 = 2;
    pub(crate) const ATOMIC_64: u32 = 3;

    pub(crate) const STREAM: u32 = 0;
    pub(crate) const INDEXED_COLUMNS: u32 = 2;
    pub(crate) const USED_COLUMNS: u32 = 3;

    pub(crate) const FLAGS: u32 = 0;
    pub(crate) const GEOMETRY: u32 = 1;
    pub(crate) const DOMAIN: u32 = 2;
    pub(crate) const HULL: u32 = 3;
    pub(crate) const THREADS: u32 = 4;
    pub(crate) const AUTO_BINDING_SPACE: u32 = 5;
    pub(crate) const PAYLOAD_BYTES: u32 = 6;
    pub(crate) const ATTRIBUTE_BYTES: u32 = 7;
    pub(crate) const STAGE: u32 = 8;
    pub(crate) const MESH: u32 = 9;
    pub(crate) const AMPLIFICATION: u32 = 10;
    pub(crate) const WAVE_SIZE: u32 = 11;
    pub(crate) const ROOT_SIGNATURE: u32 = 12;
    pub(crate) const WAVE_SIZE_RANGE: u32 = 23;
}

type Operand<'m> = Option<Metadata<'m>>;

/// `functions` are the entry point and, in a hull shader, the patch function.
pub(crate) fn add<'m>(module: &'m Module, shader: &Shader, functions: &[llvm::Value<'m>]) {
    let writer = Writer { module, shader };
    let name = |name, node| writer.name(name, node);
    writer.add_versions();
    let resources = name("dx.resources", writer.resources(&resource_symbols(module, shader)));
    name("dx.viewIdState", writer.dependencies());
    let properties = writer.properties(functions.get(1).map(|&function| function.into()));
    let operands =
        [Some(functions[0].into()), writer.text(&shader.entry.name), writer.signatures(), resources, properties];
    name("dx.entryPoints", writer.node(&operands));
}

/// Declares a global for each resource.
pub(crate) fn resource_symbols<'m>(module: &'m Module, shader: &Shader) -> Vec<llvm::Value<'m>> {
    shader.resources.iter().map(|resource| Writer { module, shader }.symbol(resource)).collect()
}

struct Writer<'a, 'm> {
    module: &'m Module,
    shader: &'a Shader,
}

impl<'m> Writer<'_, 'm> {
    fn name(&self, name: &str, node: Operand<'m>) -> Operand<'m> {
        node.inspect(|&node| self.module.add_named_metadata(name, node))
    }

    fn add_versions(&self) {
        let Profile { stage, model } = self.shader.profile;
        self.name("llvm.ident", self.node(&[self.text(hlsl_language::PRODUCER)]));
        self.name("dx.version", self.words([1, numbers::dxil_version(model)]));
        // No validator is to accept a library that is only for linking.
        let validator = match if model == ShaderModel::OFFLINE { Unvalidated } else { self.shader.validator } {
            V16 => [1, 6],
            V17 => [1, 7],
            V18 => [1, 8],
            Unvalidated => [0, 0],
        };
        self.name("dx.valver", self.words(validator));
        let [major, minor] = [model.0, model.1].map(|number| self.word(number.into()));
        self.name("dx.shaderModel", self.node(&[self.text(stage.prefix()), major, minor]));
    }

    fn integer(&self, bits: u32, value: u64) -> Operand<'m> {
        Some(self.module.integer(bits, value).into())
    }

    fn word(&self, value: u32) -> Operand<'m> {
        self.integer(32, value.into())
    }

    fn byte(&self, value: u32) -> Operand<'m> {
        self.integer(8, value.into())
    }

    fn text(&self, text: &str) -> Operand<'m> {
        Some(self.module.metadata_string(text))
    }

    /// A node, or nothing where it would hold nothing.
    fn node(&self, operands: &[Operand<'m>]) -> Operand<'m> {
        operands.iter().any(Option::is_some).then(|| self.module.metadata_node(operands))
    }

    fn words(&self, words: impl IntoIterator<Item = u32>) -> Operand<'m> {
        self.node(&words.into_iter().map(|word| self.word(word)).collect::<Vec<_>>())
    }

    /// The values that are there, each after its tag.
    fn tagged(&self, values: impl IntoIterator<Item = (u32, Operand<'m>)>) -> Operand<'m> {
        let present = values.into_iter().filter(|(_, value)| value.is_some());
        self.node(&present.flat_map(|(tag, value)| [self.word(tag), value]).collect::<Vec<_>>())
    }

    fn word_if(&self, condition: bool, value: u32) -> Operand<'m> {
        condition.then(|| self.word(value)).flatten()
    }

    fn resources(&self, symbols: &[llvm::Value<'m>]) -> Operand<'m> {
        let list = |&class| {
            let own = self.shader.resources.iter().zip(symbols).filter(|(it, _)| it.properties.class() == class);
            self.node(
                &(0..)
                    .zip(own)
                    .map(|(id, (resource, &symbol))| self.resource(id, resource, symbol))
                    .collect::<Vec<_>>(),
            )
        };
        self.node(&RegisterClass::ALL.iter().map(list).collect::<Vec<_>>())
    }

    fn resource(&self, id: u32, resource: &Resource, symbol: llvm::Value<'m>) -> Operand<'m> {
        let Resource { binding, properties, .. } = resource;
        let name = if self.shader.in_library { resource.link_name() } else { "" };
        let mut operands = vec![self.word(id), Some(symbol.into()), self.text(name)];
        operands.extend([binding.space, binding.register, binding.count.unwrap_or(u32::MAX)].map(|n| self.word(n)));
        let kind = properties.kind;
        match properties.class() {
            RegisterClass::ShaderResource => {
                operands.extend([self.word(numbers::resource_kind(kind)), self.word(properties.samples)]);
            }
            RegisterClass::UnorderedAccess => {
                operands.push(self.word(numbers::resource_kind(kind)));
                let flags = [properties.coherent, properties.counter, properties.access == Access::Ordered];
                operands.extend(flags.map(|flag| self.integer(1, flag.into())));
            }
            RegisterClass::ConstantBuffer => operands.push(self.word(properties.size)),
            RegisterClass::Sampler => operands.push(self.word((kind == ResourceKind::ComparisonSampler).into())),
        }
        let typed =
            kind.has_texels() || matches!(kind, ResourceKind::TextureBuffer | ResourceKind::AccelerationStructure);
        operands.push(self.tagged([
            (tag::TEXEL_TYPE, self.word_if(typed, numbers::texel_type(properties))),
            (tag::STRIDE, self.word_if(kind.is_structured(), properties.size)),
            (tag::FEEDBACK, properties.feedback.and_then(|feedback| self.word(feedback.index() as u32))),
            (tag::ATOMIC_64, self.word_if(resource.has_64bit_atomics, 1)),
        ]));
        self.node(&operands)
    }

    /// A global whose type describes the resource. The validator counts a texel's components in it.
    fn symbol(&self, resource: &Resource) -> llvm::Value<'m> {
        let (spelling, contents) = self.contents(&resource.properties);
        let one = self.module.struct_type(&format!("{}<{spelling}>", resource.properties.kind), &[contents]);
        let ty = match resource.binding.count {
            Some(1) => one,
            count => one.array(count.unwrap_or(0).into()),
        };
        let global = llvm::Global { address_space: 0, constant: true, initializer: None, alignment: 0 };
        self.module.add_global(&resource.name, ty, global)
    }

    fn contents(&self, properties: &ResourceProperties) -> (String, llvm::Type<'m>) {
        let Some(scalar) = properties.component.map(in_memory) else {
            let unit = if properties.size.is_multiple_of(4) { 4 } else { 2 };
            let units = self.module.integer_type(8 * unit).array((properties.size / unit).max(1).into());
            return (properties.size.to_string(), units);
        };
        let ty = crate::export::scalar_type(self.module, scalar);
        match properties.components {
            1 => (scalar.to_string(), ty),
            count => (format!("{scalar}{count}"), ty.vector(count)),
        }
    }

    fn signatures(&self) -> Operand<'m> {
        self.node(&Declaration::SIGNATURES.map(|kind| self.signature(self.shader.signature(kind))))
    }

    fn signature(&self, signature: &Signature) -> Operand<'m> {
        self.node(&(0..).zip(&signature.elements).map(|(id, element)| self.element(id, element)).collect::<Vec<_>>())
    }

    fn element(&self, id: u32, element: &Element) -> Operand<'m> {
        let declared = &element.declared;
        self.node(&[
            self.word(id),
            self.text(&declared.semantic),
            self.byte(numbers::component_type(declared.scalar)),
            self.byte(declared.system_value.index() as u32),
            self.words(declared.indices.iter().copied()),
            self.byte(declared.interpolation.index() as u32),
            self.word(declared.rows()),
            self.byte(declared.columns),
            self.word(declared.place.map_or(u32::MAX, |place| place.register)),
            self.byte(declared.place.map_or(u32::MAX, |place| place.column)),
            self.tagged([
                (tag::STREAM, self.word_if(declared.stream != 0, declared.stream)),
                (tag::INDEXED_COLUMNS, self.word_if(element.indexed != 0, element.indexed.into())),
                (tag::USED_COLUMNS, self.word_if(element.used != 0, element.used.into())),
            ]),
        ])
    }

    fn dependencies(&self) -> Operand<'m> {
        let (inputs, tables) = (self.shader.inputs.components()[0], &self.shader.dependencies);
        if inputs == 0 && tables.iter().all(|table| table.size == 0) {
            return None;
        }
        let words =
            tables.iter().flat_map(|table| once(table.size).chain(table.view_words()).chain(table.source_words(1)));
        let words = once(inputs).chain(words);
        let words: Vec<_> = words.map(|word| self.module.integer(32, word.into())).collect();
        self.node(&[Some(self.module.integer_type(32).constant_array(&words).into())])
    }

    /// What only one stage has, with its tag.
    fn stage_state(&self, patch_function: Operand<'m>) -> (u32, Operand<'m>) {
        let Shader { entry, profile, payload_bytes, .. } = self.shader;
        let threads = || self.words(entry.threads.into_iter().flatten());
        let (topology, domain) = (numbers::topology(entry, profile.stage), numbers::counted_from_one(entry.domain));
        let after =
            |first, words: &[u32]| once(first).chain(words.iter().map(|&word| self.word(word))).collect::<Vec<_>>();
        match profile.stage {
            Stage::Geometry => {
                let (primitive, streams) = (numbers::input_primitive(entry), self.shader.streams);
                (tag::GEOMETRY, self.words([primitive, entry.output_vertices, streams, topology, entry.instances]))
            }
            Stage::Domain => (tag::DOMAIN, self.words([domain, entry.input_vertices])),
            Stage::Hull => {
                let partitioning = numbers::counted_from_one(entry.partitioning);
                let mut state = after(
                    patch_function,
                    &[numbers::hull_input_points(entry), entry.output_vertices, domain, partitioning, topology],
                );
                state.push(Some(
                    self.module.float_type(32).constant(entry.max_tessellation_factor.to_bits().into()).into(),
                ));
                (tag::HULL, self.node(&state))
            }
            Stage::Mesh => {
                let state =
                    after(threads(), &[entry.output_vertices, entry.output_primitives, topology, *payload_bytes]);
                (tag::MESH, self.node(&state))
            }
            Stage::Amplification => (tag::AMPLIFICATION, self.node(&after(threads(), &[*payload_bytes]))),
            Stage::AnyHit | Stage::ClosestHit | Stage::Miss | Stage::Callable => {
                (tag::PAYLOAD_BYTES, self.word(*payload_bytes))
            }
            _ => (tag::THREADS, threads()),
        }
    }

    fn properties(&self, patch_function: Operand<'m>) -> Operand<'m> {
        let Shader { entry, flags, profile, in_library, .. } = self.shader;
        let takes_attributes = matches!(profile.stage, Stage::AnyHit | Stage::ClosestHit);
        let wave_size = match entry.wave_size {
            Some(size) if profile.model >= ShaderModel(6, 8) => {
                (tag::WAVE_SIZE_RANGE, self.words([size.minimum, size.maximum, size.preferred]))
            }
            size => (tag::WAVE_SIZE, self.words(size.map(|size| size.minimum))),
        };
        let common = [
            (tag::FLAGS, (flags.0 != 0).then(|| self.integer(64, flags.0)).flatten()),
            (tag::STAGE, self.word_if(*in_library, profile.stage.index() as u32)),
            self.stage_state(patch_function),
            (tag::ATTRIBUTE_BYTES, self.word_if(takes_attributes, self.shader.attribute_bytes)),
            wave_size,
            (tag::ROOT_SIGNATURE, self.root_signature()),
        ];
        self.tagged(common.into_iter().chain(entry.node.iter().flat_map(|node| self.node_properties(node))))
    }
}
