//! The grammar. Each clause is a keyword with arguments in any order, none of them twice.

use crate::lexer::{Lexer, Token};
use crate::words::{self, Words};
use crate::{Error, OPEN, Parameter, ParameterKind, Range, RootSignature, StaticSampler, fail};
use hlsl_language::{Keyword, RegisterClass, RootSignatureVersion};

type Parsed<T = ()> = Result<T, Error>;

pub(crate) const VIEWS: [(&str, RegisterClass); 4] = [
    ("CBV", RegisterClass::ConstantBuffer),
    ("SRV", RegisterClass::ShaderResource),
    ("UAV", RegisterClass::UnorderedAccess),
    ("Sampler", RegisterClass::Sampler),
];

fn view_class(token: Token<'_>) -> Option<RegisterClass> {
    VIEWS.iter().find(|(name, _)| token.is(name)).map(|&(_, class)| class)
}

/// The class and number of `t3`.
fn register(text: &str) -> Option<(RegisterClass, &str)> {
    let (letter, digits) = text.split_at_checked(1)?;
    let numbered = digits.starts_with(|first: char| first.is_ascii_digit());
    RegisterClass::from_word(&letter.to_ascii_lowercase()).filter(|_| numbered).map(|class| (class, digits))
}

pub(crate) fn parse(text: &str, version: RootSignatureVersion, may_be_local: bool) -> Parsed<RootSignature> {
    let mut parser = Parser { lexer: Lexer::new(text), version };
    let mut signature = RootSignature { version, flags: 0, parameters: Vec::new(), samplers: Vec::new() };
    let mut has_flags = false;
    while !parser.lexer.skip("") {
        let keyword = parser.lexer.next();
        if keyword.is("RootFlags") {
            if std::mem::replace(&mut has_flags, true) {
                return fail(keyword.offset, "RootFlags is given twice");
            }
            signature.flags = parser.root_flags()?;
            if signature.flags & words::LOCAL_ROOT_SIGNATURE != 0 && !may_be_local {
                return fail(keyword.offset, "only a local root signature can have the flag LOCAL_ROOT_SIGNATURE");
            }
        } else if keyword.is("StaticSampler") {
            signature.samplers.push(parser.static_sampler(keyword)?);
        } else {
            signature.parameters.push(parser.parameter(keyword)?);
        }
        if !parser.lexer.peek().is("") {
            parser.lexer.expect(",")?;
        }
    }
    Ok(signature)
}

struct Parser<'t> {
    lexer: Lexer<'t>,
    version: RootSignatureVersion,
}

impl<'t> Parser<'t> {
    fn word(&mut self, words: &Words) -> Parsed<u32> {
        self.lexer.value(words.what, |word| words.find(word))
    }

    /// `0`, or words joined by `|`.
    fn flags(&mut self, sets: &[&Words]) -> Parsed<u32> {
        let mut flags = 0;
        let mut more = !self.lexer.skip("0");
        while more {
            flags |= self.lexer.value(sets[0].what, |word| sets.iter().find_map(|set| set.find(word)))?;
            more = self.lexer.skip("|");
        }
        Ok(flags)
    }

    fn root_flags(&mut self) -> Parsed<u32> {
        self.lexer.expect("(")?;
        let flags = self.flags(&[&words::ROOT_FLAGS])?;
        self.lexer.expect(")").map(|()| flags)
    }

    fn descriptor_flags(&mut self, name: Token<'t>, sets: &[&Words]) -> Parsed<u32> {
        if self.version == RootSignatureVersion::V10 {
            return fail(name.offset, "descriptors have no flags in version 1.0");
        }
        self.flags(sets)
    }

    /// A number, or the word that stands for [`OPEN`].
    fn number_or(&mut self, word: &str) -> Parsed<u32> {
        if self.lexer.skip(word) { Ok(OPEN) } else { self.lexer.number() }
    }

    /// Reads `(…, …)`. `argument` is given the first token of each, and says what it is called, unless it may repeat.
    fn arguments(&mut self, mut argument: impl FnMut(&mut Self, Token<'t>) -> Parsed<Option<String>>) -> Parsed {
        self.lexer.expect("(")?;
        let mut given = Vec::new();
        loop {
            let first = self.lexer.next();
            if let Some(name) = argument(self, first)? {
                if given.contains(&name) {
                    return fail(first.offset, format!("the {name} is given twice"));
                }
                given.push(name);
            }
            if !self.lexer.skip(",") {
                return self.lexer.expect(")");
            }
        }
    }

    /// The arguments of a clause that has a register, a space, and the arguments `names`. `value` reads the value of
    /// the one that it is given.
    fn clause(
        &mut self,
        keyword: Token<'t>,
        class: RegisterClass,
        names: &[&'static str],
        mut value: impl FnMut(&mut Self, &'static str, Token<'t>, &mut Range) -> Parsed,
    ) -> Parsed<Range> {
        let mut range = Range { place: keyword.offset, class, register: 0, space: 0, count: 1, flags: 0, offset: OPEN };
        let mut has_register = false;
        self.arguments(|parser, first| {
            if let Some((found, digits)) = register(first.text) {
                range.register = match digits.parse() {
                    Ok(number) if found == class => number,
                    _ => return first.unexpected(&format!("a register such as '{class}0'")),
                };
                has_register = true;
                return Ok(Some("register".to_owned()));
            }
            let Some(&name) = names.iter().chain(&["space"]).find(|name| first.is(name)) else {
                return first.unexpected(&format!("a register or one of space, {}", names.join(", ")));
            };
            parser.lexer.expect("=")?;
            match name {
                "space" => range.space = parser.lexer.number()?,
                _ => value(parser, name, first, &mut range)?,
            }
            Ok(Some(format!("argument '{name}'")))
        })?;
        if has_register { Ok(range) } else { fail(keyword.offset, format!("{} needs a register", keyword.text)) }
    }

    fn parameter(&mut self, keyword: Token<'t>) -> Parsed<Parameter> {
        if keyword.is("DescriptorTable") {
            return self.table();
        }
        let (mut visibility, mut count) = (words::VISIBLE_TO_ALL, None);
        let constants = keyword.is("RootConstants");
        let (class, own) = match view_class(keyword) {
            _ if constants => (RegisterClass::ConstantBuffer, "num32BitConstants"),
            Some(class) if class != RegisterClass::Sampler => (class, "flags"),
            _ => {
                return keyword.unexpected("RootFlags, RootConstants, CBV, SRV, UAV, DescriptorTable or StaticSampler");
            }
        };
        let register = self.clause(keyword, class, &[own, "visibility"], |parser, name, token, range| {
            match name {
                "visibility" => visibility = parser.word(&words::VISIBILITY)?,
                "flags" => range.flags = parser.descriptor_flags(token, &[&words::DESCRIPTOR_FLAGS])?,
                _ => count = Some(parser.lexer.number()?),
            }
            Ok(())
        })?;
        match count {
            Some(count) => Ok(Parameter { visibility, kind: ParameterKind::Constants { register, count } }),
            None if constants => fail(keyword.offset, "RootConstants needs 'num32BitConstants'"),
            None => Ok(Parameter { visibility, kind: ParameterKind::Descriptor(register) }),
        }
    }

    fn table(&mut self) -> Parsed<Parameter> {
        let (mut visibility, mut ranges) = (words::VISIBLE_TO_ALL, Vec::new());
        self.arguments(|parser, first| match view_class(first) {
            Some(class) => parser.range(first, class).map(|range| ranges.push(range)).map(|()| None),
            None if first.is("visibility") => {
                parser.lexer.expect("=")?;
                visibility = parser.word(&words::VISIBILITY)?;
                Ok(Some("argument 'visibility'".to_owned()))
            }
            None => first.unexpected("CBV, SRV, UAV, Sampler or 'visibility'"),
        })?;
        Ok(Parameter { visibility, kind: ParameterKind::Table(ranges) })
    }

    fn range(&mut self, keyword: Token<'t>, class: RegisterClass) -> Parsed<Range> {
        self.clause(keyword, class, &["numDescriptors", "offset", "flags"], |parser, name, token, range| {
            match name {
                "numDescriptors" => range.count = parser.number_or("unbounded")?,
                "offset" => range.offset = parser.number_or("DESCRIPTOR_RANGE_OFFSET_APPEND")?,
                _ => range.flags = parser.descriptor_flags(token, &words::RANGE_FLAGS)?,
            }
            Ok(())
        })
    }

    fn static_sampler(&mut self, keyword: Token<'t>) -> Parsed<StaticSampler> {
        const NAMES: &[&str] = &[
            "filter",
            "addressU",
            "addressV",
            "addressW",
            "mipLODBias",
            "maxAnisotropy",
            "comparisonFunc",
            "borderColor",
            "minLOD",
            "maxLOD",
            "visibility",
        ];
        let (mut visibility, mut filter, mut address) = (words::VISIBLE_TO_ALL, words::ANISOTROPIC, [words::WRAP; 3]);
        let (mut mip_bias, mut max_anisotropy, mut levels) = (0.0, 16, [0.0, f32::MAX]);
        let (mut comparison, mut border) = (words::LESS_EQUAL, words::OPAQUE_WHITE);
        let register = self.clause(keyword, RegisterClass::Sampler, NAMES, |parser, name, _, _| {
            match name {
                "filter" => filter = parser.lexer.value("a filter", words::filter)?,
                "addressU" => address[0] = parser.word(&words::ADDRESS_MODE)?,
                "addressV" => address[1] = parser.word(&words::ADDRESS_MODE)?,
                "addressW" => address[2] = parser.word(&words::ADDRESS_MODE)?,
                "mipLODBias" => mip_bias = parser.lexer.float()?,
                "maxAnisotropy" => max_anisotropy = parser.lexer.number()?,
                "comparisonFunc" => comparison = parser.word(&words::COMPARISON)?,
                "borderColor" => border = parser.word(&words::BORDER_COLOR)?,
                "minLOD" => levels[0] = parser.lexer.float()?,
                "maxLOD" => levels[1] = parser.lexer.float()?,
                _ => visibility = parser.word(&words::VISIBILITY)?,
            }
            Ok(())
        })?;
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
