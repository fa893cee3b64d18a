//! Splits the text of a script into statements and words. What the words mean depends on the module.

use crate::reflect::Variable;
use crate::{Error, Picture};
use hlsl_reflection::Resource;

/// What starts a line of a script inside a shader.
const MARKER: &str = "// hlsl-run:";

const DEFAULT_SCREEN: [u32; 2] = [256, 256];

/// The data and the size of one run.
#[derive(Clone, Debug, Default)]
pub struct Script {
    pub(crate) statements: Vec<Statement>,
    /// The buffers of which the caller knows more than the module says.
    declarations: Vec<Resource>,
    pub(crate) groups: Option<[u32; 3]>,
    /// The counts of vertices and of instances.
    pub(crate) draw: Option<[u32; 2]>,
    screen: Option<[u32; 2]>,
    /// The first `draw` or `screen`.
    pub(crate) drawing_word: Option<Word>,
}

/// `name = words…`.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub name: Word,
    pub words: Vec<Word>,
    /// Texels that stand in for the values.
    pub picture: Option<Picture>,
}

#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub text: String,
    place: Option<(usize, usize)>,
}

impl Word {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error { place: self.place, message: message.into() }
    }

    /// Reads a number that counts something.
    pub fn count(&self) -> Result<u32, Error> {
        let count = self.text.parse().ok().filter(|&count| count > 0);
        count.ok_or_else(|| self.error(format!("expected a positive number, found '{}'", self.text)))
    }
}

impl Script {
    /// Reads a file that holds nothing but a script.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::read(text, |_| Some(0))
    }

    /// Reads the `// hlsl-run:` comments of a shader.
    pub fn from_comments(source: &str) -> Result<Self, Error> {
        Self::read(source, |line| line.find(MARKER).map(|start| start + MARKER.len()))
    }

    /// Gives a texture the texels of a picture, in place of any that the script has for it.
    pub fn set_texture(&mut self, name: &str, picture: Picture) {
        self.statements.retain(|statement| statement.name.text != name);
        let name = Word { text: name.to_owned(), place: None };
        self.statements.push(Statement { name, words: Vec::new(), picture: Some(picture) });
    }

    /// Says what the buffer of the same name holds, for a module whose buffers are only words.
    pub fn declare(&mut self, resource: &Resource) {
        self.declarations.push(resource.clone());
    }

    pub(crate) fn apply_declarations(&self, variables: &mut [Variable]) {
        for variable in variables.iter_mut().filter(|variable| !variable.is_counter) {
            if let Some(declared) = self.declarations.iter().find(|declared| declared.name == variable.name) {
                variable.take_contents(declared);
            }
        }
    }

    pub(crate) fn screen(&self) -> [u32; 2] {
        self.screen.unwrap_or(DEFAULT_SCREEN)
    }

    fn read(text: &str, start: impl Fn(&str) -> Option<usize>) -> Result<Self, Error> {
        let mut script = Self::default();
        for (index, line) in text.lines().enumerate() {
            if let Some(start) = start(line) {
                script.add_line(&split(line, start, index + 1))?;
            }
        }
        Ok(script)
    }

    fn add_line(&mut self, words: &[Word]) -> Result<(), Error> {
        match words {
            [] => {}
            [name, equals, rest @ ..] if equals.text == "=" => {
                if self.statements.iter().any(|earlier| earlier.name.text == name.text) {
                    return Err(name.error(format!("'{}' is given twice", name.text)));
                }
                self.statements.push(Statement { name: name.clone(), words: rest.to_vec(), picture: None });
            }
            [first, counts @ ..] if first.text == "dispatch" => {
                set_once(&mut self.groups, first, padded(first, counts, "one to three group counts")?)?;
            }
            [first, counts @ ..] if first.text == "draw" => {
                set_once(&mut self.draw, first, padded(first, counts, "a count of vertices, and one of instances")?)?;
                self.drawing_word.get_or_insert(first.clone());
            }
            [first, rest @ ..] if first.text == "screen" => {
                let sizes: Vec<_> = rest.iter().map(|word| size(&word.text)).collect();
                let [Some([width, height, 1])] = sizes[..] else {
                    return Err(first.error("'screen' takes a size such as 640x480"));
                };
                set_once(&mut self.screen, first, [width, height])?;
                self.drawing_word.get_or_insert(first.clone());
            }
            [first, ..] => match self.statements.last_mut() {
                Some(statement) => statement.words.extend_from_slice(words),
                None => return Err(first.error("expected 'NAME = VALUES', 'dispatch', 'draw' or 'screen'")),
            },
        }
        Ok(())
    }
}

fn set_once<T>(place: &mut Option<T>, keyword: &Word, value: T) -> Result<(), Error> {
    match place.replace(value) {
        Some(_) => Err(keyword.error(format!("'{}' is given twice", keyword.text))),
        None => Ok(()),
    }
}

/// The counts after a keyword. Those that are left out are 1.
fn padded<const N: usize>(keyword: &Word, words: &[Word], expected: &str) -> Result<[u32; N], Error> {
    if !(1..=N).contains(&words.len()) {
        return Err(keyword.error(format!("'{}' takes {expected}", keyword.text)));
    }
    let mut counts = [1; N];
    for (count, word) in counts.iter_mut().zip(words) {
        *count = word.count()?;
    }
    Ok(counts)
}

/// `4x2` or `4x2x3`.
pub(crate) fn size(text: &str) -> Option<[u32; 3]> {
    let lengths = text.split('x').map(|length| length.parse().ok().filter(|&length| length > 0));
    match lengths.collect::<Option<Vec<u32>>>()?[..] {
        [width, height] => Some([width, height, 1]),
        [width, height, depth] => Some([width, height, depth]),
        _ => None,
    }
}

/// The words of a line from byte `start` up to any `#`. Commas are as blank as spaces, and `=` is a word.
fn split(line: &str, start: usize, number: usize) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let mut inside = false;
    for (offset, character) in line[start..].char_indices().take_while(|&(_, character)| character != '#') {
        let blank = character.is_whitespace() || character == ',';
        match words.last_mut() {
            _ if blank => {}
            Some(word) if inside && character != '=' => word.text.push(character),
            _ => words.push(Word { text: character.into(), place: Some((number, start + offset + 1)) }),
        }
        inside = !blank && character != '=';
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(statement: &Statement) -> Vec<&str> {
        statement.words.iter().map(|word| word.text.as_str()).collect()
    }

    #[test]
    fn a_line_without_a_name_continues_the_statement() {
        let script = Script::parse("A=1, 2 # first\n  3\ndispatch 4 2\nB = uint 5").unwrap();
        assert_eq!(texts(&script.statements[0]), ["1", "2", "3"]);
        assert_eq!(texts(&script.statements[1]), ["uint", "5"]);
        assert_eq!(script.groups, Some([4, 2, 1]));
    }

    #[test]
    fn only_marked_comments_count_in_a_shader() {
        let script = Script::from_comments("int x = 1;\nRWBuffer<int> A; // hlsl-run: A = 7\n// B = 1").unwrap();
        assert_eq!(script.statements.len(), 1);
        assert_eq!(script.statements[0].words[0].place, Some((2, 35)));
    }

    #[test]
    fn errors_have_their_place() {
        let error = Script::parse("A = 1\ndispatch 1 none").unwrap_err();
        assert_eq!((error.place, error.message.as_str()), (Some((2, 12)), "expected a positive number, found 'none'"));
        assert_eq!(Script::parse("A = 1\nA = 2").unwrap_err().message, "'A' is given twice");
    }
}
