//! Gives every resource its descriptor set and binding, as DXC does, and makes arrays of the descriptor heaps.
//!
//! ```text
//! resource.declare @Albedo register(0) : …    resource.declare @Albedo register(0) binding(0) set(0) : …
//! resource.declare @Queue : …            =>   resource.declare @Queue binding(1) set(0) counter_binding(2) : …
//! ```
//!
//! `[[vk::binding]]` and registers come first, and may overlap. The rest take the lowest free bindings in the order of
//! declaration, used or not. The counters of `RWStructuredBuffer`s follow in the order of use, and the heaps come last.
//! With stable bindings, every counter and heap keeps a binding free, in the order of declaration.

mod flatten;

use crate::names::Names;
use hlsl_ir::property::{NAME, TYPE};
use hlsl_ir::{Builder, Module, Op, Result, Type, TypeKind};
use hlsl_language::{DescriptorBinding, GLOBALS, Options, RegisterClass, ResourceKind, VulkanOptions};
use hlsl_resource_dialect::*;
use rustc_hash::FxHashMap;

pub(crate) fn check(module: Module<'_>, _: &Options) -> Result {
    module.body().try_walk(&mut |op| match op.kind() {
        Some(Resource::Declare) if has_descriptor(op) && !(op.has(BINDING) && op.has(SET)) => {
            Err(op.error("this resource has no descriptor"))
        }
        Some(Resource::HeapHandle) => Err(op.error("this heap has no descriptor")),
        _ => Ok(()),
    })
}

pub(crate) fn run(module: Module<'_>, options: &Options) -> Result {
    let declarations: Vec<_> = module.declarations(Resource::Declare).filter(|&op| has_descriptor(op)).collect();
    let Uses { counted, heap_handles } = Uses::of(module);
    let default_set = options.auto_binding_space.unwrap_or(0);
    // As in DXC, one struct of resources is enough to flatten every array.
    let flattens = options.vulkan.flatten_resource_arrays || declarations.iter().any(|op| op.has(MEMBER));
    let mut sets = Sets { options: &options.vulkan, default_set, flattens, taken: FxHashMap::default() };

    let vulkan = &options.vulkan;
    for place in [vulkan.resource_heap_binding, vulkan.sampler_heap_binding, vulkan.counter_heap_binding] {
        place.into_iter().for_each(|place| sets.take(place, 1));
    }
    declarations.iter().try_for_each(|&declaration| sets.assign_explicit(declaration))?;
    let always_counts =
        |&op: &Op<'_>| matches!(handle_of(op).kind, ResourceKind::AppendBuffer | ResourceKind::ConsumeBuffer);
    let may_count =
        |&op: &Op<'_>| options.stable_bindings && handle_of(op).kind.is_structured() && handle_of(op).is_writable();
    for &counter in declarations.iter().filter(|op| always_counts(op) || may_count(op)).chain(&counted) {
        if let Some(binding) = counter.try_get(COUNTER_BINDING) {
            sets.take(DescriptorBinding { set: sets.set_of(counter), binding }, sets.width(counter));
        }
    }
    for &declaration in &declarations {
        sets.assign_automatic(declaration);
        if always_counts(&declaration) {
            sets.assign_counter(declaration);
        }
    }
    for declaration in declarations.into_iter().filter(|op| may_count(op) && !op.has(COUNTER_BINDING)) {
        sets.assign_counter(declaration);
        if !counted.contains(&declaration) {
            declaration.with_optional(COUNTER_BINDING, None);
        }
    }
    counted.into_iter().for_each(|declaration| sets.assign_counter(declaration));
    sets.declare_heaps(module, heap_handles, options.stable_bindings);
    if flattens { flatten::run(module) } else { Ok(()) }
}

pub(crate) fn has_descriptor(declaration: Op<'_>) -> bool {
    !declaration.has(PUSH_CONSTANT) && !declaration.has(SHADER_RECORD)
}

pub(crate) fn handle_of(declaration: Op<'_>) -> Handle<'_> {
    Handle::of(declaration.get(TYPE).without_arrays()).expect("a declaration has a handle's type")
}

/// How many resources a declaration has: `None` for one that is not an array, and `Some(None)` if it is unbounded.
pub(crate) fn array_length(ty: Type<'_>) -> Option<Option<u32>> {
    let TypeKind::Array { length, element } = ty.kind() else { return None };
    Some(length.zip(array_length(element).unwrap_or(Some(1))).map(|(outer, inner)| outer.saturating_mul(inner)))
}

struct Uses<'c> {
    /// The declarations whose counters are updated, perhaps more than once each.
    counted: Vec<Op<'c>>,
    heap_handles: Vec<Op<'c>>,
}

impl<'c> Uses<'c> {
    fn of(module: Module<'c>) -> Self {
        let symbols = module.symbols();
        let mut uses = Self { counted: Vec::new(), heap_handles: Vec::new() };
        module.body().walk(&mut |op| match op.kind() {
            Some(Resource::HeapHandle) => uses.heap_handles.push(op),
            Some(Resource::UpdateCounter) => {
                let handle = op.operand(0).defined_by(Resource::Handle);
                uses.counted.extend(handle.map(|handle| symbols[handle.get(DECLARATION)]));
            }
            _ => {}
        });
        uses
    }
}

struct Sets<'o> {
    options: &'o VulkanOptions,
    default_set: u32,
    /// Whether each element of a bounded array has a binding of its own.
    flattens: bool,
    /// By set.
    taken: FxHashMap<u32, Occupancy>,
}

impl Sets<'_> {
    fn take(&mut self, DescriptorBinding { set, binding }: DescriptorBinding, width: u32) {
        self.taken.entry(set).or_default().take(binding.into()..binding.saturating_add(width).into());
    }

    /// Takes the first `width` free bindings in a row, from `binding` on.
    fn take_next(&mut self, set: u32, binding: u32, width: u32) -> DescriptorBinding {
        let binding = self.taken.entry(set).or_default().first_free(binding.into(), width.into()) as u32;
        let place = DescriptorBinding { set, binding };
        self.take(place, width);
        place
    }

    fn width(&self, declaration: Op<'_>) -> u32 {
        array_length(declaration.get(TYPE)).flatten().filter(|_| self.flattens).unwrap_or(1)
    }

    fn set_of(&self, declaration: Op<'_>) -> u32 {
        let space = declaration.try_get(REGISTER_SPACE).filter(|_| !declaration.has(BINDING));
        declaration.try_get(SET).or(space).unwrap_or(self.default_set)
    }

    /// What `-fvk-*-shift` adds. The last flag that applies stands.
    fn shift(&self, declaration: Op<'_>, set: u32) -> i32 {
        let combined = declaration.has(COMBINED_IMAGE_SAMPLER);
        let class = if combined { RegisterClass::ShaderResource } else { handle_of(declaration).register_class() };
        let mut shifts = self.options.shifts.iter().filter(|shift| shift.space.is_none_or(|space| space == set));
        shifts.rfind(|shift| shift.class == class).map_or(0, |shift| shift.amount)
    }

    fn automatic_start(&self, declaration: Op<'_>, set: u32) -> u32 {
        if self.options.shift_automatic_bindings { self.shift(declaration, set).max(0) as u32 } else { 0 }
    }

    fn assign_explicit(&mut self, declaration: Op<'_>) -> Result {
        let set = self.set_of(declaration);
        let globals = self.options.globals_binding.filter(|_| declaration.get(NAME) == GLOBALS);
        let place = match (globals, declaration.try_get(BINDING), declaration.try_get(REGISTER)) {
            // As in DXC, this one does not keep others away from its binding.
            (Some(DescriptorBinding { set, binding }), ..) => {
                let binding = binding.saturating_add(self.automatic_start(declaration, set));
                bind(declaration, DescriptorBinding { set, binding });
                return Ok(());
            }
            _ if !self.options.register_bindings.is_empty() => self.mapped_register(declaration)?,
            (_, Some(binding), _) => DescriptorBinding { set, binding },
            (_, _, Some(register)) => {
                let binding = register.checked_add_signed(self.shift(declaration, set));
                DescriptorBinding {
                    set,
                    binding: binding.ok_or_else(|| declaration.error("the shifted binding is out of range"))?,
                }
            }
            _ => return Ok(()),
        };
        self.take(place, self.width(declaration));
        bind(declaration, place);
        Ok(())
    }

    fn mapped_register(&self, declaration: Op<'_>) -> Result<DescriptorBinding> {
        let name = declaration.get(NAME);
        let Some(register) = declaration.try_get(REGISTER) else {
            let needed = if name == GLOBALS { "-fvk-bind-globals" } else { "a register" };
            return Err(declaration.error(format!("with -fvk-bind-register, '{name}' needs {needed}")));
        };
        let class = handle_of(declaration).register_class();
        let space = declaration.try_get(REGISTER_SPACE).unwrap_or(self.default_set);
        let mut mappings = self.options.register_bindings.iter();
        let mapping =
            mappings.rfind(|mapping| (mapping.class, mapping.register, mapping.space) == (class, register, space));
        let missing = || declaration.error(format!("no -fvk-bind-register names {class}{register} in space {space}"));
        mapping.map(|mapping| mapping.descriptor).ok_or_else(missing)
    }

    fn assign_automatic(&mut self, declaration: Op<'_>) {
        if !declaration.has(BINDING) {
            let set = self.set_of(declaration);
            bind(declaration, self.take_next(set, self.automatic_start(declaration, set), self.width(declaration)));
        }
    }

    fn assign_counter(&mut self, declaration: Op<'_>) {
        if !declaration.has(COUNTER_BINDING) {
            let place = self.take_next(declaration.get(SET), 0, self.width(declaration));
            declaration.set(COUNTER_BINDING, place.binding);
        }
    }

    /// Declares an unbounded array for each type that comes from a heap. All those of one heap share a binding.
    fn declare_heaps<'c>(&mut self, module: Module<'c>, handles: Vec<Op<'c>>, is_stable: bool) {
        let is_sampler = |op: &Op<'_>| Handle::of_value(op.value()).kind.is_sampler();
        let counts = |op: &Op<'_>| op.value().uses().iter().any(|user| user.op.is(Resource::UpdateCounter));
        let options = self.options;
        let [resources, samplers, counters] = [
            (options.resource_heap_binding, !handles.iter().all(is_sampler)),
            (options.sampler_heap_binding, handles.iter().any(is_sampler)),
            (options.counter_heap_binding, handles.iter().any(counts)),
        ]
        .map(|(given, needed)| given.or_else(|| (needed || is_stable).then(|| self.take_next(0, 0, 1))));

        let mut names: Names =
            if handles.is_empty() { Names::default() } else { module.symbols().into_keys().collect() };
        let mut arrays = FxHashMap::default();
        for op in handles {
            let ty = op.value().ty();
            let array = *arrays.entry((ty, op.has(COHERENT))).or_insert_with(|| {
                let (name, heap) = if is_sampler(&op) {
                    ("SamplerDescriptorHeap", samplers)
                } else {
                    ("ResourceDescriptorHeap", resources)
                };
                let builder = Builder::new(op.function().map_or(module.body().end(), Op::before), op.location());
                let array = builder.create(Resource::Declare, &[], &[]).with_properties_of(op);
                heap.into_iter().for_each(|heap| bind(array, heap));
                array.with(NAME, &names.unique(name)).with(TYPE, module.context().array(ty, None))
            });
            if let Some(counters) = counters.filter(|_| counts(&op)) {
                array.set(COUNTER_BINDING, counters.binding);
            }
            let index = [("index", Some(op.operand(0)))];
            let handle = Builder::before(op).create_with_optional(Resource::Handle, &[], &index, &[ty]);
            op.replace_with(&handle.with_properties_of(op).with(DECLARATION, array.get(NAME)).results());
        }
    }
}

fn bind(declaration: Op<'_>, DescriptorBinding { set, binding }: DescriptorBinding) {
    declaration.with(SET, set).set(BINDING, binding);
}

/// The set of a declaration's counter, which is that of the buffer unless `-fvk-bind-counter-heap` says otherwise.
pub(crate) fn counter_set(declaration: Op<'_>, options: &VulkanOptions) -> u32 {
    let heap = options.counter_heap_binding.filter(|_| declaration.get(NAME).starts_with("ResourceDescriptorHeap"));
    heap.map_or_else(|| declaration.get(SET), |heap| heap.set)
}
