//! Reading the RTS0 part, which `binary` writes.

use crate::{Error, OPEN, Parameter, ParameterKind, Range, RootSignature, StaticSampler, fail};
use hlsl_language::{Keyword, RegisterClass, RootSignatureVersion};

/// Reads words one after another.
struct Reader<'b> {
    bytes: &'b [u8],
    place: usize,
    version: RootSignatureVersion,
}

impl RootSignature {
    /// Reads the binary form, and checks it. The offset of an error counts bytes of that form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut header = Reader { bytes, place: 0, version: RootSignatureVersion::default() };
        let [version, parameters, parameters_at, samplers, samplers_at, flags] = header.words()?;
        header.version = header.choose(RootSignatureVersion::ALL, version.wrapping_sub(1), "the version")?;
        let parameters = header.at(parameters_at).list(parameters, Reader::parameter)?;
        let samplers = header.at(samplers_at).list(samplers, Reader::sampler)?;
        let signature = Self { version: header.version, flags, parameters, samplers };
        signature.check_rules().map(|()| signature)
    }
}

impl Reader<'_> {
    fn at(&self, place: u32) -> Self {
        Self { place: place as usize, ..*self }
    }

    fn words<const N: usize>(&mut self) -> Result<[u32; N], Error> {
        let Some(words) = self.bytes.get(self.place..).and_then(|rest| rest.as_chunks().0.first_chunk()) else {
            return fail(self.place, "the root signature is cut short");
        };
        self.place += 4 * N;
        Ok(words.map(u32::from_le_bytes))
    }

    fn choose<T: Copy>(&self, choices: &[T], index: u32, what: &str) -> Result<T, Error> {
        choices.get(index as usize).copied().map_or_else(|| fail(self.place, format!("{what} is not known")), Ok)
    }

    fn list<T>(mut self, count: u32, item: fn(&mut Self) -> Result<T, Error>) -> Result<Vec<T>, Error> {
        (0..count).map(|_| item(&mut self)).collect()
    }

    /// Version 1.0 has none.
    fn flags(&mut self) -> Result<u32, Error> {
        if self.version == RootSignatureVersion::V10 { Ok(0) } else { self.words().map(|[flags]| flags) }
    }

    fn register(&mut self, class: RegisterClass) -> Result<Range, Error> {
        let [register, space] = self.words()?;
        Ok(Range { place: self.place, class, register, space, count: 1, flags: 0, offset: OPEN })
    }

    fn parameter(&mut self) -> Result<Parameter, Error> {
        use RegisterClass::{ConstantBuffer, ShaderResource, UnorderedAccess};
        /// Tables may share their ranges, so their size does not bound how many are read.
        const MOST_PARAMETERS_BYTES: usize = 1 << 12;

        let [ty, visibility, place] = self.words()?;
        if self.place > MOST_PARAMETERS_BYTES {
            return fail(self.place, "there are too many parameters");
        }
        let mut data = self.at(place);
        let kind = match ty {
            0 => data
                .words()
                .and_then(|[count, place]| self.at(place).list(count, Self::range))
                .map(ParameterKind::Table)?,
            1 => ParameterKind::Constants { register: data.register(ConstantBuffer)?, count: data.words::<1>()?[0] },
            _ => {
                let class =
                    self.choose(&[ConstantBuffer, ShaderResource, UnorderedAccess], ty - 2, "a parameter's type")?;
                let register = data.register(class)?;
                ParameterKind::Descriptor(Range { flags: data.flags()?, ..register })
            }
        };
        Ok(Parameter { visibility, kind })
    }

    fn range(&mut self) -> Result<Range, Error> {
        let [class, count] = self.words()?;
        let register = self.register(self.choose(RegisterClass::ALL, class, "a range's type")?)?;
        Ok(Range { count, flags: self.flags()?, offset: self.words::<1>()?[0], ..register })
    }

    fn sampler(&mut self) -> Result<StaticSampler, Error> {
        let ([filter], address) = (self.words()?, self.words()?);
        let [mip_bias, max_anisotropy, comparison, border] = self.words()?;
        let (mip_bias, levels) = (f32::from_bits(mip_bias), self.words()?.map(f32::from_bits));
        let (register, [visibility]) = (self.register(RegisterClass::Sampler)?, self.words()?);
        Ok(StaticSampler {
            register,
            visibility,
            filter,
            address,
            mip_bias,
            max_anisotropy,
            comparison,
            border,
            levels,
        })
    }
}
