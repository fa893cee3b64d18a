//! LLVM's types, and the constants of each.

use super::{Module, Value, borrowed_text, c_string, filled};
use mlir_sys::*;
use std::marker::PhantomData;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub(crate) struct Type<'m>(LLVMTypeRef, PhantomData<&'m Module>);

pub(crate) enum TypeKind<'m> {
    Void,
    Integer(u32),
    Float(u32),
    Pointer { address_space: u32 },
    Array(u64, Type<'m>),
    Vector(u32, Type<'m>),
    Struct { name: Option<String>, fields: Vec<Type<'m>> },
    Function { result: Type<'m>, parameters: Vec<Type<'m>> },
    Other,
}

impl Module {
    pub(crate) fn void_type(&self) -> Type<'_> {
        Type::new(unsafe { LLVMVoidTypeInContext(self.context) })
    }

    pub(crate) fn integer_type(&self, bits: u32) -> Type<'_> {
        Type::new(unsafe { LLVMIntTypeInContext(self.context, bits) })
    }

    pub(crate) fn float_type(&self, bits: u32) -> Type<'_> {
        Type::new(unsafe {
            match bits {
                16 => LLVMHalfTypeInContext(self.context),
                32 => LLVMFloatTypeInContext(self.context),
                _ => LLVMDoubleTypeInContext(self.context),
            }
        })
    }

    pub(crate) fn pointer_type(&self) -> Type<'_> {
        self.pointer_type_in(0)
    }

    pub(crate) fn pointer_type_in(&self, address_space: u32) -> Type<'_> {
        Type::new(unsafe { LLVMPointerTypeInContext(self.context, address_space) })
    }

    pub(crate) fn find_struct(&self, name: &str) -> Option<Type<'_>> {
        let raw = unsafe { LLVMGetTypeByName2(self.context, c_string(name).as_ptr()) };
        (!raw.is_null()).then(|| Type::new(raw))
    }

    /// The struct of this name, which is made from `fields` if the module has none yet.
    pub(crate) fn struct_type<'m>(&'m self, name: &str, fields: &[Type<'m>]) -> Type<'m> {
        self.find_struct(name).unwrap_or_else(|| unsafe {
            let raw = LLVMStructCreateNamed(self.context, c_string(name).as_ptr());
            LLVMStructSetBody(raw, fields.as_ptr().cast_mut().cast(), fields.len() as u32, 0);
            Type::new(raw)
        })
    }

    pub(crate) fn integer(&self, bits: u32, value: u64) -> Value<'_> {
        self.integer_type(bits).constant(value)
    }
}

impl<'m> Type<'m> {
    pub(super) fn new(raw: LLVMTypeRef) -> Self {
        Self(raw, PhantomData)
    }

    pub(super) fn raw(self) -> LLVMTypeRef {
        self.0
    }

    pub(crate) fn array(self, length: u64) -> Self {
        Self::new(unsafe { LLVMArrayType2(self.0, length) })
    }

    pub(crate) fn vector(self, length: u32) -> Self {
        Self::new(unsafe { LLVMVectorType(self.0, length) })
    }

    /// The type of a function that returns this type.
    pub(crate) fn function(self, parameters: &[Self]) -> Self {
        Self::new(unsafe {
            LLVMFunctionType(self.0, parameters.as_ptr().cast_mut().cast(), parameters.len() as u32, 0)
        })
    }

    /// Whether this is an integer or float. It is quicker to ask than [`Self::kind`] of a struct.
    #[allow(non_upper_case_globals)]
    pub(crate) fn is_number(self) -> bool {
        matches!(
            unsafe { LLVMGetTypeKind(self.0) },
            LLVMTypeKind_LLVMIntegerTypeKind
                | LLVMTypeKind_LLVMHalfTypeKind
                | LLVMTypeKind_LLVMFloatTypeKind
                | LLVMTypeKind_LLVMDoubleTypeKind
        )
    }

    #[allow(non_upper_case_globals)]
    pub(crate) fn kind(self) -> TypeKind<'m> {
        let raw = self.0;
        let types = |raw: Vec<LLVMTypeRef>| raw.into_iter().map(Self::new).collect();
        unsafe {
            match LLVMGetTypeKind(raw) {
                LLVMTypeKind_LLVMVoidTypeKind => TypeKind::Void,
                LLVMTypeKind_LLVMIntegerTypeKind => TypeKind::Integer(LLVMGetIntTypeWidth(raw)),
                LLVMTypeKind_LLVMHalfTypeKind => TypeKind::Float(16),
                LLVMTypeKind_LLVMFloatTypeKind => TypeKind::Float(32),
                LLVMTypeKind_LLVMDoubleTypeKind => TypeKind::Float(64),
                LLVMTypeKind_LLVMPointerTypeKind => {
                    TypeKind::Pointer { address_space: LLVMGetPointerAddressSpace(raw) }
                }
                LLVMTypeKind_LLVMArrayTypeKind => {
                    TypeKind::Array(LLVMGetArrayLength2(raw), Self::new(LLVMGetElementType(raw)))
                }
                LLVMTypeKind_LLVMVectorTypeKind => {
                    TypeKind::Vector(LLVMGetVectorSize(raw), Self::new(LLVMGetElementType(raw)))
                }
                LLVMTypeKind_LLVMStructTypeKind => TypeKind::Struct {
                    name: (LLVMIsLiteralStruct(raw) == 0).then(|| borrowed_text(LLVMGetStructName(raw))),
                    fields: types(filled(LLVMCountStructElementTypes(raw), |to| LLVMGetStructElementTypes(raw, to))),
                },
                LLVMTypeKind_LLVMFunctionTypeKind => TypeKind::Function {
                    result: Self::new(LLVMGetReturnType(raw)),
                    parameters: types(filled(LLVMCountParamTypes(raw), |to| LLVMGetParamTypes(raw, to))),
                },
                _ => TypeKind::Other,
            }
        }
    }

    /// The integer or float of this type that has these bits.
    pub(crate) fn constant(self, bits: u64) -> Value<'m> {
        Value::new(match self.kind() {
            TypeKind::Integer(width) => unsafe { LLVMConstInt(self.0, bits & (u64::MAX >> (64 - width)), 0) },
            _ => unsafe { LLVMConstFPFromBits(self.0, &bits) },
        })
    }

    pub(crate) fn undefined(self) -> Value<'m> {
        Value::new(unsafe { LLVMGetUndef(self.0) })
    }

    /// The constant array of `elements`, which have this type.
    pub(crate) fn constant_array(self, elements: &[Value<'m>]) -> Value<'m> {
        Value::new(unsafe { LLVMConstArray2(self.0, elements.as_ptr().cast_mut().cast(), elements.len() as u64) })
    }

    /// The constant of this struct type.
    pub(crate) fn constant_struct(self, fields: &[Value<'m>]) -> Value<'m> {
        Value::new(unsafe { LLVMConstNamedStruct(self.0, fields.as_ptr().cast_mut().cast(), fields.len() as u32) })
    }
}
