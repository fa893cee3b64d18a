//! Scalars, vectors and matrices at byte offsets, which are moved as the vectors that they are stored as.

use super::Lowering;
use super::address::{Address, Root, alignment_after};
use hlsl_ir::{Type, TypeKind, Value, Values};
use hlsl_resource_dialect::{ALIGNMENT, Resource, memory_form};
use smallvec::SmallVec;

/// Scalars that lie side by side.
struct Run {
    offset: u32,
    /// Their numbers in the value, counted row by row.
    scalars: SmallVec<[usize; 4]>,
}

impl<'c> Lowering<'c> {
    fn runs(&self, address: &Address<'c>) -> Vec<Run> {
        let layout = self.layout(address.root).expect("the root has a layout");
        let ty = address.place.ty;
        let size = layout.scalar_size(ty.expect_scalar());
        let longest = match ty.kind() {
            TypeKind::Matrix { rows: 2.., columns: columns @ 2.., .. } if address.place.row_major => columns,
            TypeKind::Matrix { rows: rows @ 2.., columns: 2.., .. } => rows,
            _ => 4,
        } as usize;
        let mut scalars: Vec<_> = layout.scalar_offsets(address.place).into_iter().zip(0..).collect();
        scalars.sort_unstable();
        let adjacent = scalars.chunk_by(|before, after| before.0 + size == after.0).flat_map(|run| run.chunks(longest));
        adjacent.map(|run| Run { offset: run[0].0, scalars: run.iter().map(|&(_, number)| number).collect() }).collect()
    }

    fn run_type(&self, stored: Type<'c>, run: &Run) -> Type<'c> {
        self.builder.context().vector(stored.expect_scalar(), run.scalars.len() as u32)
    }

    /// Vulkan needs every scalar to be aligned to its own size, whatever less the source promises.
    fn run_alignment(&self, promised: u32, address: &Address<'c>, run: &Run) -> u32 {
        let scalar = self.device_layout.scalar_size(address.place.ty.expect_scalar());
        alignment_after(promised, address.offset.wrapping_add(run.offset)).max(scalar)
    }

    /// Gives the value in memory form.
    pub(super) fn load_bytes(&mut self, address: &Address<'c>) -> Value<'c> {
        let stored = memory_form(address.place.ty);
        let mut scalars = Vec::new();
        for run in self.runs(address) {
            let (ty, offset) = (self.run_type(stored, &run), self.byte_offset(address, run.offset));
            let vector = match address.root {
                Root::Device { alignment } => {
                    let alignment = self.run_alignment(alignment, address, &run);
                    self.builder.create(Resource::LoadDevice, &[offset], &[ty]).with(ALIGNMENT, alignment).value()
                }
                _ => self.read(address.handle().expect("a buffer has a handle"), &[offset], ty),
            };
            if ty == stored {
                return vector;
            }
            scalars.extend(run.scalars.into_iter().zip(self.builder.parts(vector)));
        }
        scalars.sort_by_key(|&(number, _)| number);
        self.builder.assemble(stored, &mut scalars.into_iter().map(|(_, scalar)| scalar))
    }

    /// `value` is in memory form.
    pub(super) fn store_bytes(&mut self, address: &Address<'c>, value: Value<'c>) {
        let mut scalars = None;
        for run in self.runs(address) {
            let (ty, offset) = (self.run_type(value.ty(), &run), self.byte_offset(address, run.offset));
            let vector = if ty == value.ty() {
                value
            } else {
                let scalars = scalars.get_or_insert_with(|| self.builder.flatten(value));
                let parts: Values = run.scalars.iter().map(|&number| scalars[number]).collect();
                self.builder.construct(ty, &parts)
            };
            match address.root {
                Root::Device { alignment } => {
                    let alignment = self.run_alignment(alignment, address, &run);
                    self.builder.create(Resource::StoreDevice, &[offset, vector], &[]).set(ALIGNMENT, alignment);
                }
                _ => self.write(address.handle().expect("a buffer has a handle"), &[offset], vector),
            }
        }
    }
}
