//! Exports DXIL's numbered operations and the making of handles, as calls of `dx.op.*` functions.

use super::{Exporter, Symbol};
use crate::llvm::{self, Attribute, TypeKind, ValueKind};
use crate::numbers;
use hlsl_dx_dialect::{Form, Kind, Operation, ResourceProperties, Returns, keys};
use hlsl_ir::{Effects, Op, Result};
use hlsl_language::{Constant, Keyword, Scalar, ShaderModel};
use smallvec::SmallVec;

const CREATE_HANDLE: u32 = 57;
const CREATE_HANDLE_FOR_LIBRARY: u32 = 160;
const GET_MESH_PAYLOAD: u32 = 170;
const DISPATCH_MESH: u32 = 173;
const ANNOTATE_HANDLE: u32 = 216;
const CREATE_HANDLE_FROM_BINDING: u32 = 217;
const CREATE_HANDLE_FROM_HEAP: u32 = 218;

pub(super) const OF_BARRIERS: [Attribute; 2] = [Attribute::Known("noduplicate", 0), Attribute::Known("convergent", 0)];

type Arguments<'m> = SmallVec<[llvm::Value<'m>; 20]>;

/// How a function's name and a struct's name spell an overload.
fn suffix(scalar: Scalar) -> String {
    format!("{}{}", if scalar.is_float() { 'f' } else { 'i' }, scalar.bits())
}

fn overloaded_on(class: &str, payload: llvm::Type<'_>) -> String {
    let TypeKind::Struct { name: Some(name), .. } = payload.kind() else { unreachable!("a payload is a named struct") };
    format!("{class}.{name}")
}

fn attributes(form: &Form) -> Vec<Attribute> {
    let memory = match form.effects {
        _ if form.reads_memory => Some(Attribute::ONLY_READS),
        Effects::Pure => Some(Attribute::READS_NOTHING),
        Effects::Convergent if !form.is_wave => Some(Attribute::READS_NOTHING),
        _ => None,
    };
    if form.class.starts_with("barrier") {
        return OF_BARRIERS.to_vec();
    }
    // A derivative shares its function with `sin`, so only these can be told to LLVM.
    let convergent = form.is_wave.then_some(Attribute::Known("convergent", 0));
    let ends = matches!(form.class, "ignoreHit" | "acceptHitAndEndSearch").then_some(Attribute::Known("noreturn", 0));
    [memory, convergent, ends].into_iter().flatten().collect()
}

/// The validator refuses these of an infinite constant. Only export knows all that is constant, since LLVM's builder folds.
fn is_undefined_at_infinity(operation: Operation) -> bool {
    use Operation::{Acos, Asin, DerivCoarseX, DerivCoarseY, DerivFineX, DerivFineY, Log};
    matches!(operation, Asin | Acos | Log | DerivCoarseX | DerivCoarseY | DerivFineX | DerivFineY)
}

fn is_infinite(value: llvm::Value<'_>, scalar: Scalar) -> bool {
    value.kind() == ValueKind::Number && Constant::from_bits(scalar, value.bits()).to_f64().is_infinite()
}

impl<'c, 'm> Exporter<'_, 'c, 'm> {
    fn declare(
        &self,
        name: &str,
        result: llvm::Type<'m>,
        arguments: &[llvm::Value<'m>],
        attributes: &[Attribute],
    ) -> llvm::Value<'m> {
        let parameters: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        let function = self.module.add_function(&format!("dx.op.{name}"), result.function(&parameters));
        for attribute in attributes.iter().chain([&Attribute::Known("nounwind", 0)]) {
            self.module.add_attribute(function, attribute);
        }
        function
    }

    /// Calls the function of a class and overload. If it is new, `declare` gives its result and attributes.
    pub(super) fn call(
        &mut self,
        key: (&'static str, Option<Scalar>),
        arguments: &[llvm::Value<'m>],
        declare: impl FnOnce(&Self) -> (llvm::Type<'m>, Vec<Attribute>),
    ) -> llvm::Value<'m> {
        let function = self.functions.get(&key).copied().unwrap_or_else(|| {
            let (result, attributes) = declare(self);
            let overload = key.1.map(|scalar| format!(".{}", suffix(scalar))).unwrap_or_default();
            let function = self.declare(&format!("{}{overload}", key.0), result, arguments, &attributes);
            self.functions.insert(key, function);
            function
        });
        self.builder.call(function, arguments)
    }

    pub(super) fn operation(&mut self, op: Op<'c>, operation: Operation) -> Result {
        let form = operation.form();
        let overload = form.overload(op);
        let arguments = self.arguments(op, form);
        if is_undefined_at_infinity(operation) && overload.is_some_and(|scalar| is_infinite(arguments[1], scalar)) {
            return Err(op.error("this has no value at infinity"));
        }
        let call = self.call((form.class, overload), &arguments, |this| {
            (this.result_type(form, overload.unwrap_or(Scalar::U32)), attributes(form))
        });
        self.note_operation(op, operation, overload);

        // The validator refuses a precise operation of minimum precision.
        let may_be_precise = self.shader.native_16bit || overload != Some(Scalar::F16);
        if op.accepts(keys::FAST) && !op.has(keys::FAST) && may_be_precise {
            self.module.attach(call, "dx.precise", self.module.metadata_node(&[Some(self.word(1).into())]));
        }
        if let Returns::Overloaded | Returns::Scalar(_) = form.returns {
            self.values.insert(op.value(), call);
            return Ok(());
        }
        for (index, result) in (0..).zip(op.results()).filter(|(_, result)| result.is_used()) {
            self.values.insert(result, self.builder.extract(call, index));
        }
        Ok(())
    }

    fn arguments(&self, op: Op<'c>, form: &Form) -> Arguments<'m> {
        let mut arguments = Arguments::from_slice(&[self.word(form.opcode)]);
        let mut operands = 0;
        for parameter in form.parameters {
            arguments.push(match parameter.kind {
                Kind::Immediate(bits) => self.module.integer(bits, op.get(parameter.key()).into()),
                Kind::Element(_) => self.word(self.element_index(op) as u32),
                _ => {
                    operands += 1;
                    self.operand(op, operands - 1)
                }
            });
        }
        if let Some((signature, _)) = form.element() {
            self.bound_element(op, signature, &mut arguments);
        }
        arguments
    }

    pub(super) fn element_index(&self, op: Op<'c>) -> usize {
        let Symbol::Element(index) = self.symbol(op) else { unreachable!("the verifier checks what is named") };
        index
    }

    /// The resource's place in the shader's list, and its number within its class.
    pub(super) fn resource_index(&self, handle: Op<'c>) -> (usize, u32) {
        let Symbol::Resource { index, id } = self.symbol(handle) else {
            unreachable!("the verifier checks what is named")
        };
        (index, id)
    }

    fn result_type(&self, form: &Form, overload: Scalar) -> llvm::Type<'m> {
        let fields: Vec<_> = form.results(overload, self.shader.native_16bit).map(|field| self.scalar(field)).collect();
        let name = match form.returns {
            Returns::Nothing => return self.module.void_type(),
            Returns::Overloaded | Returns::Scalar(_) => return fields[0],
            Returns::Texel => format!("ResRet.{}", suffix(overload)),
            Returns::Register if fields.len() == 8 => format!("CBufRet.{}.8", suffix(overload)),
            Returns::Register => format!("CBufRet.{}", suffix(overload)),
            Returns::Four => format!("four{}", suffix(overload)),
            Returns::Struct(name, ..) => name.to_owned(),
        };
        self.module.struct_type(&format!("dx.types.{name}"), &fields)
    }

    /// The one call that a shader may have of it, at the function's start.
    pub(super) fn get_mesh_payload(&self, payload: llvm::Type<'m>) -> llvm::Value<'m> {
        let (pointer, arguments) = (self.module.pointer_type(), [self.word(GET_MESH_PAYLOAD)]);
        let function =
            self.declare_overloaded("getMeshPayload", payload, pointer, &arguments, &[Attribute::ONLY_READS]);
        self.builder.at_entry(|builder| builder.call(function, &arguments))
    }

    pub(super) fn dispatch_mesh(&self, op: Op<'c>) {
        let payload = self.memories[&op.operand(3)];
        let arguments =
            [self.word(DISPATCH_MESH), self.operand(op, 0), self.operand(op, 1), self.operand(op, 2), payload.address];
        self.call_overloaded("dispatchMesh", payload.ty, self.module.void_type(), &arguments, &[]);
    }

    fn handle_call(
        &mut self,
        class: &'static str,
        memory: Attribute,
        arguments: &[llvm::Value<'m>],
    ) -> llvm::Value<'m> {
        let module = self.module;
        self.call((class, None), arguments, |_| {
            (module.struct_type("dx.types.Handle", &[module.pointer_type()]), vec![memory])
        })
    }

    pub(super) fn constant_struct(&self, name: &str, fields: &[llvm::Value<'m>]) -> llvm::Value<'m> {
        let types: SmallVec<[_; 4]> = fields.iter().map(|field| field.ty()).collect();
        self.module.struct_type(name, &types).constant_struct(fields)
    }

    pub(super) fn flag(&self, value: bool) -> llvm::Value<'m> {
        self.module.integer(1, value.into())
    }

    pub(super) fn create_handle(&mut self, op: Op<'c>) -> llvm::Value<'m> {
        let (index, id) = self.resource_index(op);
        let (binding, properties) = (self.shader.resources[index].binding, self.shader.resources[index].properties);
        if self.shader.in_library {
            return self.create_library_handle(op, index);
        }
        self.note_handle(&properties, false);
        let class = self.module.integer(8, properties.class().index() as u64);
        let register = self.in_range(self.operand(op, 0), binding.register..=binding.last_register());
        let non_uniform = self.flag(op.has(keys::NON_UNIFORM));
        if self.shader.profile.model < ShaderModel(6, 6) {
            let arguments = [self.word(CREATE_HANDLE), class, self.word(id), register, non_uniform];
            return self.handle_call("createHandle", Attribute::ONLY_READS, &arguments);
        }
        let [first, last, space] = [binding.register, binding.last_register(), binding.space].map(|n| self.word(n));
        let range = self.constant_struct("dx.types.ResBind", &[first, last, space, class]);
        let arguments = [self.word(CREATE_HANDLE_FROM_BINDING), range, register, non_uniform];
        let handle = self.handle_call("createHandleFromBinding", Attribute::READS_NOTHING, &arguments);
        self.annotate(handle, &properties)
    }

    /// A library names a resource by its global, since linking may yet bind it.
    fn create_library_handle(&mut self, op: Op<'c>, index: usize) -> llvm::Value<'m> {
        /// The index of a `getelementptr` is signed.
        const UNBOUNDED: u32 = 1 << 31;

        let (properties, global) = (self.shader.resources[index].properties, self.linkage.resources[index]);
        let (mut ty, mut address) = (global.value_type(), global);
        if let TypeKind::Array(_, element) = ty.kind() {
            let count = self.shader.resources[index].binding.count.unwrap_or(UNBOUNDED);
            address = self.builder.part(ty, global, [self.below(self.operand(op, 0), count)].into_iter());
            ty = element;
            if op.has(keys::NON_UNIFORM) && address.kind() == llvm::ValueKind::Instruction {
                self.module.attach(address, "dx.nonuniform", self.module.metadata_node(&[Some(self.word(1).into())]));
            }
        }
        let arguments = [self.word(CREATE_HANDLE_FOR_LIBRARY), self.builder.load(ty, address)];
        let handle = self.module.struct_type("dx.types.Handle", &[self.module.pointer_type()]);
        let handle = self.call_overloaded("createHandleForLib", ty, handle, &arguments, &[Attribute::ONLY_READS]);
        if self.shader.profile.model < ShaderModel(6, 6) {
            return handle;
        }
        self.note_handle(&properties, false);
        self.annotate(handle, &properties)
    }

    /// Calls the function of a class that is overloaded on a struct.
    pub(super) fn call_overloaded(
        &self,
        class: &str,
        overload: llvm::Type<'m>,
        result: llvm::Type<'m>,
        arguments: &[llvm::Value<'m>],
        attributes: &[Attribute],
    ) -> llvm::Value<'m> {
        self.builder.call(self.declare_overloaded(class, overload, result, arguments, attributes), arguments)
    }

    fn declare_overloaded(
        &self,
        class: &str,
        overload: llvm::Type<'m>,
        result: llvm::Type<'m>,
        arguments: &[llvm::Value<'m>],
        attributes: &[Attribute],
    ) -> llvm::Value<'m> {
        let name = overloaded_on(class, overload);
        let known = self.module.find_function(&format!("dx.op.{name}"));
        known.unwrap_or_else(|| self.declare(&name, result, arguments, attributes))
    }

    pub(super) fn create_handle_from_heap(&mut self, op: Op<'c>) -> llvm::Value<'m> {
        let properties = ResourceProperties::of(op);
        self.note_handle(&properties, true);
        let [sampler, non_uniform] =
            [properties.kind.is_sampler(), op.has(keys::NON_UNIFORM)].map(|set| self.flag(set));
        let arguments = [self.word(CREATE_HANDLE_FROM_HEAP), self.operand(op, 0), sampler, non_uniform];
        let handle = self.handle_call("createHandleFromHeap", Attribute::READS_NOTHING, &arguments);
        self.annotate(handle, &properties)
    }

    fn annotate(&mut self, handle: llvm::Value<'m>, properties: &ResourceProperties) -> llvm::Value<'m> {
        let words = numbers::annotation(properties).map(|word| self.word(word));
        let arguments =
            [self.word(ANNOTATE_HANDLE), handle, self.constant_struct("dx.types.ResourceProperties", &words)];
        self.handle_call("annotateHandle", Attribute::READS_NOTHING, &arguments)
    }
}
