//! A root signature in its own language, with every argument spelt out.

use crate::parser::VIEWS;
use crate::words::{self, Words};
use crate::{OPEN, Parameter, ParameterKind, Range, RootSignature, StaticSampler};
use hlsl_language::RootSignatureVersion;
use std::fmt;

fn flags(value: u32, sets: &[&Words]) -> String {
    let bits = (0..u32::BITS).map(|place| 1 << place).filter(|bit| value & bit != 0);
    let names: Vec<_> = bits.map(|bit| sets.iter().find_map(|set| set.name(bit)).unwrap_or(bit.to_string())).collect();
    if names.is_empty() { "0".to_owned() } else { names.join(" | ") }
}

fn word(words: &Words, value: u32) -> String {
    words.name(value).unwrap_or(value.to_string())
}

fn register(Range { class, register, space, .. }: &Range) -> String {
    format!("{class}{register}, space = {space}")
}

impl RootSignature {
    /// The version that it was read as.
    pub fn version(&self) -> RootSignatureVersion {
        self.version
    }

    /// The start of the clause of a descriptor, or of a range of them.
    fn view(&self, range: &Range, sets: &[&Words]) -> String {
        let name = VIEWS.iter().find(|(_, class)| *class == range.class).map_or("", |(name, _)| name);
        match self.version {
            RootSignatureVersion::V10 => format!("{name}({}", register(range)),
            _ => format!("{name}({}, flags = {}", register(range), flags(range.flags, sets)),
        }
    }

    fn parameter(&self, Parameter { visibility, kind }: &Parameter) -> String {
        let range = |range: &Range| {
            let count = if range.count == OPEN { "unbounded".to_owned() } else { range.count.to_string() };
            let offset = if range.offset == OPEN { String::new() } else { format!(", offset = {}", range.offset) };
            format!("{}, numDescriptors = {count}{offset}), ", self.view(range, &words::RANGE_FLAGS))
        };
        let start = match kind {
            ParameterKind::Table(ranges) => format!("DescriptorTable({}", ranges.iter().map(range).collect::<String>()),
            ParameterKind::Constants { register: range, count } => {
                format!("RootConstants({}, num32BitConstants = {count}, ", register(range))
            }
            ParameterKind::Descriptor(range) => self.view(range, &[&words::DESCRIPTOR_FLAGS]) + ", ",
        };
        format!("{start}visibility = {})", word(&words::VISIBILITY, *visibility))
    }
}

fn static_sampler(sampler: &StaticSampler) -> String {
    let [u, v, w] = sampler.address.map(|mode| word(&words::ADDRESS_MODE, mode));
    let arguments = [
        ("filter", words::filter_name(sampler.filter).unwrap_or(sampler.filter.to_string())),
        ("addressU", u),
        ("addressV", v),
        ("addressW", w),
        ("mipLODBias", sampler.mip_bias.to_string()),
        ("maxAnisotropy", sampler.max_anisotropy.to_string()),
        ("comparisonFunc", word(&words::COMPARISON, sampler.comparison)),
        ("borderColor", word(&words::BORDER_COLOR, sampler.border)),
        ("minLOD", sampler.levels[0].to_string()),
        ("maxLOD", sampler.levels[1].to_string()),
        ("visibility", word(&words::VISIBILITY, sampler.visibility)),
    ];
    format!(
        "StaticSampler({}{})",
        register(&sampler.register),
        arguments.map(|(name, value)| format!(", {name} = {value}")).concat()
    )
}

impl fmt::Display for RootSignature {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "RootFlags({})", flags(self.flags, &[&words::ROOT_FLAGS]))?;
        let clauses = self.parameters.iter().map(|parameter| self.parameter(parameter));
        clauses.chain(self.samplers.iter().map(static_sampler)).try_for_each(|clause| write!(formatter, ", {clause}"))
    }
}
