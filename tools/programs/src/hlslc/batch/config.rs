//! ShaderMake's configuration file: its conditions, and lines whose braces stand for many permutations.

use crate::response_files;

/// Far more than any build finishes. It stops a slip of the pen from being counted for hours.
const MOST_PERMUTATIONS: usize = 1 << 24;

/// What is wrong with a line, and its number.
pub type Mistake = (usize, String);

struct Line {
    number: usize,
    /// The text in pieces, each with its alternatives.
    pieces: Vec<Vec<String>>,
    /// The index of its first permutation.
    first: usize,
}

/// The lines that apply. Permutations are made when they are asked for, so they take no memory.
#[derive(Default)]
pub struct Config {
    lines: Vec<Line>,
    count: usize,
}

/// One line, with its braces resolved.
#[derive(Default)]
pub struct Permutation {
    pub line: usize,
    pub source: String,
    /// A stage such as `ps`, or a whole profile.
    pub profile: Option<String>,
    pub model: Option<String>,
    pub entry_point: Option<String>,
    /// Each `NAME` or `NAME=TEXT`.
    pub defines: Vec<String>,
    pub optimization: Option<String>,
    pub folder: Option<String>,
    pub suffix: Option<String>,
    /// More flags, for DXIL and for SPIR-V.
    pub flags: [Vec<String>; 2],
}

struct Condition {
    line: usize,
    holds: bool,
    has_else: bool,
}

impl Config {
    pub fn parse(text: &str, is_defined: impl Fn(&str) -> bool) -> Result<Self, Vec<Mistake>> {
        let (mut config, mut conditions, mut mistakes) = (Self::default(), Vec::new(), Vec::new());
        for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).map(without_comment).zip(1..) {
            let outcome = match line.strip_prefix('#') {
                Some(directive) => follow(directive, number, &mut conditions, &is_defined),
                None if !line.is_empty() && conditions.iter().all(|open| open.holds) => config.add(line, number),
                None => Ok(()),
            };
            mistakes.extend(outcome.err().map(|message| (number, message)));
        }
        mistakes.extend(conditions.iter().map(|open| (open.line, "this condition has no #endif".to_owned())));
        if mistakes.is_empty() { Ok(config) } else { Err(mistakes) }
    }

    fn add(&mut self, mut text: &str, number: usize) -> Result<(), String> {
        let mut pieces = Vec::new();
        while let Some((before, rest)) = text.split_once('{') {
            let (choices, after) = rest.split_once('}').ok_or("a '{' is not closed")?;
            pieces.extend([vec![before.to_owned()], choices.split(',').map(|it| it.trim().to_owned()).collect()]);
            text = after;
        }
        pieces.push(vec![text.to_owned()]);
        if pieces.iter().flatten().any(|piece| piece.contains(['{', '}'])) {
            return Err("braces must come in pairs, and cannot nest".to_owned());
        }
        let count = pieces.iter().map(Vec::len).fold(1, usize::saturating_mul);
        if count > MOST_PERMUTATIONS - self.count {
            return Err(format!("there are more than {MOST_PERMUTATIONS} permutations"));
        }
        self.lines.push(Line { number, pieces, first: self.count });
        self.count += count;
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The last braces of a line vary fastest.
    pub fn permutation(&self, index: usize) -> Result<Permutation, Mistake> {
        let line = &self.lines[self.lines.partition_point(|line| line.first <= index) - 1];
        let (mut rest, mut chosen) = (index - line.first, Vec::new());
        for choices in line.pieces.iter().rev() {
            chosen.push(choices[rest % choices.len()].as_str());
            rest /= choices.len();
        }
        chosen.reverse();
        Permutation::parse(&chosen.concat(), line.number).map_err(|message| (line.number, message))
    }
}

fn without_comment(line: &str) -> &str {
    let starts_word = |&(at, _): &(usize, &str)| {
        line[..at].chars().next_back().is_none_or(char::is_whitespace)
            && line[..at].matches('"').count().is_multiple_of(2)
    };
    line[..line.match_indices("//").find(starts_word).map_or(line.len(), |(at, _)| at)].trim()
}

fn follow(
    directive: &str,
    line: usize,
    open: &mut Vec<Condition>,
    is_defined: impl Fn(&str) -> bool,
) -> Result<(), String> {
    let holds = match directive.split_whitespace().collect::<Vec<_>>()[..] {
        ["ifdef", name] => is_defined(name),
        ["ifndef", name] => !is_defined(name),
        ["if", value @ ("0" | "1")] => value == "1",
        ["else"] => {
            let last = open.last_mut().filter(|last| !last.has_else).ok_or("this #else has no #if of its own")?;
            (last.holds, last.has_else) = (!last.holds, true);
            return Ok(());
        }
        ["endif"] => return open.pop().map(drop).ok_or_else(|| "this #endif has no #if".to_owned()),
        _ => return Err("expected #ifdef NAME, #ifndef NAME, #if 0, #if 1, #else or #endif".to_owned()),
    };
    open.push(Condition { line, holds, has_else: false });
    Ok(())
}

impl Permutation {
    fn parse(text: &str, line: usize) -> Result<Self, String> {
        let mut words = response_files::split(text).ok_or("a quote is not closed")?.into_iter();
        let source = words.next().filter(|word| !word.starts_with('-')).ok_or("expected a source file first")?;
        let mut permutation = Self { line, source: source.replace('\\', "/"), ..Self::default() };
        while let Some(word) = words.next() {
            let (option, joined) = match word.strip_prefix("--") {
                Some(_) => word.split_once('=').unwrap_or((&word, "")),
                None => word.split_at_checked(2).filter(|_| word.starts_with('-')).unwrap_or((&word, "")),
            };
            let mut value = || {
                let value = Some(joined.to_owned()).filter(|joined| !joined.is_empty()).or_else(|| words.next());
                value.ok_or_else(|| format!("'{option}' needs a value"))
            };
            let flags = |text: String| text.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
            match option {
                "-T" | "--profile" => permutation.profile = Some(value()?),
                "-m" | "--shaderModel" => permutation.model = Some(value()?),
                "-E" | "--entryPoint" => permutation.entry_point = Some(value()?),
                "-D" | "--define" => permutation.defines.push(value()?),
                "-O" | "--optimization" => permutation.optimization = Some(value()?),
                "-o" | "--output" => permutation.folder = Some(value()?.replace('\\', "/")),
                "-s" | "--outputSuffix" => permutation.suffix = Some(value()?),
                "--compilerOptionsDXIL" => permutation.flags[0].extend(flags(value()?)),
                "--compilerOptionsSPIRV" => permutation.flags[1].extend(flags(value()?)),
                _ => return Err(format!("unexpected '{word}': a line takes -T, -m, -E, -D, -O, -o and -s")),
            }
        }
        Ok(permutation)
    }
}
