//! What must hold of every type, expression and module, tried on seeded random ones.

use crate::random_programs::{Generator, random_shader};
use hlsl_ir::{Attribute, Context, Member, OwnedModule, Printing, Type};
use hlsl_language::{Options, Scalar, Target};
use hlsl_mlir::Extension;
use hlsl_pass_graph::Lowering;
use hlsl_resource_dialect::{Layout, Place, Rules, decoration};

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn ty<'c>(&mut self, context: &'c Context, depth: u32) -> Type<'c> {
        let scalar = self.pick(&[Scalar::F16, Scalar::F32, Scalar::F32, Scalar::U32, Scalar::Bool, Scalar::F64]);
        let mut length = || 1 + self.below(4) as u32;
        let (first, second) = (length(), length());
        match self.below(if depth == 0 { 3 } else { 5 }) {
            0 | 1 => context.vector(scalar, first),
            2 => context.matrix(scalar, first, second),
            3 => context.array(self.ty(context, depth - 1), Some(first)),
            _ => self.structure(context, depth - 1),
        }
    }

    fn structure<'c>(&mut self, context: &'c Context, depth: u32) -> Type<'c> {
        let member = |_| {
            let orientation: Option<(_, Attribute)> =
                (self.below(2) == 0).then(|| (decoration::ROW_MAJOR, context.unit()));
            Member::new("member", self.ty(context, depth), orientation)
        };
        let members: Vec<_> = (0..4).map(member).collect();
        context.structure("S", members)
    }

    /// An integer expression that is defined for all values of `a`, `b` and `c`.
    fn arithmetic(&mut self, depth: u32) -> String {
        if depth == 0 {
            return self.pick(&["a", "b", "c"]).to_owned();
        }
        let (left, right) = (self.arithmetic(depth - 1), self.arithmetic(depth - 1));
        let ty = self.pick(&["int", "uint", "int16_t", "uint16_t", "int64_t", "uint64_t"]);
        match self.below(5) {
            0 => format!("({ty})({left} {} (({right} & 7) + 1))", self.pick(&["/", "<<", ">>"])),
            1 => format!("({ty}){}({left}, {right})", self.pick(&["min", "max"])),
            2 => format!("({ty})({left} < {right} ? ~{left} : -{right})"),
            _ => format!("({ty})({left} {} {right})", self.pick(&["+", "-", "*", "&", "|", "^"])),
        }
    }
}

/// The offset and size of each scalar.
fn scalars<'c>(layout: &Layout<'c>, place: Place<'c>, start: u32, found: &mut Vec<(u32, u32)>) {
    let Some(scalar) = place.ty.scalar() else {
        for (offset, part) in (0..place.ty.part_count().unwrap()).map(|index| layout.part(place, index)) {
            scalars(layout, part, start + offset, found);
        }
        return;
    };
    found.extend(layout.scalar_offsets(place).iter().map(|offset| (start + offset, layout.scalar_size(scalar))));
}

#[test]
fn every_scalar_of_a_layout_is_aligned_and_has_bytes_of_its_own() {
    use Rules::*;
    let module = OwnedModule::new();
    for seed in 0..300 {
        let place = Place::new(Generator(seed).structure(module.module().context(), 2), false);
        let mut options = Options::default();
        options.native_16bit = seed % 2 == 0;
        for rules in [ConstantBuffer, Structured, Std140, Std430, RelaxedStd140, RelaxedStd430, Scalar] {
            let (layout, mut found) = (Layout::new(rules, Target::Spirv, &options), Vec::new());
            scalars(&layout, place, 0, &mut found);
            found.sort_unstable();
            let end = found
                .iter()
                .try_fold(0, |end, &(offset, size)| (offset >= end && offset % size == 0).then_some(offset + size));
            let size = layout.extent(place).size;
            assert!(end.is_some_and(|end| end <= size) && size <= layout.stride(place), "{rules:?}: {}", place.ty);
        }
    }
}

#[test]
fn an_expression_folds_to_what_it_computes() {
    for seed in 0..4 {
        let mut generator = Generator(seed);
        let values = [(); 3].map(|()| [generator.below(1 << 32), 0x8000_0000, 0xffff_ffff, 0x7fff][generator.below(4)]);
        let body: String =
            (0..40).map(|index| format!("Out[{index}] = (uint){};\n", generator.arithmetic(3))).collect();
        let shader = |[a, b, c]: [String; 3]| {
            format!(
                "StructuredBuffer<uint> In; // hlsl-run: In = {} {} {}
                RWStructuredBuffer<uint> Out; // hlsl-run: Out = 0*40
                [numthreads(1, 1, 1)] void main() {{ const int a = {a}; const uint b = {b}; const int64_t c = (int){c};\n{body}}}",
                values[0], values[1], values[2]
            )
        };
        let (loaded, constant) =
            (shader([0, 1, 2].map(|index| format!("In[{index}]"))), shader(values.map(|value| format!("{value}u"))));
        assert_eq!(crate::run(&constant, "-spirv"), crate::run(&loaded, "-spirv -Od"), "{constant}");
    }
}

#[test]
fn a_module_reads_back_as_it_was_printed() {
    for seed in 100..106 {
        let shader = random_shader(seed);
        for (flags, lowering) in [("", Lowering::Resource), ("", Lowering::Dx), ("-spirv", Lowering::Spirv)] {
            let owned = crate::lower(&shader, flags, lowering);
            let text = owned.module().print(Printing::Text);
            for printing in [Printing::Text, Printing::Bytecode] {
                let again =
                    OwnedModule::parse(Extension::NONE.dialects(), &owned.module().print(printing), "printed").unwrap();
                assert!(again.module().print(Printing::Text) == text, "{shader}");
            }
        }
    }
}
