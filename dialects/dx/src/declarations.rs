//! What stands directly in a `dx` module, and how it converts from and to the plain values of `interface`.

use crate::keys::{
    BLOCK, DECLARED_TYPE, INITIAL, LINK_NAME, LINKED, MEMORY, NON_UNIFORM, OWNER, PARAMETERS, PATCH_FUNCTION,
    SIGNATURE, SOURCE_NAME, STAGE, USED,
};
use crate::linkage::verify_signature;
use crate::{Binding, EntryPoint, Interpolation, Place, ResourceProperties, SignatureElement, SystemValue, WaveSize};
use crate::{SIGNATURE_REGISTERS, STREAMS, flat_array, types};
use hlsl_ir::property::{Flag, Key, NAME, Number, Numbers, Property, TYPE, Text, Word};
use hlsl_ir::verify::{self, Verdict};
use hlsl_ir::{Op, OpInfo, Space, control, operations, require};
use hlsl_language::{
    Access, Domain, Feedback, InputPrimitive, Normalization, Partitioning, ResourceKind, Scalar, Topology,
};

// These are named as those of `hlsl.entry_point`, from which they are copied.
const THREADS: Key<Numbers> = Key::new("threads");
const WAVE_SIZE: Key<Numbers> = Key::new("wave_size");
const EARLY_DEPTH_STENCIL: Key<Flag> = Key::new("early_depth_stencil");
const HELPER_LANES: Key<Flag> = Key::new("wave_ops_include_helper_lanes");
const ROOT_SIGNATURE: Key<Text> = Key::new("root_signature");
const INPUT_PRIMITIVE: Key<Word<InputPrimitive>> = Key::new("input_primitive");
const TOPOLOGY: Key<Word<Topology>> = Key::new("topology");
const DOMAIN: Key<Word<Domain>> = Key::new("domain");
const PARTITIONING: Key<Word<Partitioning>> = Key::new("partitioning");
const INPUT_VERTICES: Key<Number> = Key::new("input_vertices");
const OUTPUT_VERTICES: Key<Number> = Key::new("output_vertices");
const OUTPUT_PRIMITIVES: Key<Number> = Key::new("output_primitives");
const INSTANCES: Key<Number> = Key::new("instances");
const MAX_TESS_FACTOR_BITS: Key<Number> = Key::new("max_tess_factor_bits");

const KIND: Key<Word<ResourceKind>> = Key::new("kind");
const ACCESS: Key<Word<Access>> = Key::new("access");
const SCALAR: Key<Word<Scalar>> = Key::new("scalar");
const COMPONENTS: Key<Number> = Key::new("components");
const NORMALIZATION: Key<Word<Normalization>> = Key::new("normalization");
const SAMPLES: Key<Number> = Key::new("samples");
const SIZE: Key<Number> = Key::new("size");
const ALIGNMENT: Key<Number> = Key::new("alignment");
const FEEDBACK: Key<Word<Feedback>> = Key::new("feedback");
const COHERENT: Key<Flag> = Key::new("coherent");
const COUNTER: Key<Flag> = Key::new("counter");
const SPACE: Key<Number> = Key::new("space");
const REGISTER: Key<Number> = Key::new("register");
const COUNT: Key<Number> = Key::new("count");
const UNBOUNDED: Key<Flag> = Key::new("unbounded");

const SEMANTIC: Key<Text> = Key::new("semantic");
const INDICES: Key<Numbers> = Key::new("indices");
const SYSTEM_VALUE: Key<Word<SystemValue>> = Key::new("system_value");
const INTERPOLATION: Key<Word<Interpolation>> = Key::new("interpolation");
const COLUMN: Key<Number> = Key::new("column");
const STREAM: Key<Number> = Key::new("stream");

macro_rules! with_resource_properties {
    ([$($before:expr),*], [$($after:expr),*]) => {
        &[
            $($before,)*
            KIND.required(), ACCESS.optional(), SCALAR.optional(), COMPONENTS.optional(), NORMALIZATION.optional(),
            SAMPLES.optional(), SIZE.optional(), ALIGNMENT.optional(), FEEDBACK.optional(), COHERENT.optional(),
            COUNTER.optional(),
            $($after),*
        ]
    };
}

pub(crate) const HEAP_PROPERTIES: &[Property] = with_resource_properties!([], [NON_UNIFORM.optional()]);

const fn signature_element(name: &'static str) -> OpInfo {
    const PROPERTIES: &[Property] = &[
        NAME.required(),
        SEMANTIC.required(),
        INDICES.required(),
        SYSTEM_VALUE.optional(),
        SCALAR.required(),
        COMPONENTS.required(),
        INTERPOLATION.optional(),
        REGISTER.optional(),
        COLUMN.optional(),
        STREAM.optional(),
        OWNER.optional(),
    ];
    OpInfo::declaration(name).properties(PROPERTIES).verify(verify_element)
}

operations! {
    pub enum Declaration in Dx {
        /// The entry point, with the properties of `hlsl.entry_point`, or the `patch_function` of a hull shader. It has no
        /// arguments and no result. In a library, an entry point has its `stage`.
        Function = control::FUNC.verify(verify_function).verify_reference(verify_patch_function).properties(&[
            NAME.required(), control::RESULT.optional(), THREADS.optional(), WAVE_SIZE.optional(),
            EARLY_DEPTH_STENCIL.optional(), HELPER_LANES.optional(), ROOT_SIGNATURE.optional(),
            INPUT_PRIMITIVE.optional(), INPUT_VERTICES.optional(), TOPOLOGY.optional(), OUTPUT_VERTICES.optional(),
            OUTPUT_PRIMITIVES.optional(), INSTANCES.optional(), DOMAIN.optional(), PARTITIONING.optional(),
            MAX_TESS_FACTOR_BITS.optional(), PATCH_FUNCTION.optional(), STAGE.optional(), LINK_NAME.optional(),
            PARAMETERS.optional(), crate::keys::NODE.optional(),
        ]),
        /// A function of another library, as `hlsl.external`.
        External = OpInfo::declaration("external").verify(|op| verify_signature(op.try_get(SIGNATURE)))
            .properties(&[NAME.required(), LINK_NAME.required(), SIGNATURE.optional()]),
        Subobject = hlsl_ir::subobject::SUBOBJECT,
        /// A resource or an array of `count` of them, at its registers. `scalar` and `components` describe a texel.
        /// `size` is the stride of a structured buffer or the size of a block of constants, in bytes. In a library it
        /// may have no `register` yet. `declared_type`, `block` and `used` are only for reflection.
        Resource = OpInfo::declaration("resource").verify(verify_resource).properties(with_resource_properties!(
            [NAME.required()],
            [
                REGISTER.optional(), SPACE.optional(), COUNT.optional(), UNBOUNDED.optional(), SOURCE_NAME.optional(),
                DECLARED_TYPE.optional(), BLOCK.optional(), USED.optional()
            ]
        )),
        /// An element of the input signature: a row of `components` scalars for each semantic index. Without a
        /// `register`, it is not packed.
        Input = signature_element("input"),
        /// An element of the output signature, described as an input is.
        Output = signature_element("output"),
        /// An element of the third signature: a patch constant, or an output of a mesh shader for each primitive.
        PatchOrPrimitive = signature_element("patch_or_primitive"),
        /// An array of numbers that is `groupshared`, or `constant` or `private` with its `initial` values. Or the
        /// `payload`, which is a struct of numbers, arrays and structs.
        Global = OpInfo::declaration("global").verify(verify_global)
            .properties(&[NAME.required(), MEMORY.required(), INITIAL.optional(), OWNER.optional(), LINKED.optional(), TYPE.required()]),
    }
}

fn verify_function(op: Op<'_>) -> Verdict {
    require!(op.block(0).argument_count() == 0 && !op.has(control::RESULT), "cannot have parameters or a result");
    require!(op.try_get(THREADS).is_none_or(|threads| threads.len() == 3), "needs three numbers for 'threads'");
    require!(op.try_get(WAVE_SIZE).is_none_or(|sizes| (1..=3).contains(&sizes.len())), "needs one to three wave sizes");
    hlsl_dialect::node::verify_description(op)?;
    verify_signature(op.try_get(PARAMETERS))
}

fn verify_patch_function<'c>(op: Op<'c>, target: Op<'c>) -> Verdict {
    require!(target.is(Declaration::Function) && target != op, "needs another function as its patch function");
    Ok(())
}

pub(crate) fn verify_resource_properties(op: Op<'_>) -> Verdict {
    let ResourceProperties { kind, access, component, components, feedback, counter, .. } = ResourceProperties::of(op);
    let has_texel = component.is_some() && (1..=4).contains(&components);
    require!(has_texel == kind.has_texels(), "needs a scalar and 1 to 4 components exactly if it has texels");
    require!(feedback.is_some() == kind.is_feedback(), "needs 'feedback' exactly if it is a feedback texture");
    require!(
        !counter || kind.is_structured() && access != Access::Read,
        "can only count in a writable structured buffer"
    );
    Ok(())
}

fn verify_resource(op: Op<'_>) -> Verdict {
    let binding = Binding::of(op);
    let fits = binding
        .count
        .is_none_or(|count| count > 0 && (!binding.is_bound() || binding.register.checked_add(count - 1).is_some()));
    require!(fits, "needs at least one register, and none past the last");
    verify_resource_properties(op)
}

fn verify_element(op: Op<'_>) -> Verdict {
    let element = SignatureElement::of(op);
    let Place { register, column } = element.place.unwrap_or(Place { register: 0, column: 0 });
    let fits = |first: u32, count: u32, limit| count > 0 && first.saturating_add(count) <= limit;
    require!(fits(register, element.rows(), SIGNATURE_REGISTERS), "needs rows within {SIGNATURE_REGISTERS} registers");
    require!(element.stream < STREAMS, "needs one of {STREAMS} streams");
    require!(fits(column, element.columns, 4), "needs components within the four of a register");
    Ok(())
}

fn verify_global(op: Op<'_>) -> Verdict {
    if op.get(MEMORY) == Space::Payload {
        require!(
            types::is_payload(op.get(TYPE)) && !op.has(INITIAL),
            "needs a struct of signless numbers, and no value"
        );
        return Ok(());
    }
    require!(flat_array(op.get(TYPE)).is_some(), "needs an array of signless numbers, not {}", op.get(TYPE));
    match (op.get(MEMORY), op.try_get(INITIAL)) {
        (Space::Groupshared, None) => Ok(()),
        (Space::Constant | Space::Private, Some(values)) => verify::literal(values, op.get(TYPE)),
        _ => Err("must be groupshared, or constant or private with a value for each element".to_owned()),
    }
}

/// The first three numbers of a list, with 0 for those that it lacks.
fn triple(numbers: &[u64]) -> [u32; 3] {
    [0, 1, 2].map(|index| numbers.get(index).map_or(0, |&number| number.try_into().unwrap_or(u32::MAX)))
}

fn unless<T: PartialEq>(value: T, default: T) -> Option<T> {
    (value != default).then_some(value)
}

impl EntryPoint {
    /// Reads a `dx.func`.
    pub fn of(function: Op<'_>) -> Self {
        let wave_size = |[minimum, maximum, preferred]: [u32; 3]| match maximum == minimum {
            true => WaveSize { minimum, maximum: 0, preferred: 0 },
            false => WaveSize { minimum, maximum, preferred },
        };
        Self {
            name: function.get(NAME).to_owned(),
            threads: function.try_get(THREADS).map(triple),
            wave_size: function.try_get(WAVE_SIZE).map(triple).map(wave_size),
            early_depth_stencil: function.has(EARLY_DEPTH_STENCIL),
            waves_include_helper_lanes: function.has(HELPER_LANES),
            root_signature: function.try_get(ROOT_SIGNATURE).map(str::to_owned),
            input_primitive: function.try_get(INPUT_PRIMITIVE),
            topology: function.try_get(TOPOLOGY),
            domain: function.try_get(DOMAIN),
            partitioning: function.try_get(PARTITIONING),
            input_vertices: function.try_get(INPUT_VERTICES).unwrap_or(0),
            output_vertices: function.try_get(OUTPUT_VERTICES).unwrap_or(0),
            output_primitives: function.try_get(OUTPUT_PRIMITIVES).unwrap_or(0),
            instances: function.try_get(INSTANCES).unwrap_or(1),
            max_tessellation_factor: function.try_get(MAX_TESS_FACTOR_BITS).map_or(64.0, f32::from_bits),
            node: hlsl_dialect::node::description(function),
        }
    }
}

impl Declaration {
    /// The kinds of signature elements, in the order of DXIL's signatures.
    pub const SIGNATURES: [Self; 3] = [Self::Input, Self::Output, Self::PatchOrPrimitive];
}

impl Binding {
    /// Reads a `dx.resource`.
    pub fn of(resource: Op<'_>) -> Self {
        let count = (!resource.has(UNBOUNDED)).then(|| resource.try_get(COUNT).unwrap_or(1));
        let register = resource.try_get(REGISTER);
        let space = resource.try_get(SPACE).unwrap_or(if register.is_some() { 0 } else { Self::UNBOUND });
        Self { space, register: register.unwrap_or(Self::UNBOUND), count }
    }

    /// Writes it to a `dx.resource`.
    pub fn store(self, resource: Op<'_>) {
        resource
            .with_optional(REGISTER, self.is_bound().then_some(self.register))
            .with_optional(SPACE, unless(self.space, if self.is_bound() { 0 } else { Self::UNBOUND }))
            .with_optional(COUNT, self.count.filter(|&count| count != 1))
            .with(UNBOUNDED, self.count.is_none());
    }
}

impl ResourceProperties {
    /// Reads a `dx.resource` or a `dx.create_handle_from_heap`.
    pub fn of(op: Op<'_>) -> Self {
        let number = |key| op.try_get::<Number>(key).unwrap_or(0);
        Self {
            kind: op.get(KIND),
            access: op.try_get(ACCESS).unwrap_or(Access::Read),
            component: op.try_get(SCALAR),
            components: number(COMPONENTS),
            normalization: op.try_get(NORMALIZATION),
            samples: number(SAMPLES),
            size: number(SIZE),
            alignment: number(ALIGNMENT),
            feedback: op.try_get(FEEDBACK),
            coherent: op.has(COHERENT),
            counter: op.has(COUNTER),
        }
    }

    /// The inverse of [`Self::of`].
    pub fn store(&self, op: Op<'_>) {
        op.with(KIND, self.kind)
            .with_optional(ACCESS, unless(self.access, Access::Read))
            .with_optional(SCALAR, self.component)
            .with_optional(COMPONENTS, unless(self.components, 0))
            .with_optional(NORMALIZATION, self.normalization)
            .with_optional(SAMPLES, unless(self.samples, 0))
            .with_optional(SIZE, unless(self.size, 0))
            .with_optional(ALIGNMENT, unless(self.alignment, 0))
            .with_optional(FEEDBACK, self.feedback)
            .with(COHERENT, self.coherent)
            .with(COUNTER, self.counter);
    }
}

impl SignatureElement {
    /// Reads a `dx.input`, `dx.output` or `dx.patch_or_primitive`.
    pub fn of(op: Op<'_>) -> Self {
        Self {
            semantic: op.get(SEMANTIC).to_owned(),
            indices: op.get(INDICES).iter().map(|&index| index as u32).collect(),
            system_value: op.try_get(SYSTEM_VALUE).unwrap_or(SystemValue::Arbitrary),
            scalar: op.get(SCALAR),
            columns: op.get(COMPONENTS),
            stream: op.try_get(STREAM).unwrap_or(0),
            interpolation: op.try_get(INTERPOLATION).unwrap_or(Interpolation::Undefined),
            place: op.try_get(REGISTER).map(|register| Place { register, column: op.try_get(COLUMN).unwrap_or(0) }),
        }
    }

    /// The inverse of [`Self::of`].
    pub fn store(&self, op: Op<'_>) {
        op.with(SEMANTIC, &self.semantic)
            .with(INDICES, &self.indices.iter().map(|&index| index.into()).collect::<Vec<_>>())
            .with_optional(SYSTEM_VALUE, unless(self.system_value, SystemValue::Arbitrary))
            .with(SCALAR, self.scalar)
            .with_optional(STREAM, unless(self.stream, 0))
            .with(COMPONENTS, self.columns)
            .with_optional(INTERPOLATION, unless(self.interpolation, Interpolation::Undefined))
            .with_optional(REGISTER, self.place.map(|place| place.register))
            .with_optional(COLUMN, self.place.and_then(|place| unless(place.column, 0)));
    }
}
