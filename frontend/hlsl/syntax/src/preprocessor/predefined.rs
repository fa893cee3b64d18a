//! The predefined macros. They are recognised when named, so they cost nothing at start-up.

use super::Preprocessor;
use super::expand::spell;
use crate::literal;
use crate::token::{Kind, Token};
use hlsl_language::{Keyword, LanguageVersion, Stage, Target};

pub(super) enum Predefined {
    Number(u32),
    Float(&'static str),
    Text(&'static str),
    File,
    BaseFile,
    Line,
    Counter,
    HasInclude,
    /// Clang's other `__has_…` tests, none of which holds.
    HasNothing,
}

impl<'a> Preprocessor<'a, '_> {
    /// The version macros are those of DXC 1.8.2405, since shaders test them to learn what the language can do.
    pub(super) fn predefined(&self, name: &str) -> Option<Predefined> {
        use Predefined::*;
        let options = self.input.options;
        Some(match name.strip_prefix("__")? {
            "FILE__" => File,
            "BASE_FILE__" => BaseFile,
            "LINE__" => Line,
            "COUNTER__" => Counter,
            "INCLUDE_LEVEL__" => Number(self.includers.len() as u32),
            // Fixed, so that one source always gives the same bytes.
            "DATE__" => Text("Jan  1 1970"),
            "TIME__" => Text("00:00:00"),
            "TIMESTAMP__" => Text("Thu Jan  1 00:00:00 1970"),
            "has_include" => HasInclude,
            "has_feature" | "has_extension" | "has_builtin" | "has_attribute" | "has_cpp_attribute" => HasNothing,
            "hlsl_dx_compiler" | "hlsl_mlir__" | "clang__" | "llvm__" | "DXC_VERSION_MAJOR" => Number(1),
            "clang_major__" => Number(3),
            "clang_minor__" => Number(7),
            "clang_patchlevel__" => Number(0),
            "FLT_MAX__" => Float("3.40282347e+38F"),
            "FLT_MIN__" => Float("1.17549435e-38F"),
            "FLT_EPSILON__" => Float("1.19209290e-7F"),
            "FLT_DENORM_MIN__" => Float("1.40129846e-45F"),
            "DBL_MAX__" => Float("1.7976931348623157e+308"),
            "DBL_MIN__" => Float("2.2250738585072014e-308"),
            "DBL_EPSILON__" => Float("2.2204460492503131e-16"),
            "DBL_DENORM_MIN__" => Float("4.9406564584124654e-324"),
            "GNUC__" => Number(4),
            "GNUC_MINOR__" => Number(2),
            "GNUC_PATCHLEVEL__" | "LITTLE_ENDIAN__" => Number(1),
            "BYTE_ORDER__" | "ORDER_LITTLE_ENDIAN__" => Number(1234),
            "ORDER_BIG_ENDIAN__" => Number(4321),
            "DXC_VERSION_MINOR" => Number(8),
            "DXC_VERSION_RELEASE" => Number(2405),
            "DXC_VERSION_COMMITS" => Number(0),
            "HLSL_VERSION" => Number(match self.input.source_options.version {
                LanguageVersion::V202x => 2029,
                version => version.word().parse().ok()?,
            }),
            "HLSL_ENABLE_16_BIT" if options.native_16bit => Number(1),
            "spirv__" if options.target == Target::Spirv => Number(1),
            "SHADER_TARGET_STAGE" => Number(options.profile.stage as u32),
            "SHADER_TARGET_MAJOR" => Number(options.profile.model.0.into()),
            "SHADER_TARGET_MINOR" => Number(options.profile.model.1.into()),
            other => {
                let word = other.strip_prefix("SHADER_STAGE_")?;
                let has_profile = |stage: Stage| stage == Stage::Library || stage.prefix() != "lib";
                let stage = Stage::ALL.iter().find(|stage| stage.word().to_uppercase() == word);
                Number(*stage.filter(|&&stage| has_profile(stage))? as u32)
            }
        })
    }

    /// The value of a predefined macro, or the token itself if it names none.
    pub(super) fn expand_predefined(&mut self, token: Token<'a>) -> Token<'a> {
        let Some(predefined) = self.predefined(token.text()) else { return token };
        let position = self.sources.position(token.span);
        let (kind, text) = match predefined {
            Predefined::Number(value) => (Kind::Number, value.to_string()),
            Predefined::Float(text) => (Kind::Number, text.to_owned()),
            Predefined::Text(text) => (Kind::String, literal::quote(text)),
            Predefined::File => (Kind::String, literal::quote(position.map_or("", |position| position.file))),
            Predefined::BaseFile => (Kind::String, literal::quote(self.input.name)),
            Predefined::Line => (Kind::Number, position.map_or(0, |position| position.line).to_string()),
            Predefined::Counter => {
                self.counter += 1;
                (Kind::Number, (self.counter - 1).to_string())
            }
            Predefined::HasInclude => {
                let operand = self.test_operand(token);
                let is_name = operand.first().is_some_and(|first| first.kind == Kind::Identifier);
                let name = spell(&if is_name { self.expand_list(&operand) } else { operand });
                let found = self.find_header(&name, token.span).is_some();
                return self.truth(found, token);
            }
            Predefined::HasNothing => {
                self.test_operand(token);
                return self.truth(false, token);
            }
        };
        self.make_token(kind, &text, token)
    }

    fn test_operand(&mut self, test: Token<'a>) -> Vec<Token<'a>> {
        let open = self.next_raw();
        if open.kind == Kind::OpenParen {
            return self.until_close_paren(open);
        }
        self.error(test.span, format!("missing '(' after '{}'", test.text()));
        self.put_back(open);
        Vec::new()
    }
}
