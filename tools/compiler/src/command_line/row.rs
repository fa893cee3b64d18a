//! The shape of a row in the table of flags.

use super::draft::Draft;
use hlsl_language::Target;

pub(super) struct Flag {
    /// The spellings after the first `-` or `/`, in which `_` and `-` are alike. Messages and help use the first.
    pub names: &'static [&'static str],
    pub form: Form,
    pub effect: Effect,
    pub note: Note,
}

/// How a flag compares with DXC's.
#[derive(Clone, Copy)]
pub(super) enum Note {
    None,
    Differs(&'static str),
    New,
}

/// How a flag takes its values, with the names that help gives them.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Switch,
    /// `-fspv-target-env=vulkan1.1`.
    Joined(&'static str),
    /// `-Dx` or `-D x`.
    JoinedOrSeparate(&'static str),
    /// One more argument for each word: `-fvk-t-shift 8 all`.
    Separate(&'static str),
}

/// Stores a flag's values, or says what was expected in their place.
pub(super) type Apply = fn(&mut Draft, &[&str]) -> Result<(), String>;

pub(super) enum Effect {
    /// Not a flag, but the title of those that follow.
    Heading(&'static str),
    Set {
        help: &'static str,
        apply: Apply,
    },
    /// The flag asks for what happens anyway, or only permits or hints at something.
    None,
    /// The flag would change the output, for one target or for both, so ignoring it would be wrong.
    Unsupported(Option<Target>),
}

pub(super) const fn heading(title: &'static str) -> Flag {
    Flag { names: &[], form: Form::Switch, effect: Effect::Heading(title), note: Note::None }
}

pub(super) const fn set(names: &'static [&'static str], form: Form, help: &'static str, apply: Apply) -> Flag {
    Flag { names, form, effect: Effect::Set { help, apply }, note: Note::None }
}

pub(super) const fn no_effect(names: &'static [&'static str], form: Form) -> Flag {
    Flag { names, form, effect: Effect::None, note: Note::None }
}

pub(super) const fn unsupported(names: &'static [&'static str], form: Form, on: Option<Target>) -> Flag {
    Flag { names, form, effect: Effect::Unsupported(on), note: Note::None }
}

impl Form {
    pub fn values(self) -> usize {
        match self {
            Self::Switch => 0,
            Self::Joined(_) | Self::JoinedOrSeparate(_) => 1,
            Self::Separate(words) => words.split(' ').count(),
        }
    }
}

impl Flag {
    pub const fn differs(self, how: &'static str) -> Self {
        Self { note: Note::Differs(how), ..self }
    }

    /// DXC has no such flag.
    pub const fn new_here(self) -> Self {
        Self { note: Note::New, ..self }
    }

    /// How many of the arguments after the flag are its values.
    pub fn separate_values(&self, joined: Option<&str>) -> usize {
        self.form.values() - usize::from(joined.is_some())
    }

    /// The flag as pairs of a name and a value. A further value has no name.
    pub fn pairs(&self, values: &[&str]) -> Vec<(String, String)> {
        let name = self.names[0];
        match self.form {
            Form::Switch | Form::Joined(_) => vec![(format!("{name}{}", values.concat()), String::new())],
            _ => values.iter().zip([name, "", "", ""]).map(|(&value, name)| (name.into(), value.into())).collect(),
        }
    }

    /// The flag with the names of its values, such as `-T PROFILE`.
    pub fn usage(&self) -> String {
        let name = self.names[0];
        match self.form {
            Form::Switch => format!("-{name}"),
            Form::Joined(value) => format!("-{name}{value}"),
            Form::JoinedOrSeparate(values) | Form::Separate(values) => format!("-{name} {values}"),
        }
    }
}
