//! The contents of the RTS0 part: a header, the parameters, each parameter's data in turn, and the static samplers.

use crate::{Parameter, ParameterKind, Range, RootSignature, StaticSampler};
use hlsl_language::{Keyword, RegisterClass, RootSignatureVersion};

const HEADER_WORDS: usize = 6;
const PARAMETER_WORDS: usize = 3;

/// The offset in bytes of the word at `index`.
fn offset(index: usize) -> u32 {
    4 * index as u32
}

impl RootSignature {
    /// What `D3D12SerializeVersionedRootSignature` would put into its container.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut words = vec![0; HEADER_WORDS + PARAMETER_WORDS * self.parameters.len()];
        for (index, parameter) in self.parameters.iter().enumerate() {
            let entry = [parameter_type(parameter), parameter.visibility, offset(words.len())];
            words[HEADER_WORDS + PARAMETER_WORDS * index..][..PARAMETER_WORDS].copy_from_slice(&entry);
            self.write_parameter(&parameter.kind, &mut words);
        }
        let (parameters, samplers) = (self.parameters.len() as u32, self.samplers.len() as u32);
        let version = self.version.index() as u32 + 1;
        let header = [version, parameters, offset(HEADER_WORDS), samplers, offset(words.len()), self.flags];
        words[..HEADER_WORDS].copy_from_slice(&header);
        self.samplers.iter().for_each(|sampler| write_sampler(sampler, &mut words));
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    fn write_parameter(&self, kind: &ParameterKind, words: &mut Vec<u32>) {
        let flags = |range: &Range| (self.version != RootSignatureVersion::V10).then_some(range.flags);
        match kind {
            ParameterKind::Constants { register, count } => words.extend([register.register, register.space, *count]),
            ParameterKind::Descriptor(range) => {
                words.extend([range.register, range.space].into_iter().chain(flags(range)))
            }
            ParameterKind::Table(ranges) => {
                words.extend([ranges.len() as u32, offset(words.len() + 2)]);
                for range in ranges {
                    words.extend([range.class.index() as u32, range.count, range.register, range.space]);
                    words.extend(flags(range).into_iter().chain([range.offset]));
                }
            }
        }
    }
}

fn parameter_type(parameter: &Parameter) -> u32 {
    match parameter.kind {
        ParameterKind::Table(_) => 0,
        ParameterKind::Constants { .. } => 1,
        ParameterKind::Descriptor(Range { class: RegisterClass::ConstantBuffer, .. }) => 2,
        ParameterKind::Descriptor(Range { class: RegisterClass::ShaderResource, .. }) => 3,
        ParameterKind::Descriptor(_) => 4,
    }
}

fn write_sampler(sampler: &StaticSampler, words: &mut Vec<u32>) {
    words.push(sampler.filter);
    words.extend(sampler.address);
    words.extend([sampler.mip_bias.to_bits(), sampler.max_anisotropy, sampler.comparison, sampler.border]);
    words.extend(sampler.levels.map(f32::to_bits));
    words.extend([sampler.register.register, sampler.register.space, sampler.visibility]);
}
