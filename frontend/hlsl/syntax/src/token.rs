//! Tokens, and what a spelling means to the grammar.

use crate::ast::{BinaryOperator, Modifier, Orientation};
use crate::{BuiltinName, Span, Symbol, builtin_name};
use hlsl_language::{Keyword as _, keywords};

keywords! {
    /// The word of a kind is its spelling, where it has only one.
    pub(crate) enum Kind {
        End = "end of file",
        /// Keywords too.
        Identifier = "identifier",
        Number = "number",
        String = "string",
        Character = "character",
        /// A stray character, or a literal that is not closed.
        Invalid = "invalid token",
        OpenComment = "/*",
        OpenParen = "(",
        CloseParen = ")",
        OpenBracket = "[",
        CloseBracket = "]",
        OpenBrace = "{",
        CloseBrace = "}",
        Comma = ",",
        Semicolon = ";",
        Colon = ":",
        ColonColon = "::",
        Question = "?",
        Dot = ".",
        Ellipsis = "...",
        Arrow = "->",
        Hash = "#",
        HashHash = "##",
        Tilde = "~",
        Bang = "!",
        PlusPlus = "++",
        MinusMinus = "--",
        Plus = "+",
        Minus = "-",
        Star = "*",
        Slash = "/",
        Percent = "%",
        Ampersand = "&",
        Pipe = "|",
        Caret = "^",
        LessLess = "<<",
        GreaterGreater = ">>",
        AmpersandAmpersand = "&&",
        PipePipe = "||",
        EqualEqual = "==",
        BangEqual = "!=",
        Less = "<",
        LessEqual = "<=",
        Greater = ">",
        GreaterEqual = ">=",
        Equal = "=",
        PlusEqual = "+=",
        MinusEqual = "-=",
        StarEqual = "*=",
        SlashEqual = "/=",
        PercentEqual = "%=",
        AmpersandEqual = "&=",
        PipeEqual = "|=",
        CaretEqual = "^=",
        LessLessEqual = "<<=",
        GreaterGreaterEqual = ">>=",
    }
}

impl Kind {
    /// Whether tokens of this kind differ in their spelling.
    pub(crate) fn has_symbol(self) -> bool {
        matches!(self, Self::Identifier | Self::Number | Self::String | Self::Character | Self::Invalid)
    }

    /// The operator and its precedence. A higher one binds more tightly.
    pub(crate) fn binary_operator(self) -> Option<(BinaryOperator, u8)> {
        use BinaryOperator::*;
        Some(match self {
            Self::PipePipe => (LogicalOr, 1),
            Self::AmpersandAmpersand => (LogicalAnd, 2),
            Self::Pipe => (BitOr, 3),
            Self::Caret => (BitXor, 4),
            Self::Ampersand => (BitAnd, 5),
            Self::EqualEqual => (Equal, 6),
            Self::BangEqual => (NotEqual, 6),
            Self::Less => (Less, 7),
            Self::LessEqual => (LessEqual, 7),
            Self::Greater => (Greater, 7),
            Self::GreaterEqual => (GreaterEqual, 7),
            Self::LessLess => (ShiftLeft, 8),
            Self::GreaterGreater => (ShiftRight, 8),
            Self::Plus => (Add, 9),
            Self::Minus => (Subtract, 9),
            Self::Star => (Multiply, 10),
            Self::Slash => (Divide, 10),
            Self::Percent => (Remainder, 10),
            _ => return None,
        })
    }

    /// The operator of a compound assignment.
    pub(crate) fn assigning_operator(self) -> Option<BinaryOperator> {
        use BinaryOperator::*;
        Some(match self {
            Self::PlusEqual => Add,
            Self::MinusEqual => Subtract,
            Self::StarEqual => Multiply,
            Self::SlashEqual => Divide,
            Self::PercentEqual => Remainder,
            Self::AmpersandEqual => BitAnd,
            Self::PipeEqual => BitOr,
            Self::CaretEqual => BitXor,
            Self::LessLessEqual => ShiftLeft,
            Self::GreaterGreaterEqual => ShiftRight,
            _ => return None,
        })
    }
}

keywords! {
    pub(crate) enum Keyword {
        Break = "break",
        Case = "case",
        Cbuffer = "cbuffer",
        Class = "class",
        Continue = "continue",
        Decltype = "__decltype",
        Default = "default",
        Discard = "discard",
        Do = "do",
        Else = "else",
        Enum = "enum",
        False = "false",
        For = "for",
        If = "if",
        Interface = "interface",
        Namespace = "namespace",
        Operator = "operator",
        PackOffset = "packoffset",
        Register = "register",
        Return = "return",
        SizeOf = "sizeof",
        StaticAssert = "_Static_assert",
        Struct = "struct",
        Switch = "switch",
        Tbuffer = "tbuffer",
        Template = "template",
        This = "this",
        True = "true",
        Typedef = "typedef",
        Typename = "typename",
        Using = "using",
        Void = "void",
        While = "while",
    }
}

/// What an identifier is before any declaration. It is worked out once for each spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Word {
    Plain,
    Builtin(BuiltinName),
    Keyword(Keyword),
    Modifier(Modifier),
    /// A keyword of C++ that HLSL has no use for.
    Reserved,
}

impl Word {
    pub(crate) fn classify(text: &str) -> Self {
        if !text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
            return Self::Plain;
        }
        match text {
            "auto" | "catch" | "char" | "const_cast" | "delete" | "dynamic_cast" | "explicit" | "friend" | "goto" => {
                Self::Reserved
            }
            "long" | "mutable" | "new" | "private" | "protected" | "public" | "reinterpret_cast" | "short" => {
                Self::Reserved
            }
            "signed" | "static_cast" | "throw" | "try" | "union" | "virtual" => Self::Reserved,
            "__inline" | "__inline__" => Self::Modifier(Modifier::Inline),
            _ => (Keyword::from_word(text).map(Self::Keyword))
                .or_else(|| Modifier::from_word(text).map(Self::Modifier))
                .or_else(|| builtin_name(text).map(Self::Builtin))
                .unwrap_or(Self::Plain),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    /// The spelling, unless the kind decides it.
    pub symbol: Option<Symbol<'a>>,
    pub span: Span,
    pub starts_line: bool,
    pub follows_space: bool,
    /// A macro's name that was met inside that macro's expansion, and so is never expanded.
    pub hidden: bool,
    /// The first `>` of `>>`, `>=` or `>>=`, after [`Tokens::push`] has split it off.
    pub joined: bool,
}

impl<'a> Token<'a> {
    pub(crate) fn new(kind: Kind, symbol: Option<Symbol<'a>>, span: Span) -> Self {
        Self { kind, symbol, span, starts_line: false, follows_space: false, hidden: false, joined: false }
    }

    pub(crate) fn text(&self) -> &'a str {
        self.symbol.map_or_else(|| self.kind.word(), Symbol::as_str)
    }

    pub(crate) fn identifier(&self) -> Option<Symbol<'a>> {
        self.symbol.filter(|_| self.kind == Kind::Identifier)
    }

    pub(crate) fn word(&self) -> Option<Word> {
        self.identifier().map(Symbol::word)
    }

    /// The place just after the token, where a missing one is reported.
    pub(crate) fn end(&self) -> Span {
        let is_spelt_there = self.span != Span::NONE && self.span.expansion == 0 && self.kind != Kind::End;
        Span { offset: self.span.offset + if is_spelt_there { self.text().len() as u32 } else { 0 }, ..self.span }
    }
}

/// What the preprocessor hands to the parser. The last token is [`Kind::End`].
#[derive(Default)]
pub(crate) struct Tokens<'a> {
    pub list: Vec<Token<'a>>,
    /// Each `#pragma pack_matrix`, with the index of the token that follows it.
    pub pack_matrix: Vec<(usize, Orientation)>,
    /// The text of each pragma that controls warnings, likewise.
    pub warning_pragmas: Vec<(usize, String)>,
    /// The expansion of the macro that `-rootsig-define` names.
    pub root_signature: Option<Vec<Token<'a>>>,
}

impl<'a> Tokens<'a> {
    /// Splits each leading `>` off, since it may close template arguments. Expressions join them again.
    #[inline]
    pub(crate) fn push(&mut self, mut token: Token<'a>) {
        loop {
            let rest = match token.kind {
                Kind::GreaterGreater => Kind::Greater,
                Kind::GreaterEqual => Kind::Equal,
                Kind::GreaterGreaterEqual => Kind::GreaterEqual,
                _ => return self.list.push(token),
            };
            let first = Token { kind: Kind::Greater, joined: true, ..token };
            self.list.push(first);
            token = Token::new(rest, None, first.end());
        }
    }
}
