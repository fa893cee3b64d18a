//! Declares the cells of an `alloca`, a global or a payload.

use crate::function::Importer;
use crate::reference::{Base, Reference, Slot};
use crate::types::Number;
use crate::unit::Unit;
use crate::{Result, malformed};
use hlsl_dialect::{Hlsl, INITIAL, OWNER, SPACE};
use hlsl_dxil::bitcode::{self, Constant, Instruction, Type, TypeId};
use hlsl_ir::property::TYPE;
use hlsl_ir::{Member, Op, Space, Value};
use std::collections::BTreeMap;

const GROUPSHARED: u32 = 3;
/// No device gives a thread or a group so much.
const MOST_BYTES: u64 = 1 << 26;

#[derive(Clone, Copy)]
pub(crate) struct Storage<'c> {
    pub cell: Number,
    /// In bytes.
    pub size: u32,
    /// Whether all that it holds is bytes, so that nothing says how a copy of a part of it is aligned.
    pub is_bytes: bool,
    ty: hlsl_ir::Type<'c>,
    global: Option<Op<'c>>,
}

pub(crate) struct Object<'c> {
    pub storage: Storage<'c>,
    /// A pointer to all of it.
    pub whole: Value<'c>,
    /// The pointers and handles that it holds, by their offsets.
    pub slots: BTreeMap<u32, Slot<'c>>,
}

impl<'c> Unit<'_, 'c> {
    fn storage(&self, ty: TypeId, count: u64, space: Space) -> Result<Storage<'c>> {
        let (numbers, size) = (self.types.numbers_in(ty), count.saturating_mul(self.types.size(ty).into()));
        if size > MOST_BYTES {
            return Err(format!("a variable of more than {MOST_BYTES} bytes is not supported"));
        }
        let cell = match numbers[..] {
            // Vulkan compares and exchanges only integers.
            [only] if space == Space::Groupshared && only.size >= 4 && only.bits >= 32 && self.exchanges() => {
                Number::of(only.scalar.unsigned())
            }
            [only] if !only.is_narrow() && only.bits > 1 => only,
            _ => numbers
                .iter()
                .find(|number| number.size == 2 && !number.is_narrow())
                .map_or(Number::WORD, |half| Number::of(half.scalar.unsigned())),
        };
        let is_struct = matches!(self.source.ty(ty), Type::Struct { .. });
        Ok(Storage { is_bytes: numbers == [Number::BYTE], ..self.cells(cell, size as u32, is_struct) })
    }

    /// A struct stays one, around its cells, since it may be a payload.
    pub(super) fn cells(&self, cell: Number, size: u32, is_struct: bool) -> Storage<'c> {
        let (context, count) = (self.context(), size.div_ceil(cell.size));
        let scalar = context.scalar(cell.scalar);
        let cells = if count > 1 { context.array(scalar, Some(count)) } else { scalar };
        let ty = if is_struct { context.structure("Cells", [Member::new("cells", cells, [])]) } else { cells };
        Storage { cell, size, is_bytes: false, ty, global: None }
    }

    /// Whether any instruction needs a compare and exchange.
    fn exchanges(&self) -> bool {
        let bodies = self.source.functions.iter().flat_map(|function| &function.body);
        bodies.flat_map(|body| &body.instructions).any(|(instruction, _)| match *instruction {
            Instruction::Atomic { code, .. } => super::atomics::needs_loop(code),
            ref other => matches!(other, Instruction::CompareExchange { .. }),
        })
    }

    fn declare_storage(&mut self, name: &str, storage: Storage<'c>, space: Space) -> (Storage<'c>, Op<'c>) {
        let global = self.declare(Hlsl::Global, name).with(TYPE, storage.ty).with(SPACE, space);
        (Storage { global: Some(global), ..storage }, global)
    }

    /// Declares a mesh shader's payload, of its type if the code names that.
    pub fn declare_payload(&mut self, entry_point: Op<'c>, ty: Option<TypeId>, size: u32) -> Result<Storage<'c>> {
        let size = ty.map_or(size, |ty| self.types.size(ty));
        let storage = match ty {
            Some(ty) => self.storage(ty, 1, Space::Payload)?,
            None if u64::from(size) > MOST_BYTES => return Err(malformed("the payload is too large")),
            None if size % 4 == 2 => self.cells(Number::of(hlsl_language::Scalar::U16), size, true),
            None => self.cells(Number::WORD, size, true),
        };
        let (storage, global) = self.declare_storage("payload", storage, Space::Payload);
        global.with_optional(OWNER, self.owner(entry_point));
        Ok(storage)
    }

    fn declare_global(&mut self, place: u32) -> Result<Storage<'c>> {
        let global = &self.source.globals[place as usize];
        let name = global.name.trim_start_matches('\u{1}');
        let space = match (global.address_space, global.initializer) {
            (GROUPSHARED, _) => Space::Groupshared,
            (_, None) => return Err(format!("the variable '{}' is used, but is not defined", name.escape_debug())),
            _ if global.constant => Space::Constant,
            _ => Space::Private,
        };
        let link_name = (global.initializer.is_none() && self.options.profile.is_library()).then_some(name);
        // DXC's names are mangled, as `?name@@type`.
        let name = name.strip_prefix('?').and_then(|mangled| mangled.split('@').next()).unwrap_or(name);
        let (storage, declaration) = self.declare_storage(name, self.storage(global.ty, 1, space)?, space);
        declaration.with_optional(hlsl_dialect::LINK_NAME, link_name);
        if let Some(initializer) = global.initializer.filter(|_| space != Space::Groupshared) {
            let size = storage.cell.size as usize;
            let mut bytes = vec![0; size * storage.ty.scalar_count() as usize];
            self.serialize(initializer, storage.cell, &mut bytes)?;
            let cells: Vec<_> = bytes
                .chunks(size)
                .map(|cell| cell.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)))
                .collect();
            let initial = Some(&cells[..]).filter(|cells| cells.iter().any(|&bits| bits != 0));
            declaration.with_optional(INITIAL, initial);
        }
        self.globals.insert(place, storage);
        Ok(storage)
    }

    /// Writes a constant at the start of some zeros.
    fn serialize(&self, value: bitcode::Value, cell: Number, bytes: &mut [u8]) -> Result {
        let write = |ty: TypeId, bits: u64, bytes: &mut [u8]| {
            let number = self.types.number(ty)?;
            let own = hlsl_language::Constant::from_bits(number.scalar, bits & number.mask());
            let stored = if number == cell { own } else { own.cast(number.stored()) }.bits().to_le_bytes();
            bytes.iter_mut().zip(&stored[..number.size as usize]).for_each(|(byte, &new)| *byte = new);
            Ok(())
        };
        let part = |index: usize, length: usize| {
            let part = self.types.part(value.ty, index as u32).map(|(ty, offset)| (ty, offset as usize));
            part.filter(|&(_, offset)| offset <= length).ok_or_else(|| malformed("a constant does not suit its type"))
        };
        match self.source.constant(value) {
            Some(Constant::Zero | Constant::Undefined) => Ok(()),
            Some(&Constant::Integer(number)) => write(value.ty, number as u64, bytes),
            Some(&Constant::Float(bits)) => write(value.ty, bits, bytes),
            Some(Constant::Data(elements)) => elements.iter().enumerate().try_for_each(|(index, &bits)| {
                let (ty, offset) = part(index, bytes.len())?;
                write(ty, bits, &mut bytes[offset..])
            }),
            Some(Constant::Aggregate(parts)) => parts.iter().enumerate().try_for_each(|(index, &inner)| {
                let (_, offset) = part(index, bytes.len())?;
                self.serialize(inner, cell, &mut bytes[offset..])
            }),
            _ => Err("a global whose initial value holds an address is not supported".to_owned()),
        }
    }
}

impl<'c> Importer<'_, '_, 'c> {
    /// Makes memory known to the function, and gives a pointer to its start.
    pub fn add_object(&mut self, storage: Storage<'c>) -> Reference<'c> {
        let whole = self.builder.at(self.function.block(0).start(), |builder| match storage.global {
            Some(global) => builder.address_of(global),
            None => builder.variable(storage.ty),
        });
        self.objects.push(Object { storage, whole, slots: BTreeMap::new() });
        self.refer(Some(Base::Memory(self.objects.len() - 1)))
    }

    pub fn allocate(&mut self, ty: TypeId, count: u64) -> Result<Reference<'c>> {
        Ok(self.add_object(self.unit.storage(ty, count, Space::Function)?))
    }

    pub fn global(&mut self, place: u32) -> Result<Reference<'c>> {
        if let Some(&(base, offset)) = self.unit.aliases.get(&place) {
            return Ok(self.refer(Some(base)).plus(offset));
        }
        if let Some(&object) = self.globals.get(&place) {
            return Ok(self.refer(Some(Base::Memory(object))));
        }
        let storage = self.unit.globals.get(&place).copied().map_or_else(|| self.unit.declare_global(place), Ok)?;
        self.globals.insert(place, self.objects.len());
        Ok(self.add_object(storage))
    }

    /// A pointer to a struct that holds the value of type `ty` at a place in memory: the object itself, or a copy.
    pub fn payload(&mut self, pointer: &Reference<'c>, ty: TypeId) -> Result<Value<'c>> {
        let Base::Memory(object) = pointer.base()? else { return Err(malformed("the payload is not in memory")) };
        let (Object { storage, whole, .. }, wanted) =
            (&self.objects[object], self.unit.storage(ty, 1, Space::Payload)?);
        if storage.ty == wanted.ty && pointer.offset.constant() == Some(0) {
            return Ok(*whole);
        }
        if whole.ty().space() == Some(Space::Groupshared) {
            self.builder.intrinsic_op(hlsl_language::Intrinsic::GroupMemoryBarrierWithGroupSync, &[]);
        }
        let copy = self.add_object(wanted);
        self.copy(&copy, pointer, wanted.size)?;
        Ok(self.objects[self.objects.len() - 1].whole)
    }
}
