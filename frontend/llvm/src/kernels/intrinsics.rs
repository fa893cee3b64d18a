//! Calls of LLVM's intrinsics. Most are named as HLSL's functions are.

use super::resources;
use crate::Result;
use crate::function::{Call, Importer};
use crate::types::Number;
use crate::values::Item;
use hlsl_dx_dialect::SystemValue;
use hlsl_ir::Values;
use hlsl_language::Intrinsic::{self, *};
use hlsl_language::intrinsic::{Element, Emits};

/// The rows whose names differ, and whether they take their integers as signed.
fn renamed(stem: &str) -> Option<(Intrinsic, bool)> {
    Some(match stem {
        "fabs" => (Abs, true),
        "smin" | "minnum" | "minimumnum" => (Min, true),
        "smax" | "maxnum" | "maximumnum" => (Max, true),
        "umin" => (Min, false),
        "umax" => (Max, false),
        "rint" | "nearbyint" | "roundeven" => (Round, true),
        "fmuladd" | "dx.imad" => (Mad, true),
        "dx.umad" => (Mad, false),
        "dx.sclamp" | "dx.nclamp" => (Clamp, true),
        "dx.uclamp" => (Clamp, false),
        "dx.fdot" | "dx.sdot" | "dx.dot2" | "dx.dot3" | "dx.dot4" => (Dot, true),
        "dx.udot" => (Dot, false),
        "dx.dot4add.i8packed" => (Dot4AddI8Packed, true),
        "dx.dot4add.u8packed" => (Dot4AddU8Packed, false),
        "dx.firstbitshigh" => (LeadingBits, true),
        "dx.firstbituhigh" => (LeadingBits, false),
        "dx.splitdouble" => (SplitDouble, false),
        "dx.legacyf16tof32" => (F16ToF32, false),
        "dx.legacyf32tof16" => (F32ToF16, false),
        "dx.ddx.coarse" => (DdxCoarse, true),
        "dx.ddx.fine" => (DdxFine, true),
        "dx.ddy.coarse" => (DdyCoarse, true),
        "dx.ddy.fine" => (DdyFine, true),
        "dx.group.memory.barrier.with.group.sync" => (GroupMemoryBarrierWithGroupSync, false),
        "dx.wave.active.countbits" => (WaveActiveCountBits, false),
        "dx.wave.all" => (WaveActiveAllTrue, false),
        "dx.wave.any" => (WaveActiveAnyTrue, false),
        "dx.wave.ballot" => (WaveActiveBallot, false),
        "dx.wave.get.lane.count" => (WaveGetLaneCount, false),
        "dx.wave.getlaneindex" => (WaveGetLaneIndex, false),
        "dx.wave.is.first.lane" => (WaveIsFirstLane, false),
        "dx.wave.readlane" => (WaveReadLaneAt, false),
        "dx.wave.reduce.max" => (WaveActiveMax, true),
        "dx.wave.reduce.min" => (WaveActiveMin, true),
        "dx.wave.reduce.sum" => (WaveActiveSum, true),
        "dx.wave.reduce.umax" => (WaveActiveMax, false),
        "dx.wave.reduce.umin" => (WaveActiveMin, false),
        "dx.wave.reduce.usum" => (WaveActiveSum, false),
        _ => return None,
    })
}

/// LLVM's own intrinsics that mean what HLSL's functions of the same names do. All of `llvm.dx.*` do.
const SAME_NAMES: [&str; 22] = [
    "abs", "acos", "asin", "atan", "atan2", "ceil", "cos", "cosh", "exp", "exp2", "floor", "fma", "log", "log10",
    "log2", "pow", "sin", "sinh", "sqrt", "tan", "tanh", "trunc",
];

/// What only tells the optimiser something.
const HINTS: [&str; 7] =
    ["lifetime.", "dbg.", "assume", "experimental.noalias", "invariant.end", "sideeffect", "donothing"];

fn row_of(stem: &str) -> Option<(Intrinsic, bool)> {
    let name = stem.strip_prefix("dx.").or(SAME_NAMES.contains(&stem).then_some(stem));
    let same =
        name.and_then(|name| Intrinsic::named(name).first().copied()).filter(|row| row.row().emits == Emits::Operation);
    renamed(stem).or(same.map(|intrinsic| (intrinsic, true)))
}

/// A name without the types that it is overloaded on, such as `.v4f32` and `.p0`.
fn stem(mut name: &str) -> &str {
    let is_type = |part: &str| {
        part.strip_prefix(['i', 'f', 'v', 'p'])
            .is_some_and(|rest| rest.starts_with(|digit: char| digit.is_ascii_digit()))
    };
    while let Some((start, _)) = name.rsplit_once('.').filter(|(_, last)| is_type(last) && !last.ends_with("packed")) {
        name = start;
    }
    name
}

impl<'m, 'c> Importer<'_, 'm, 'c> {
    pub fn llvm_call(&mut self, call: Call<'m>) -> Result<Item<'c>> {
        let unsupported = || format!("the intrinsic '{}' is not supported", call.name.escape_debug());
        if let Some(name) = call.name.strip_prefix(resources::PREFIX) {
            return self.resource_call(name, call)?.ok_or_else(unsupported);
        }
        let stem = stem(call.name.trim_start_matches("llvm."));
        let value = match stem {
            _ if HINTS.iter().any(|hint| stem.starts_with(hint)) => return Ok(Item::nothing(())),
            _ if stem == "invariant.start" || stem.starts_with("experimental.convergence") => {
                return self.undefined(call.result()?);
            }
            "expect" | "expect.with.probability" => return self.item(call.argument(0)?),
            "memcpy" | "memcpy.inline" | "memmove" | "memset" | "memset.inline" => {
                return self.transfer(stem, call).map(Item::nothing);
            }
            "dx.thread.id" => SystemValue::DispatchThreadId,
            "dx.group.id" => SystemValue::GroupId,
            "dx.thread.id.in.group" => SystemValue::GroupThreadId,
            "dx.flattened.thread.id.in.group" => SystemValue::GroupIndex,
            _ => {
                let scalars = match row_of(stem) {
                    Some((intrinsic, is_signed)) => self.call_row(intrinsic, is_signed, call)?,
                    None => self.expand(stem, call)?.ok_or_else(unsupported)?,
                };
                return self.as_result(call, scalars);
            }
        };
        let component = match call.arguments.first() {
            Some(&component) => self.word(component)?,
            None => self.builder.uint(0),
        };
        self.system_value(value, component).map(Item::from)
    }

    fn transfer(&mut self, stem: &str, call: Call<'m>) -> Result {
        let size = self.scalar(call.argument(2)?)?;
        let size = hlsl_dialect::constant_index(size)
            .ok_or_else(|| format!("'llvm.{stem}' of a length that is not constant is not supported"))?;
        let to = self.reference(call.argument(0)?)?;
        if stem.starts_with("memset") {
            let byte = self.word(call.argument(1)?)?;
            return self.fill(&to, byte, size);
        }
        let from = self.reference(call.argument(1)?)?;
        self.copy(&to, &from, size)
    }

    fn call_row(&mut self, intrinsic: Intrinsic, is_signed: bool, call: Call<'m>) -> Result<Values<'c>> {
        let (row, mut arguments) = (intrinsic.row(), call.arguments.to_vec());
        if matches!(intrinsic, Dot2Add | Dot4AddI8Packed | Dot4AddU8Packed) && !arguments.is_empty() {
            // LLVM takes the sum first.
            arguments.rotate_left(1);
        }
        let first = arguments.first().map(|first| first.ty);
        let number = first.map_or(Ok(Number::WORD), |ty| self.unit.types.number(ty))?;
        let intrinsic = if intrinsic == Fma && number.bits < 64 { Mad } else { intrinsic };
        let generic = if is_signed { number.scalar.signed() } else { number.scalar };
        let mut operands = Vec::new();
        for &argument in &arguments {
            let numbers = self.numbers(argument)?.into_iter();
            operands.push(
                numbers
                    .map(|value| if number.is_narrow() { self.extended(value, number, is_signed) } else { value })
                    .collect::<Values>(),
            );
        }
        let lanes = operands.first().map_or(1, |first| first.len());
        let mut results = if row.is_element_wise() && row.signature.result_count() == 1 {
            let lane = |index: usize| {
                let components: Values =
                    operands.iter().filter_map(|operand| operand.get(index).or(operand.first()).copied()).collect();
                self.compute(intrinsic, generic, &components)
            };
            (0..lanes).map(lane).collect::<Result<_>>()?
        } else {
            let scalars: Values = operands.into_iter().flatten().collect();
            self.apply(intrinsic, generic, if intrinsic == Dot { scalars.len() / 2 } else { lanes }, &scalars)?
        };
        if number.is_narrow() && row.signature.result.is_some_and(|result| result.element == Element::Generic) {
            results.iter_mut().for_each(|result| *result = self.truncated(*result, number));
        }
        Ok(results)
    }
}
