//! The metadata of a library: one entry for the library as a whole, one for each shader, and what each function takes.

use super::{Operand, Writer, tag};
use crate::library::Library;
use crate::{llvm, numbers};
use hlsl_dialect::{decoration, is_written, split_signature};
use hlsl_dx_dialect::keys;
use hlsl_ir::{Member, Op, TypeKind};
use hlsl_language::ShaderModel;

/// `functions` are those of the library, in its order, and `resources` the globals of its resources.
pub(crate) fn add_library<'m>(
    module: &'m llvm::Module,
    library: &Library,
    functions: &[(Op<'_>, llvm::Value<'m>)],
    resources: &[llvm::Value<'m>],
    payloads: &[(llvm::Type<'m>, Vec<u32>)],
) {
    let writer = Writer { module, shader: &library.whole };
    writer.add_versions();
    let resources = writer.name("dx.resources", writer.resources(resources));
    writer.name("dx.typeAnnotations", writer.function_annotations(functions));
    writer.name("dx.dxrPayloadAnnotations", writer.payload_annotations(payloads));

    let flags = library.whole.flags.0;
    let properties = writer.tagged([
        (tag::FLAGS, writer.integer(64, flags).filter(|_| flags != 0)),
        (tag::AUTO_BINDING_SPACE, writer.words(library.auto_binding_space)),
    ]);
    writer.name("dx.entryPoints", writer.node(&[None, writer.text(""), None, resources, properties]));

    let mut places: Vec<_> = (0..functions.len()).collect();
    places.sort_by_key(|&place| &library.functions[place].symbol);
    for place in places {
        let (function, (op, value)) = (&library.functions[place], functions[place]);
        let Some(shader) = &function.shader else { continue };
        let writer = Writer { module, shader };
        let properties = writer.properties(op.has(keys::PATCH_FUNCTION).then(|| functions[place + 1].1.into()));
        let operands = [Some(value.into()), writer.text(&function.symbol), writer.signatures(), None, properties];
        writer.name("dx.entryPoints", writer.node(&operands));
    }
}

impl<'m> Writer<'_, 'm> {
    /// A shader has its root signature in a part of the container. In a library it is here, from shader model 6.8 on.
    pub(super) fn root_signature(&self) -> Operand<'m> {
        let is_here = self.shader.in_library && self.shader.profile.model >= ShaderModel(6, 8);
        let (signature, byte) = (self.shader.root_signature.as_ref().filter(|_| is_here)?, self.module.integer_type(8));
        let bytes: Vec<_> = signature.to_bytes().into_iter().map(|bits| byte.constant(bits.into())).collect();
        self.node(&[Some(byte.constant_array(&bytes).into())])
    }

    /// What the types of LLVM do not say of parameters: their directions, their signs and the orientation of matrices.
    fn function_annotations(&self, functions: &[(Op<'_>, llvm::Value<'m>)]) -> Operand<'m> {
        const OF_FUNCTIONS: u32 = 1;
        const IN: u32 = 0;
        const OUT: u32 = 1;
        const INOUT: u32 = 2;

        let mut operands = vec![self.word(OF_FUNCTIONS)];
        for &(op, function) in functions {
            let (parameters, result) = split_signature(op.try_get(keys::PARAMETERS));
            let direction = |member: Member<'_>| match is_written(member) {
                true if member.decoration(decoration::OUT).is_some() => OUT,
                true => INOUT,
                false => IN,
            };
            let mut list = vec![self.parameter_annotation(result, OUT)];
            if function.parameters().count() > parameters.len() {
                list.insert(0, self.parameter_annotation(None, IN));
            }
            list.extend(
                parameters.into_iter().map(|member| self.parameter_annotation(Some(member), direction(member))),
            );
            operands.extend([Some(function.into()), self.node(&list)]);
        }
        self.node(&operands).filter(|_| !functions.is_empty())
    }

    /// The access qualifiers of each field of each payload.
    fn payload_annotations(&self, payloads: &[(llvm::Type<'m>, Vec<u32>)]) -> Operand<'m> {
        const OF_STRUCTS: u32 = 0;
        const ACCESS: u32 = 0;

        let mut operands = vec![self.word(OF_STRUCTS)];
        for (ty, masks) in payloads {
            let fields: Vec<_> = masks.iter().map(|&mask| self.words([ACCESS, mask])).collect();
            operands.extend([Some(ty.undefined().into()), self.node(&fields)]);
        }
        self.node(&operands).filter(|_| !payloads.is_empty() && self.shader.profile.model >= ShaderModel(6, 6))
    }

    fn parameter_annotation(&self, member: Option<Member<'_>>, direction: u32) -> Operand<'m> {
        use crate::program::annotations::{COLUMN_MAJOR, ROW_MAJOR, tag};

        let leaf = member.map(|member| member.ty.without_arrays());
        let is_row_major = member.is_some_and(|member| member.decoration(decoration::ROW_MAJOR).is_some());
        let matrix = match leaf.map(|leaf| leaf.kind()) {
            Some(TypeKind::Matrix { rows, columns, .. }) => {
                self.words([rows, columns, if is_row_major { ROW_MAJOR } else { COLUMN_MAJOR }])
            }
            _ => None,
        };
        let scalar = leaf.and_then(|leaf| self.word(numbers::component_type(leaf.scalar()?)));
        let empty = Some(self.module.metadata_node(&[]));
        self.node(&[
            self.word(direction),
            self.tagged([(tag::MATRIX, matrix), (tag::COMPONENT, scalar)]).or(empty),
            empty,
        ])
    }
}
