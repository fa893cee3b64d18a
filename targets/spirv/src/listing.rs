//! A module as the assembly of SPIRV-Tools, with names for ids where there are any.

use crate::read::{HEADER_WORDS, ReadError, parse};
use rspirv::binary::Disassemble;
use rspirv::dr::{Instruction, Operand};
use rspirv::grammar;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;

/// Keeps the names of deeply nested types short.
const LONGEST_NAME: usize = 200;

/// Text that `spirv-as` turns into the same module, but for the numbers of its ids.
pub fn disassemble(bytes: &[u8]) -> Result<String, ReadError> {
    let instructions = parse(bytes)?;
    let [_, version, generator, bound, schema]: [u32; HEADER_WORDS] =
        std::array::from_fn(|index| u32::from_le_bytes(bytes.as_chunks().0[index]));
    let mut text = format!("; SPIR-V\n; Version: {}.{}\n", version >> 16 & 0xFF, version >> 8 & 0xFF);
    text +=
        &format!("; Generator: {}; {}\n; Bound: {bound}\n; Schema: {schema}\n", generator >> 16, generator & 0xFFFF);
    let mut printer = Printer::default();
    instructions.iter().for_each(|instruction| printer.define(instruction));
    text.extend(instructions.iter().map(|instruction| printer.line(instruction)));
    Ok(text)
}

#[derive(Default)]
struct Printer<'m> {
    definitions: FxHashMap<u32, &'m Instruction>,
    names: FxHashMap<u32, String>,
    taken: FxHashSet<String>,
}

impl<'m> Printer<'m> {
    fn define(&mut self, instruction: &'m Instruction) {
        if let (Op::Name, [Operand::IdRef(id), Operand::LiteralString(name)]) =
            (instruction.class.opcode, &instruction.operands[..])
        {
            self.give_name(*id, name);
        } else if let Some(id) = instruction.result_id {
            self.definitions.insert(id, instruction);
            self.suggestion(instruction).inspect(|name| self.give_name(id, name));
        }
    }

    fn give_name(&mut self, id: u32, wanted: &str) {
        let name = wanted.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
        if self.names.contains_key(&id) || name.bytes().all(|byte| byte.is_ascii_digit()) || name.len() > LONGEST_NAME {
            return;
        }
        let name = [name.clone(), format!("{name}_{id}")].into_iter().find(|name| self.taken.insert(name.clone()));
        self.names.extend(name.map(|name| (id, name)));
    }

    /// The name of a type or a constant.
    fn suggestion(&self, instruction: &Instruction) -> Option<String> {
        let operand = |index| Some(self.operand(instruction, instruction.operands.get(index)?).replace('%', ""));
        let sized = |name: &str| {
            Some(operand(0).filter(|bits| bits != "32").map_or(name.to_owned(), |bits| format!("{name}{bits}")))
        };
        Some(match instruction.class.opcode {
            Op::TypeVoid => "void".to_owned(),
            Op::TypeBool => "bool".to_owned(),
            Op::TypeInt => sized(if operand(1)? == "0" { "uint" } else { "int" })?,
            Op::TypeFloat => sized("float")?,
            Op::TypeVector => format!("v{}{}", operand(1)?, operand(0)?),
            Op::TypeMatrix => format!("mat{}{}", operand(1)?, operand(0)?),
            Op::TypeArray => format!("_arr_{}_{}", operand(0)?, operand(1)?),
            Op::TypeRuntimeArray => format!("_runtimearr_{}", operand(0)?),
            Op::TypePointer => format!("_ptr_{}_{}", operand(0)?, operand(1)?),
            Op::ConstantTrue => "true".to_owned(),
            Op::ConstantFalse => "false".to_owned(),
            Op::Constant => format!("{}_{}", &self.id(instruction.result_type?)[1..], operand(0)?.replace('-', "n")),
            _ => return None,
        })
    }

    fn id(&self, id: u32) -> String {
        self.names.get(&id).map_or_else(|| format!("%{id}"), |name| format!("%{name}"))
    }

    fn line(&self, instruction: &Instruction) -> String {
        let result = instruction.result_id.map(|id| format!("{} = ", self.id(id))).unwrap_or_default();
        let ty = instruction.result_type.map(|id| self.id(id));
        let operands =
            ty.into_iter().chain(instruction.operands.iter().map(|operand| self.operand(instruction, operand)));
        operands.fold(format!("{result:>15}Op{}", instruction.class.opname), |line, operand| line + " " + &operand)
            + "\n"
    }

    fn operand(&self, instruction: &Instruction, operand: &Operand) -> String {
        let definition = |id: Option<u32>| self.definitions.get(&id?).copied();
        let first = definition(instruction.operands.first().and_then(Operand::id_ref_any));
        let literal_type = match instruction.class.opcode {
            Op::Constant | Op::SpecConstant => definition(instruction.result_type),
            Op::Switch => definition(first.and_then(|selector| selector.result_type)),
            _ => None,
        };
        match (operand, literal_type) {
            (&(Operand::IdRef(id) | Operand::IdScope(id) | Operand::IdMemorySemantics(id)), _) => self.id(id),
            (&Operand::LiteralBit32(bits), Some(ty)) => number(bits.into(), ty),
            (&Operand::LiteralBit64(bits), Some(ty)) => number(bits, ty),
            (Operand::LiteralString(text), _) => format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
            (&Operand::LiteralExtInstInteger(number), _) => {
                extended_name(first, number).map_or(number.to_string(), str::to_owned)
            }
            _ => operand.disassemble(),
        }
    }
}

fn extended_name(import: Option<&Instruction>, number: u32) -> Option<&'static str> {
    let Operand::LiteralString(set) = import?.operands.first()? else { return None };
    let table = match set.as_str() {
        "GLSL.std.450" => &grammar::GLSL_STD_450_INSTRUCTION_TABLE,
        "NonSemantic.Shader.DebugInfo.100" => &grammar::NONSEMANTIC_SHADER_DEBUGINFO_100_INSTRUCTION_TABLE,
        "OpenCL.DebugInfo.100" => &grammar::OPENCL_DEBUGINFO_100_INSTRUCTION_TABLE,
        _ => return None,
    };
    table.lookup_opcode(number).map(|found| found.opname)
}

fn number(bits: u64, ty: &Instruction) -> String {
    match (ty.class.opcode, &ty.operands[..]) {
        (Op::TypeInt, [Operand::LiteralBit32(64), Operand::LiteralBit32(1)]) => (bits as i64).to_string(),
        (Op::TypeInt, [_, Operand::LiteralBit32(1)]) => (bits as i32).to_string(),
        (Op::TypeFloat, [Operand::LiteralBit32(16), ..]) => hexadecimal(bits, 5, 10),
        (Op::TypeFloat, [Operand::LiteralBit32(32), ..]) => match f32::from_bits(bits as u32) {
            number if number.is_normal() || number == 0.0 => format!("{number:?}").trim_end_matches(".0").to_owned(),
            _ => hexadecimal(bits, 8, 23),
        },
        (Op::TypeFloat, _) => match f64::from_bits(bits) {
            number if number.is_normal() || number == 0.0 => format!("{number:?}").trim_end_matches(".0").to_owned(),
            _ => hexadecimal(bits, 11, 52),
        },
        _ => bits.to_string(),
    }
}

/// `0x1.8p+3`. An infinity and a NaN are written as if their exponent were an ordinary one.
fn hexadecimal(bits: u64, exponent_bits: u32, fraction_bits: u32) -> String {
    let sign = if bits >> (exponent_bits + fraction_bits) & 1 == 1 { "-" } else { "" };
    let (exponent, fraction) = (bits >> fraction_bits & ((1 << exponent_bits) - 1), bits << (64 - fraction_bits));
    let bias = (1 << (exponent_bits - 1)) - 1;
    let (exponent, fraction) = match (exponent, fraction.leading_zeros()) {
        (0, 64) => return format!("{sign}0x0p+0"),
        (0, zeros) => (-i64::from(zeros), fraction << (zeros + 1)),
        _ => (exponent as i64, fraction),
    };
    format!("{sign}0x{}p{:+}", format!("1.{fraction:016x}").trim_end_matches(['0', '.']), exponent - bias)
}
