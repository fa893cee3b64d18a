//! Characters that a word processor or a web page leaves in pasted code, where they look like something else.

/// Each with its name, and what was meant.
const LOOKALIKES: [(char, &str, &str); 13] = [
    ('\u{a0}', "no-break space", " "),
    ('\u{202f}', "narrow no-break space", " "),
    ('\u{200b}', "zero-width space", ""),
    ('\u{ad}', "soft hyphen", ""),
    ('\u{2018}', "left curly single quote", "'"),
    ('\u{2019}', "right curly single quote", "'"),
    ('\u{201c}', "left curly quote", "\""),
    ('\u{201d}', "right curly quote", "\""),
    ('\u{2013}', "en dash", "-"),
    ('\u{2014}', "em dash", "-"),
    ('\u{2212}', "minus sign", "-"),
    ('\u{d7}', "multiplication sign", "*"),
    ('\u{ff1b}', "full-width semicolon", ";"),
];

/// The error for a character that belongs in no token.
pub(crate) fn describe(character: char) -> String {
    let code = format!("U+{:04X}", u32::from(character));
    match LOOKALIKES.iter().find(|known| known.0 == character) {
        Some((_, name, "")) => format!("unexpected {name} ({code}); remove it"),
        Some((_, name, " ")) => format!("unexpected {name} ({code}); use a plain space"),
        Some((_, name, meant)) => format!("unexpected {name} ({code}); use {meant}"),
        None if character == char::REPLACEMENT_CHARACTER => {
            "unexpected byte that is not UTF-8; only a comment may hold one".to_owned()
        }
        None if character.is_whitespace() => format!("unexpected Unicode space ({code}); use a plain space"),
        None if character.is_ascii() => format!("unexpected character '{}'", character.escape_debug()),
        None => format!("unexpected character '{}' ({code})", character.escape_debug()),
    }
}
