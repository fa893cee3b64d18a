//! The operations, and the keys of their properties.

use crate::verify;
use hlsl_ir::property::{Flag, Key, NAME, Number, Reference, TYPE, Text, Word};
use hlsl_ir::{Effects, OpInfo, operations};
use hlsl_language::{AtomicOperation, Normalization};

/// The number in `register(…)`. Its class follows from the type.
pub const REGISTER: Key<Number> = Key::new("register");
/// The register space.
pub const REGISTER_SPACE: Key<Number> = Key::new("space");
/// Vulkan's binding number.
pub const BINDING: Key<Number> = Key::new("binding");
/// Vulkan's descriptor set.
pub const SET: Key<Number> = Key::new("set");
/// The Vulkan binding of the buffer's counter.
pub const COUNTER_BINDING: Key<Number> = Key::new("counter_binding");
/// The name in the source, where the symbol differs from it.
pub const SOURCE_NAME: Key<Text> = Key::new("source_name");
/// `globallycoherent`.
pub const COHERENT: Key<Flag> = Key::new("coherent");
/// `snorm` or `unorm`.
pub const NORMALIZATION: Key<Word<Normalization>> = Key::new("normalization");
/// A `cbuffer`, `tbuffer` or `$Globals`, whose members the source names directly.
pub const BLOCK: Key<Flag> = Key::new("block");
/// The source declares it inside a struct.
pub const MEMBER: Key<Flag> = Key::new("member");
/// `[[vk::push_constant]]`.
pub const PUSH_CONSTANT: Key<Flag> = Key::new("push_constant");
/// `[[vk::shader_record_ext]]` or `[[vk::shader_record_nv]]`.
pub const SHADER_RECORD: Key<Flag> = Key::new("shader_record");
/// `[[vk::combinedImageSampler]]`.
pub const COMBINED_IMAGE_SAMPLER: Key<Flag> = Key::new("combined_image_sampler");
/// `[[vk::input_attachment_index]]`.
pub const INPUT_ATTACHMENT: Key<Number> = Key::new("input_attachment");
/// `[[vk::image_format]]`, as written: `rgba8`.
pub const IMAGE_FORMAT: Key<Text> = Key::new("image_format");

/// The declaration that a handle comes from.
pub const DECLARATION: Key<Reference> = Key::new("declaration");
/// The index may differ between the lanes of a wave.
pub const NON_UNIFORM: Key<Flag> = Key::new("non_uniform");
/// What an atomic operation does.
pub const OPERATION: Key<Word<AtomicOperation>> = Key::new("operation");
/// The component that a gather takes.
pub const COMPONENT: Key<Number> = Key::new("component");
/// The level of detail is clamped to the levels that the texture and sampler allow.
pub const CLAMPED: Key<Flag> = Key::new("clamped");
/// The counter goes down, and not up.
pub const DECREMENT: Key<Flag> = Key::new("decrement");
/// In bytes.
pub const ALIGNMENT: Key<Number> = Key::new("alignment");

/// A row that reads a resource, and may give a residency status as its second result.
const fn read(name: &'static str) -> OpInfo {
    OpInfo::new(name).effects(Effects::Read).results_between(1, 2)
}

const fn write(name: &'static str) -> OpInfo {
    OpInfo::new(name).effects(Effects::Write).results(0)
}

operations! {
    /// The operations of the `resource` dialect.
    pub enum Resource in Resource {
        /// A resource, or an array of them of any dimensions, that the application binds. The order of declarations is
        /// the order in which they are given automatic bindings.
        Declare = OpInfo::declaration("declare")
            .properties(&[
                NAME.required(),
                TYPE.required(),
                SOURCE_NAME.optional(),
                REGISTER.optional(),
                REGISTER_SPACE.optional(),
                BINDING.optional(),
                SET.optional(),
                COUNTER_BINDING.optional(),
                BLOCK.optional(),
                MEMBER.optional(),
                COHERENT.optional(),
                NORMALIZATION.optional(),
                PUSH_CONSTANT.optional(),
                SHADER_RECORD.optional(),
                COMBINED_IMAGE_SAMPLER.optional(),
                INPUT_ATTACHMENT.optional(),
                IMAGE_FORMAT.optional(),
                hlsl_ir::inline_spirv::SPIRV_DECORATIONS.optional(),
            ])
            .verify(verify::declare),
        /// The value of a declared resource. With a `ui32` `index`, which counts through all dimensions, one element of
        /// a declared array. A buffer and its counter are one handle.
        Handle = OpInfo::new("handle")
            .optional_operands(&["index"])
            .properties(&[DECLARATION.required(), NON_UNIFORM.optional()])
            .verify(verify::handle)
            .verify_reference(verify::handle_declaration),
        /// An entry of `ResourceDescriptorHeap`, or of `SamplerDescriptorHeap` if the result is a sampler.
        HeapHandle = OpInfo::new("heap_handle")
            .operands(&["index"])
            .properties(&[NON_UNIFORM.optional(), COHERENT.optional(), NORMALIZATION.optional()])
            .verify(verify::heap_handle),

        /// Reads a scalar, vector or matrix, in memory form, from a buffer. The `path` is a list of `ui32` values. In a
        /// constant block it leads from the struct through members (as constants), elements, rows and components. In a
        /// structured buffer the element's index comes before those. In a byte-address buffer it is one offset in
        /// bytes, and the value is no matrix. So it is after the index, in a structured buffer that has only a stride. A
        /// second result is the residency status.
        Load = read("load").operands(&["buffer"]).indices("path").verify(verify::load),
        /// Writes what `resource.load` would read.
        Store = write("store").operands(&["buffer", "value"]).indices("path").verify(verify::store),
        /// Changes one scalar atomically, and gives what it was. The path is that of `resource.load`, or a texel's
        /// coordinate. The value is as wide as the scalar, and its own type decides whether `min` and `max` are signed.
        Atomic = write("atomic")
            .operands(&["resource", "value"])
            .optional_operands(&["comparison"])
            .indices("path")
            .results(1)
            .properties(&[OPERATION.required()])
            .verify(verify::atomic),
        /// Adds one to a structured buffer's counter and gives the count before, or with `decrement`, subtracts one and
        /// gives the count after.
        UpdateCounter = write("update_counter")
            .operands(&["buffer"])
            .results(1)
            .properties(&[DECREMENT.optional()])
            .verify(verify::update_counter),
        /// A pointer, for inline SPIR-V, to what a path leads to in a buffer.
        Address = OpInfo::new("address").operands(&["buffer"]).indices("path").verify(verify::address),
        /// Reads a scalar or vector at a `ui64` device address. Only Vulkan has this.
        LoadDevice = read("load_device")
            .operands(&["address"])
            .results(1)
            .properties(&[ALIGNMENT.required()])
            .verify(|op| verify::device(op, op.value())),
        /// Writes a scalar or vector at a `ui64` device address. Only Vulkan has this.
        StoreDevice = write("store_device")
            .operands(&["address", "value"])
            .properties(&[ALIGNMENT.required()])
            .verify(|op| verify::device(op, op.operand(1))),

        /// Reads a texel of a texture or typed buffer. The coordinate has a `ui32` for each axis and for the layer, and
        /// the offset an `si32` for each axis. A second result is the residency status.
        LoadTexel = read("load_texel")
            .operands(&["texture", "coordinate"])
            .optional_operands(&["level", "sample", "offset"])
            .verify(|op| verify::texel(op, op.value())),
        /// Writes a whole texel.
        StoreTexel = write("store_texel")
            .operands(&["texture", "coordinate", "value"])
            .optional_operands(&["sample"])
            .verify(|op| verify::writable(op).and_then(|()| verify::texel(op, op.operand(2)))),
        /// Filters a texture at a level of detail that comes from the coordinate's derivatives. It gives a texel, or
        /// with a `comparison` an `f32`. A second result is the residency status.
        Sample = read("sample")
            .effects(Effects::Convergent)
            .operands(&["texture", "sampler", "coordinate"])
            .optional_operands(&["comparison", "bias", "offset", "clamp"])
            .verify(verify::sample),
        /// As `resource.sample`, at a given `level` or with given gradients, so that no other lane matters.
        SampleExplicit = read("sample_explicit")
            .effects(Effects::Pure)
            .operands(&["texture", "sampler", "coordinate"])
            .optional_operands(&["comparison", "level", "gradient_x", "gradient_y", "offset", "clamp"])
            .verify(verify::sample_explicit),
        /// One component of each of the four texels that filtering would use, or with a `comparison` the outcome for
        /// each. With four offsets, each result component has its own. A second result is the residency status.
        Gather = read("gather")
            .effects(Effects::Pure)
            .operands(&["texture", "sampler", "coordinate"])
            .optional_operands(&["comparison", "offset", "offset1", "offset2", "offset3"])
            .properties(&[COMPONENT.required()])
            .verify(verify::gather),
        /// The four texels that filtering would use, as unconverted integers. A second result is the residency status.
        GatherRaw = read("gather_raw")
            .effects(Effects::Pure)
            .operands(&["texture", "sampler", "coordinate"])
            .optional_operands(&["offset"])
            .verify(verify::gather),
        /// The `f32` level of detail that `resource.sample` would use. The coordinate has no layer.
        LevelOfDetail = OpInfo::new("level_of_detail")
            .effects(Effects::Convergent)
            .operands(&["texture", "sampler", "coordinate"])
            .properties(&[CLAMPED.optional()])
            .verify(verify::level_of_detail),
        /// Records in a feedback texture what sampling `texture` would touch.
        WriteFeedback = write("write_feedback")
            .operands(&["feedback", "texture", "sampler", "coordinate"])
            .optional_operands(&["bias", "level", "gradient_x", "gradient_y", "clamp"])
            .verify(verify::write_feedback),

        /// A `ui32` for each axis of a texture (two for a cube) and for its layers. For a buffer, the number of elements,
        /// or of bytes in a byte-address buffer.
        Size = OpInfo::new("size").operands(&["resource"]).optional_operands(&["level"]).verify(verify::size),
        /// The number of a texture's mip levels. The `level` makes no difference to it, but lets DXIL answer this and a
        /// `resource.size` with one query.
        LevelCount = OpInfo::new("level_count")
            .operands(&["texture"])
            .optional_operands(&["level"])
            .verify(|op| verify::count(op, |handle| handle.kind.is_texture())),
        /// The number of a multisampled texture's samples.
        SampleCount = OpInfo::new("sample_count")
            .operands(&["texture"])
            .verify(|op| verify::count(op, |handle| handle.kind.is_multisampled())),
        /// The bytes from one element of a structured buffer to the next, in the target's layout.
        Stride = OpInfo::new("stride")
            .operands(&["buffer"])
            .verify(|op| verify::count(op, |handle| handle.kind.is_structured())),
        /// The position of a sample within a texel of a multisampled texture, as two `f32`.
        SamplePosition = OpInfo::new("sample_position").operands(&["texture", "sample"]).verify(verify::sample_position),
    }
}
