//! Reads what a module expects of its application: resources with their layouts, specialisation constants, and
//! stage inputs and outputs.

use crate::Error;
use crate::contents::{Shape, Slot};
use crate::number::{Class, Number};
use ash::vk::DescriptorType;
use rspirv::dr::{Instruction, Module, Operand};
use spirv::{Capability, Decoration, Dim, ExecutionModel, ImageFormat, Op, StorageClass};
use std::collections::HashMap;

pub(crate) struct Shader<'m> {
    pub words: &'m [u32],
    pub entry_point: String,
    pub capabilities: Vec<Capability>,
    pub variables: Vec<Variable>,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
}

/// A stage input or output that is no built-in.
#[derive(Clone, PartialEq)]
pub(crate) struct Port {
    pub semantic: String,
    pub rows: Rows,
}

/// Vectors of one type, in consecutive locations.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Rows {
    pub location: u32,
    pub count: u32,
    pub components: u32,
    pub number: Number,
}

/// Anything that a script can give a value to.
#[derive(Clone)]
pub(crate) struct Variable {
    pub name: String,
    pub place: Place,
    /// `None` for a single descriptor, and zero for an unbounded array.
    pub length: Option<u32>,
    pub writable: bool,
    pub shape: Shape,
    /// The members of a block of constants, which can be given one by one.
    pub members: Vec<(String, Shape)>,
    pub image: Option<Image>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Place {
    Descriptor { set: u32, binding: u32, kind: DescriptorType },
    PushConstants,
    Specialization(u32),
    VertexInput(Rows),
    Color(u32),
    Depth,
}

impl Place {
    pub fn is_target(self) -> bool {
        matches!(self, Self::Color(_) | Self::Depth)
    }
}

impl Variable {
    pub fn new(name: String, place: Place) -> Self {
        let (shape, members) = Default::default();
        Self { name, place, length: None, writable: false, shape, members, image: None }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Image {
    pub dimension: Dim,
    pub arrayed: bool,
    pub multisampled: bool,
    pub component: Number,
    pub format: ImageFormat,
}

/// Debug information has some outside functions, where rspirv's loader refuses them.
fn without_extended_instructions(words: &[u32]) -> Vec<u32> {
    const HEADER: usize = 5;
    let (header, mut rest) = words.split_at(HEADER.min(words.len()));
    let instructions = std::iter::from_fn(|| {
        let length = (*rest.first()? as usize >> 16).clamp(1, rest.len());
        rest.split_off(..length)
    });
    let kept = instructions.filter(|instruction| instruction[0] & 0xFFFF != Op::ExtInst as u32);
    header.iter().chain(kept.flatten()).copied().collect()
}

impl<'m> Shader<'m> {
    pub fn read(words: &'m [u32], model: ExecutionModel) -> Result<Self, Error> {
        let module = rspirv::dr::load_words(without_extended_instructions(words));
        let module = module.map_err(|error| Error::new(format!("malformed SPIR-V: {error}")))?;
        let entry = module.entry_points.iter().find(|entry| entry.operands[0] == Operand::ExecutionModel(model));
        let entry = entry.ok_or_else(|| Error::new(format!("the module has no {model:?} entry point")))?;

        let reader = Reader::new(&module);
        let mut variables = Vec::new();
        for instruction in &module.types_global_values {
            let variable = match instruction.class.opcode {
                Op::Variable if reader.is_bound(instruction) => reader.variable(instruction),
                Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => reader.constant(instruction),
                _ => continue,
            };
            let name = || reader.name(instruction.result_id.unwrap_or(0), None);
            variables.push(variable.ok_or_else(|| Error::new(format!("'{}' is of no supported kind", name())))?);
        }
        let ports = |storage| module.types_global_values.iter().filter_map(|line| reader.port(line, storage)).collect();
        Ok(Self {
            words,
            inputs: ports(StorageClass::Input),
            outputs: ports(StorageClass::Output),
            entry_point: entry.operands[2].unwrap_literal_string().to_owned(),
            capabilities: module.capabilities.iter().map(|line| line.operands[0].unwrap_capability()).collect(),
            variables,
        })
    }
}

/// An id, or a member of the struct with that id.
type Target = (u32, Option<u32>);

struct Reader<'m> {
    definitions: HashMap<u32, &'m Instruction>,
    names: HashMap<Target, &'m str>,
    decorations: HashMap<(Target, Decoration), u32>,
}

fn word(operand: &Operand) -> u32 {
    match *operand {
        Operand::IdRef(word) | Operand::LiteralBit32(word) => word,
        _ => 0,
    }
}

/// What a name or a decoration is about, and its other operands.
fn target(instruction: &Instruction) -> (Target, &[Operand]) {
    let operands = &instruction.operands;
    match instruction.class.opcode {
        Op::MemberName | Op::MemberDecorate => ((word(&operands[0]), Some(word(&operands[1]))), &operands[2..]),
        _ => ((word(&operands[0]), None), &operands[1..]),
    }
}

impl<'m> Reader<'m> {
    fn new(module: &'m Module) -> Self {
        let name = |(target, operands): (Target, &'m [Operand])| match operands {
            [Operand::LiteralString(name)] => Some((target, name.as_str())),
            _ => None,
        };
        let decoration = |(target, operands): (Target, &[Operand])| match operands {
            [Operand::Decoration(decoration), rest @ ..] => Some(((target, *decoration), rest.first().map_or(0, word))),
            _ => None,
        };
        Self {
            definitions: module.types_global_values.iter().filter_map(|line| Some((line.result_id?, line))).collect(),
            names: module.debug_names.iter().map(target).filter_map(name).collect(),
            decorations: module.annotations.iter().map(target).filter_map(decoration).collect(),
        }
    }

    fn name(&self, id: u32, member: Option<u32>) -> String {
        self.names.get(&(id, member)).map_or_else(|| format!("%{id}"), |&name| name.to_owned())
    }

    fn decoration(&self, id: u32, member: Option<u32>, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&((id, member), decoration)).copied()
    }

    fn operand(&self, instruction: &Instruction, index: usize) -> Option<&'m Instruction> {
        self.definitions.get(&word(instruction.operands.get(index)?)).copied()
    }

    fn is_bound(&self, variable: &Instruction) -> bool {
        variable.operands[0] == Operand::StorageClass(StorageClass::PushConstant)
            || variable.result_id.is_some_and(|id| self.decoration(id, None, Decoration::Binding).is_some())
    }

    fn blank(&self, id: u32, place: Place) -> Variable {
        Variable::new(self.name(id, None), place)
    }

    fn port(&self, declaration: &Instruction, storage: StorageClass) -> Option<Port> {
        let id = declaration.result_id.filter(|_| declaration.class.opcode == Op::Variable)?;
        let location = self.decoration(id, None, Decoration::Location)?;
        (declaration.operands[0] == Operand::StorageClass(storage)).then_some(())?;
        let (mut count, mut components) = (1, 1);
        let mut of = self.operand(self.definitions.get(&declaration.result_type?)?, 1)?;
        loop {
            match of.class.opcode {
                Op::TypeArray => count *= word(self.operand(of, 1)?.operands.first()?),
                Op::TypeMatrix => count *= word(&of.operands[1]),
                Op::TypeVector => components = word(&of.operands[1]),
                _ => break,
            }
            of = self.operand(of, 0)?;
        }
        let semantic = self.name(id, None).rsplit('.').next()?.to_owned();
        Some(Port { semantic, rows: Rows { location, count, components, number: number(of)? } })
    }

    fn constant(&self, constant: &Instruction) -> Option<Variable> {
        let id = constant.result_id?;
        let place = Place::Specialization(self.decoration(id, None, Decoration::SpecId)?);
        let number = number(self.definitions.get(&constant.result_type?)?)?;
        let shape = Shape { slots: vec![Slot { offset: 0, number }], stride: None };
        Some(Variable { shape, ..self.blank(id, place) })
    }

    fn variable(&self, declaration: &Instruction) -> Option<Variable> {
        let id = declaration.result_id?;
        let mut variable = self.blank(id, Place::PushConstants);
        let mut element = self.operand(self.definitions.get(&declaration.result_type?)?, 1)?;
        if matches!(element.class.opcode, Op::TypeArray | Op::TypeRuntimeArray) {
            variable.length = Some(self.operand(element, 1).map_or(0, |length| word(&length.operands[0])));
            element = self.operand(element, 0)?;
        }
        let storage = declaration.operands[0].unwrap_storage_class();
        let kind = match element.class.opcode {
            Op::TypeStruct => self.block(element, storage, &mut variable)?,
            Op::TypeSampler => DescriptorType::SAMPLER,
            Op::TypeImage => self.image(element, &mut variable)?,
            Op::TypeSampledImage => {
                self.image(self.operand(element, 0)?, &mut variable)?;
                DescriptorType::COMBINED_IMAGE_SAMPLER
            }
            _ => return None,
        };
        if storage != StorageClass::PushConstant {
            let set = self.decoration(id, None, Decoration::DescriptorSet).unwrap_or(0);
            variable.place = Place::Descriptor { set, binding: self.decoration(id, None, Decoration::Binding)?, kind };
        }
        Some(variable)
    }

    fn image(&self, image: &Instruction, variable: &mut Variable) -> Option<DescriptorType> {
        let operands = &image.operands;
        let dimension = Some(operands[1].unwrap_dim()).filter(|&dimension| dimension != Dim::DimSubpassData)?;
        variable.writable = word(&operands[5]) == 2;
        variable.image = Some(Image {
            dimension,
            arrayed: word(&operands[3]) == 1,
            multisampled: word(&operands[4]) == 1,
            component: number(self.operand(image, 0)?)?,
            format: operands[6].unwrap_image_format(),
        });
        Some(match (dimension, variable.writable) {
            (Dim::DimBuffer, true) => DescriptorType::STORAGE_TEXEL_BUFFER,
            (Dim::DimBuffer, false) => DescriptorType::UNIFORM_TEXEL_BUFFER,
            (_, true) => DescriptorType::STORAGE_IMAGE,
            (_, false) => DescriptorType::SAMPLED_IMAGE,
        })
    }

    fn block(&self, block: &Instruction, storage: StorageClass, variable: &mut Variable) -> Option<DescriptorType> {
        let id = block.result_id?;
        for index in 0..block.operands.len() as u32 {
            let mut shape = Shape::default();
            self.member(block, index, 0, &mut shape)?;
            variable.shape.slots.extend(&shape.slots);
            variable.shape.stride = shape.stride;
            if shape.stride.is_none() {
                variable.members.push((self.name(id, Some(index)), shape));
            }
        }
        if storage != StorageClass::StorageBuffer && self.decoration(id, None, Decoration::BufferBlock).is_none() {
            return Some(DescriptorType::UNIFORM_BUFFER);
        }
        variable.writable = self.decoration(id, Some(0), Decoration::NonWritable).is_none();
        Some(DescriptorType::STORAGE_BUFFER)
    }

    fn member(&self, parent: &Instruction, index: u32, base: usize, shape: &mut Shape) -> Option<()> {
        let decoration = |decoration| Some(self.decoration(parent.result_id?, Some(index), decoration)? as usize);
        let matrix = decoration(Decoration::MatrixStride).zip(Some(decoration(Decoration::RowMajor).is_some()));
        self.flatten(self.operand(parent, index as usize)?, base + decoration(Decoration::Offset)?, matrix, shape)
    }

    /// Adds the numbers of a type. `matrix` is the stride of any matrix in it, and whether that is `RowMajor`.
    fn flatten(&self, of: &Instruction, at: usize, matrix: Option<(usize, bool)>, shape: &mut Shape) -> Option<()> {
        let count = |of: &Instruction| word(&of.operands[1]) as usize;
        let array_stride = || Some(self.decoration(of.result_id?, None, Decoration::ArrayStride)? as usize);
        match of.class.opcode {
            Op::TypeStruct => {
                (0..of.operands.len() as u32).try_for_each(|index| self.member(of, index, at, shape))?;
            }
            Op::TypeRuntimeArray => {
                shape.stride = array_stride();
                self.flatten(self.operand(of, 0)?, at, matrix, shape)?;
            }
            Op::TypeArray => {
                for index in 0..word(self.operand(of, 1)?.operands.first()?) as usize {
                    self.flatten(self.operand(of, 0)?, at + index * array_stride()?, matrix, shape)?;
                }
            }
            // A SPIR-V column is an HLSL row, so this is HLSL's row by row.
            Op::TypeMatrix => {
                let column = self.operand(of, 0)?;
                let number = number(self.operand(column, 0)?)?;
                let (stride, row_major) = matrix?;
                let (outer, inner) = if row_major { (number.bytes, stride) } else { (stride, number.bytes) };
                for start in (0..count(of)).map(|index| at + index * outer) {
                    shape.slots.extend((0..count(column)).map(|index| Slot { offset: start + index * inner, number }));
                }
            }
            Op::TypeVector => {
                let number = number(self.operand(of, 0)?)?;
                shape.slots.extend((0..count(of)).map(|index| Slot { offset: at + index * number.bytes, number }));
            }
            _ => shape.slots.push(Slot { offset: at, number: number(of)? }),
        }
        Some(())
    }
}

fn number(scalar: &Instruction) -> Option<Number> {
    let class = match scalar.class.opcode {
        Op::TypeBool => return Some(Number::UINT),
        Op::TypeFloat => Class::Float,
        Op::TypeInt if word(&scalar.operands[1]) == 1 => Class::Signed,
        Op::TypeInt => Class::Unsigned,
        _ => return None,
    };
    Some(Number { class, bytes: word(&scalar.operands[0]) as usize / 8 })
}
