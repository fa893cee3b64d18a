//! The C preprocessor.
//!
//! Tokens come from a stack of macro expansions, and when that is empty from a stack of files. A macro is disabled
//! while its expansion is on the stack, and a name met then stays hidden for good, which gives the standard's hide
//! sets without storing one for each token.

mod condition;
mod define;
mod directive;
mod expand;
mod include;
mod pragma;
mod predefined;
mod print;

pub use include::{Includes, NoIncludes};
pub(crate) use print::print;

use crate::lexed::Replay;
use crate::lexer::Lexer;
use crate::source::{File, decode};
use crate::stray;
use crate::token::{Kind, Token, Tokens};
use crate::{Diagnostics, Input, Interner, SourceMap, Span, Symbol};
use define::{Macro, Macros};
use include::Headers;
use std::sync::Arc;

/// The name of the file that holds the `-D` definitions.
pub(crate) const COMMAND_LINE: &str = "<command line>";
/// How many tokens the result, or any list on the way, may hold. It bounds the memory of macros that grow exponentially.
const MOST_TOKENS: usize = 1 << 22;

struct Preprocessor<'a, 'p> {
    input: Input<'p>,
    interner: &'p Interner<'a>,
    sources: &'p mut SourceMap,
    diagnostics: &'p mut Diagnostics,
    headers: Headers<'a, 'p>,
    macros: Macros<'a>,
    file: OpenFile<'a>,
    includers: Vec<OpenFile<'a>>,
    buffers: Vec<Buffer<'a>>,
    /// Emptied token lists, kept so that an expansion seldom allocates.
    spare: Vec<Vec<Token<'a>>>,
    output: Tokens<'a>,
    /// The next value of `__COUNTER__`.
    counter: u32,
    argument_depth: u32,
    /// The length of all the arguments that are being expanded.
    argument_tokens: usize,
    /// Roughly how many tokens expansions have copied.
    work: usize,
    /// Whether `defined` is an operator.
    in_condition: bool,
    /// Set by an error after which nothing more is read.
    stopped: bool,
}

struct OpenFile<'a> {
    file: Arc<File>,
    lexer: Lexer,
    replay: Option<Replay<'a>>,
    /// Its index in [`Headers`], unless it is the command line.
    header: Option<usize>,
    conditionals: Vec<directive::Conditional>,
    guard: Guard<'a>,
}

/// How far a file has kept to the form `#ifndef NAME … #endif`, which need not be read again once `NAME` is defined.
#[derive(Clone, Copy, PartialEq)]
enum Guard<'a> {
    Start,
    Inside(Symbol<'a>),
    Closed(Symbol<'a>),
    Broken,
}

/// Tokens that are read before the file goes on.
struct Buffer<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    /// The macro that is disabled until they have been read.
    expansion_of: Option<&'a Macro<'a>>,
}

/// Returns `None` after an error that leaves nothing worth parsing, such as a missing include.
pub(crate) fn run<'a>(
    input: Input<'_>,
    includes: &mut dyn Includes,
    interner: &Interner<'a>,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Option<Tokens<'a>> {
    let main = File::new(input.name, &decode(input.bytes));
    let Some(base) = sources.include(main.clone(), Span::NONE) else {
        diagnostics.error(Span::NONE, include::too_much_source());
        return None;
    };
    let mut preprocessor = Preprocessor {
        input,
        interner,
        sources,
        diagnostics,
        headers: Headers::new(includes, main.clone()),
        macros: Macros::default(),
        file: OpenFile::new(main, base, Some(0)),
        includers: Vec::new(),
        buffers: Vec::new(),
        spare: Vec::new(),
        output: Tokens::default(),
        counter: 0,
        argument_depth: 0,
        argument_tokens: 0,
        work: 0,
        in_condition: false,
        stopped: false,
    };
    preprocessor.enter_command_line();
    preprocessor.read_all();
    preprocessor.output.root_signature = preprocessor.root_signature();
    (!preprocessor.stopped).then_some(preprocessor.output)
}

impl<'a> OpenFile<'a> {
    fn new(file: Arc<File>, base: u32, header: Option<usize>) -> Self {
        let (lexer, replay) = (Lexer::new(file.text.clone(), base), file.lexed.get().cloned().map(Replay::new));
        Self { lexer, replay, file, header, conditionals: Vec::new(), guard: Guard::Start }
    }

    #[inline(always)]
    fn next(&mut self, interner: &Interner<'a>) -> Token<'a> {
        if let Some(replay) = &mut self.replay
            && let Some(step) = replay.step(self.lexer.position())
        {
            return self.lexer.replay(replay, step, interner);
        }
        self.lexer.next(interner)
    }

    fn next_in_line(&mut self, interner: &Interner<'a>) -> Token<'a> {
        if let Some(replay) = &mut self.replay
            && let Some(step) = replay.step(self.lexer.position())
            && !step.starts_line
        {
            return self.lexer.replay(replay, step, interner);
        }
        self.lexer.next_in_line(interner)
    }
}

impl<'a> Preprocessor<'a, '_> {
    fn enter_command_line(&mut self) {
        let defines = &self.input.source_options.defines;
        if !defines.is_empty() {
            let line = |(name, text): &(String, String)| format!("#define {name} {} /**/\n", text.replace('\n', " "));
            self.enter(File::new(COMMAND_LINE, &defines.iter().map(line).collect::<String>()), None, Span::NONE);
        }
    }

    fn read_all(&mut self) {
        loop {
            let token = self.next_expanded();
            match token.kind {
                Kind::End if !self.stopped && self.leave_file() => {}
                Kind::End => return self.output.push(Token { span: self.file.lexer.end(), ..token }),
                Kind::OpenComment => self.stop(token.span, "unterminated /* comment"),
                Kind::Identifier if token.text() == "_Pragma" => self.pragma_operator(token),
                Kind::Invalid if self.refuse_stray_space(&token) => {}
                _ if self.output.list.len() >= MOST_TOKENS => {
                    self.stop(token.span, format!("the preprocessed source has more than {MOST_TOKENS} tokens"));
                }
                _ => self.output.push(token),
            }
        }
    }

    /// Reports a space that is not ASCII's. Leaving it out spares the parser a second error.
    fn refuse_stray_space(&mut self, token: &Token<'a>) -> bool {
        let is_space = token.kind == Kind::Invalid && token.text().starts_with(char::is_whitespace);
        if is_space {
            self.error(token.span, token.text().chars().map(stray::describe).collect::<String>());
        }
        is_space
    }

    fn root_signature(&mut self) -> Option<Vec<Token<'a>>> {
        let name = self.interner.intern(self.input.source_options.root_signature_macro.as_ref()?);
        let define::Definition::Defined(definition) = self.macros.get(name) else { return None };
        Some(self.expand_list(&[Token::new(Kind::Identifier, Some(name), definition.span)]))
    }

    /// The next token before macros are replaced. At the end of a file it is [`Kind::End`], again and again.
    #[inline(always)]
    fn next_raw(&mut self) -> Token<'a> {
        while let Some(buffer) = self.buffers.last_mut() {
            if let Some(&token) = buffer.tokens.get(buffer.next) {
                buffer.next += 1;
                return token;
            }
            self.pop_buffer();
        }
        while !self.stopped {
            let token = self.file.next(self.interner);
            match token.kind {
                Kind::Hash if token.starts_line => self.directive(),
                Kind::End => return token,
                _ => {
                    if self.file.conditionals.is_empty() {
                        self.file.guard = Guard::Broken;
                    }
                    return token;
                }
            }
        }
        Token::new(Kind::End, None, Span::NONE)
    }

    fn push_buffer(&mut self, tokens: Vec<Token<'a>>, expansion_of: Option<&'a Macro<'a>>) {
        if self.stopped {
            return;
        }
        if let Some(definition) = expansion_of {
            definition.disabled.set(true);
        }
        self.buffers.push(Buffer { tokens, next: 0, expansion_of });
    }

    fn pop_buffer(&mut self) {
        let Some(buffer) = self.buffers.pop() else { return };
        if let Some(definition) = buffer.expansion_of {
            definition.disabled.set(false);
        }
        self.recycle(buffer.tokens);
    }

    fn put_back(&mut self, token: Token<'a>) {
        let mut tokens = self.new_list();
        tokens.push(token);
        self.push_buffer(tokens, None);
    }

    fn new_list(&mut self) -> Vec<Token<'a>> {
        self.spare.pop().unwrap_or_default()
    }

    fn recycle(&mut self, mut tokens: Vec<Token<'a>>) {
        tokens.clear();
        self.spare.push(tokens);
    }

    /// The rest of a directive's line.
    fn line(&mut self) -> Vec<Token<'a>> {
        let mut tokens = self.new_list();
        loop {
            let token = self.file.next_in_line(self.interner);
            match token.kind {
                Kind::End => return tokens,
                Kind::OpenComment => self.stop(token.span, "unterminated /* comment"),
                _ => tokens.push(token),
            }
        }
    }

    fn make_token(&self, kind: Kind, text: &str, like: Token<'a>) -> Token<'a> {
        Token { kind, symbol: kind.has_symbol().then(|| self.interner.intern(text)), hidden: false, ..like }
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        if !self.stopped {
            // A directive that fails at a pasted character is wrong in nothing else.
            let first = self.sources.text_from(span.offset).and_then(|text| text.chars().next());
            let stray = first.filter(|first| !first.is_ascii() && !first.is_alphanumeric());
            self.diagnostics.error(span, stray.map_or_else(|| message.into(), stray::describe));
        }
    }

    /// Reports an error after which every token is [`Kind::End`], so that the expansions in progress end at once.
    fn stop(&mut self, span: Span, message: impl Into<String>) {
        self.error(span, message);
        self.stopped = true;
        self.buffers.clear();
    }
}
