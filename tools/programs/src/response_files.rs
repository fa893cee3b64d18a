//! `@FILE` among the arguments.

use crate::files;
use crate::program::Failure;

/// Stops a file that names itself.
const DEEPEST: usize = 16;

/// Replaces each `@FILE` with the arguments in that file.
pub fn expand(arguments: Vec<String>) -> Result<Vec<String>, Failure> {
    let mut expanded = Vec::with_capacity(arguments.len());
    append(arguments, 0, &mut expanded)?;
    Ok(expanded)
}

fn append(arguments: Vec<String>, depth: usize, expanded: &mut Vec<String>) -> Result<(), Failure> {
    for argument in arguments {
        match argument.strip_prefix('@') {
            None => expanded.push(argument),
            Some(path) if depth == DEEPEST => {
                return Err(Failure::new(format!("response files are nested more than {DEEPEST} deep at '{path}'")));
            }
            Some(path) => {
                let words = split(&hlsl_mlir::host::decode(&files::read(path)?.contents));
                let words = words.ok_or_else(|| Failure::new(format!("a quote is not closed in '{path}'")))?;
                append(words, depth + 1, expanded)?;
            }
        }
    }
    Ok(())
}

/// Splits at white space outside double quotes, unless a quote is left open. As on Windows, backslashes are special
/// only before a quote, so paths need no escapes.
pub fn split(text: &str) -> Option<Vec<String>> {
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let mut is_quoted = false;
    for character in text.chars() {
        if character.is_whitespace() && !is_quoted {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        if character == '"' {
            let backslashes = word.len() - word.trim_end_matches('\\').len();
            word.truncate(word.len() - backslashes.div_ceil(2));
            if backslashes % 2 == 0 {
                is_quoted = !is_quoted;
                continue;
            }
        }
        word.push(character);
    }
    words.extend(word);
    (!is_quoted).then_some(words)
}
