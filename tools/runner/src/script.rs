//! Splits the text of a script into statements and words. What the words mean depends on the module.

use crate::Error;

/// What starts a line of a script inside a shader.
const MARKER: &str = "// hlsl-run:";

/// The data and the dispatch size of one run.
#[derive(Clone, Debug, Default)]
pub struct Script {
    pub(crate) statements: Vec<Statement>,
    pub(crate) groups: Option<[u32; 3]>,
}

/// `name = words…`.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub name: Word,
    pub words: Vec<Word>,
}

#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub text: String,
    place: (usize, usize),
}

impl Word {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error { place: Some(self.place), message: message.into() }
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
                self.statements.push(Statement { name: name.clone(), words: rest.to_vec() });
            }
            [first, sizes @ ..] if first.text == "dispatch" => {
                if self.groups.is_some() {
                    return Err(first.error("'dispatch' is given twice"));
                }
                if !(1..=3).contains(&sizes.len()) {
                    return Err(first.error("'dispatch' takes one to three group counts"));
                }
                let mut groups = [1; 3];
                for (group, size) in groups.iter_mut().zip(sizes) {
                    *group = size.count()?;
                }
                self.groups = Some(groups);
            }
            [first, ..] => match self.statements.last_mut() {
                Some(statement) => statement.words.extend_from_slice(words),
                None => return Err(first.error("expected 'NAME = VALUES' or 'dispatch X Y Z'")),
            },
        }
        Ok(())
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
            _ => words.push(Word { text: character.into(), place: (number, start + offset + 1) }),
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
        assert_eq!(script.statements[0].words[0].place, (2, 35));
    }

    #[test]
    fn errors_have_their_place() {
        let error = Script::parse("A = 1\ndispatch 1 none").unwrap_err();
        assert_eq!((error.place, error.message.as_str()), (Some((2, 12)), "expected a positive number, found 'none'"));
        assert_eq!(Script::parse("A = 1\nA = 2").unwrap_err().message, "'A' is given twice");
    }
}
