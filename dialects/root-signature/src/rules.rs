//! What Direct3D asks of a root signature, and of the shaders that use it.

use crate::words::{self, VISIBLE_TO_ALL};
use crate::{Error, OPEN, ParameterKind, Range, RootSignature, StaticSampler, fail};
use hlsl_language::{RegisterClass, Stage};

/// The register spaces from this one up belong to the system.
const FIRST_RESERVED_SPACE: u32 = 0xffff_fff8;
const MIP_BIASES: std::ops::RangeInclusive<f32> = -16.0..=15.99;
const MOST_ANISOTROPY: u32 = 16;

/// The registers of one of a shader's resources.
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub class: RegisterClass,
    pub space: u32,
    pub register: u32,
    /// `None` for an unbounded array.
    pub count: Option<u32>,
    /// Whether it has a format or a counter, which an address in the root cannot describe.
    pub needs_descriptor: bool,
}

/// Registers that the root signature binds.
struct Claim<'s> {
    range: &'s Range,
    visibility: u32,
    is_address: bool,
}

impl Range {
    fn last_register(&self) -> u64 {
        if self.count == OPEN { OPEN.into() } else { u64::from(self.register) + u64::from(self.count) - 1 }
    }

    fn name(&self) -> String {
        format!("{}{} in space {}", self.class, self.register, self.space)
    }
}

impl RootSignature {
    fn claims(&self) -> impl Iterator<Item = Claim<'_>> {
        let parameters = self.parameters.iter().flat_map(|parameter| {
            let ranges = match &parameter.kind {
                ParameterKind::Table(ranges) => ranges,
                ParameterKind::Constants { register, .. } | ParameterKind::Descriptor(register) => {
                    std::slice::from_ref(register)
                }
            };
            let is_address = matches!(parameter.kind, ParameterKind::Descriptor(_));
            ranges.iter().map(move |range| Claim { range, visibility: parameter.visibility, is_address })
        });
        let samplers = self.samplers.iter();
        parameters.chain(samplers.map(|sampler| Claim {
            range: &sampler.register,
            visibility: sampler.visibility,
            is_address: false,
        }))
    }

    pub(crate) fn check_rules(&self) -> Result<(), Error> {
        for parameter in &self.parameters {
            if let ParameterKind::Table(ranges) = &parameter.kind {
                check_table(ranges)?;
            }
        }
        self.samplers.iter().try_for_each(check_sampler)?;
        self.claims().try_for_each(|claim| check_range(claim.range))?;
        self.check_overlaps()
    }

    fn check_overlaps(&self) -> Result<(), Error> {
        let mut claims: Vec<_> = self.claims().collect();
        claims.sort_by_key(|Claim { range, .. }| (range.class, range.space, range.register));
        for (index, claim) in claims.iter().enumerate() {
            let ours = claim.range;
            let mut overlapping = claims[index + 1..].iter().take_while(|Claim { range, .. }| {
                (range.class, range.space) == (ours.class, ours.space)
                    && u64::from(range.register) <= ours.last_register()
            });
            let seen_together = |other: &&Claim| {
                other.visibility == claim.visibility || [other.visibility, claim.visibility].contains(&VISIBLE_TO_ALL)
            };
            if let Some(Claim { range: theirs, .. }) = overlapping.find(seen_together) {
                return fail(ours.place.max(theirs.place), format!("register {} is bound twice", theirs.name()));
            }
        }
        Ok(())
    }

    /// Checks that a stage can reach a resource. The complaint reads on from the resource's name.
    pub fn check_binding(&self, stage: Stage, binding: Binding) -> Result<(), String> {
        let Binding { class, space, register, count, needs_descriptor } = binding;
        let (visibility, denial) = words::stage_access(stage).unwrap_or((VISIBLE_TO_ALL, 0));
        let last = u64::from(register) + u64::from(count.unwrap_or(1).max(1)) - 1;
        let covers = |claim: &Claim| {
            let range = claim.range;
            [VISIBLE_TO_ALL, visibility].contains(&claim.visibility)
                && (range.class, range.space) == (class, space)
                && range.register <= register
                && last <= range.last_register()
        };
        let place = format!("{class}{register} in space {space}");
        match self.claims().find(covers) {
            None => Err(format!("({place}) is not fully bound in the root signature for {stage} shaders")),
            Some(claim) if claim.is_address && needs_descriptor => Err(format!(
                "({place}) is bound as a root descriptor, which can only be a raw or structured buffer without a counter"
            )),
            Some(_) if self.flags & denial != 0 => {
                Err(format!("is used, but the root signature denies {stage} shaders access"))
            }
            Some(_) => Ok(()),
        }
    }
}

/// Fails with the first complaint that applies.
fn refuse(place: usize, complaints: &[(bool, &str)]) -> Result<(), Error> {
    complaints.iter().find(|(applies, _)| *applies).map_or(Ok(()), |(_, complaint)| fail(place, *complaint))
}

fn check_table(ranges: &[Range]) -> Result<(), Error> {
    const END: u64 = 1 << 32;
    let is_sampler = |range: &Range| range.class == RegisterClass::Sampler;
    let mut next = 0;
    for range in ranges {
        let start = if range.offset == OPEN { next } else { range.offset.into() };
        next = if range.count == OPEN { END } else { start + u64::from(range.count) };
        refuse(
            range.place,
            &[
                (is_sampler(range) != is_sampler(&ranges[0]), "a table cannot mix samplers with other resources"),
                (range.count == 0, "numDescriptors cannot be 0"),
                (start >= END, "a range that follows an unbounded one needs an offset"),
                (next > END, "the range runs past the last offset of a table"),
            ],
        )?;
    }
    Ok(())
}

fn check_range(range: &Range) -> Result<(), Error> {
    let data = range.flags & words::DATA;
    refuse(
        range.place,
        &[
            (range.last_register() > u32::MAX.into(), "the range runs past the last register"),
            (range.space >= FIRST_RESERVED_SPACE, "the register spaces from 4294967288 up are reserved"),
            (data != 0 && range.class == RegisterClass::Sampler, "samplers cannot have DATA_* flags"),
            (data.count_ones() > 1, "only one DATA_* flag may be given"),
            (
                data == words::DATA_STATIC && range.flags & words::DESCRIPTORS_VOLATILE != 0,
                "DATA_STATIC cannot be combined with DESCRIPTORS_VOLATILE",
            ),
        ],
    )
}

fn check_sampler(sampler: &StaticSampler) -> Result<(), Error> {
    refuse(
        sampler.register.place,
        &[
            (!MIP_BIASES.contains(&sampler.mip_bias), "mipLODBias must be from -16 to 15.99"),
            (sampler.max_anisotropy > MOST_ANISOTROPY, "maxAnisotropy must be from 0 to 16"),
        ],
    )
}
