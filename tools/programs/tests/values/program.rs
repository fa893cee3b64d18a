//! A small part of HLSL, with its text and its meaning: `uint` arithmetic, aggregates, calls and all control flow.

use std::fmt::{self, Display, Formatter};

/// Each variable is a `State`, whose numbers are kept in the order of its members.
pub const STATE: &str = "struct State { uint a; uint3 v; uint e[4]; uint2x2 m; };";
pub type State = [u32; 12];
/// The variables of every function: a static, an `inout` parameter, a parameter and a local.
pub const VARIABLES: [&str; 4] = ["g", "io", "p", "l"];

type Operator = fn(u32, u32) -> u32;
pub const OPERATORS: [(&str, Operator); 12] = [
    ("+", u32::wrapping_add),
    ("-", u32::wrapping_sub),
    ("*", u32::wrapping_mul),
    ("&", |x, y| x & y),
    ("|", |x, y| x | y),
    ("^", |x, y| x ^ y),
    ("<<", u32::wrapping_shl),
    (">>", u32::wrapping_shr),
    ("<", |x, y| (x < y).into()),
    ("==", |x, y| (x == y).into()),
    ("&&", |x, y| (x != 0 && y != 0).into()),
    ("||", |x, y| (x != 0 || y != 0).into()),
];

pub enum Part {
    Scalar,
    Component(Expression),
    Element(Expression),
    Cell(Expression, Expression),
}

pub struct Place(pub usize, pub Part);

pub enum Expression {
    Number(u32),
    Input(usize),
    /// The counter of the loop at this depth.
    Counter(usize),
    Read(Box<Place>),
    Binary(usize, Box<[Expression; 2]>),
    Remainder(Box<Expression>, u32),
    Choice(Box<[Expression; 3]>),
}

pub enum Statement {
    Assign(Place, Expression),
    Copy(usize, usize),
    CopyArray(usize, usize),
    /// `to.v.zx = from.v.xy`.
    Swizzle(usize, usize),
    /// Mixes a value into the output.
    Record(Expression),
    /// `place = function(variable, variable)`, where the place is a variable's scalar.
    Call {
        result: usize,
        function: usize,
        shared: usize,
        copied: usize,
    },
    If(Expression, Vec<Statement>, Vec<Statement>),
    Loop {
        attribute: &'static str,
        depth: usize,
        count: Expression,
        tests_last: bool,
        body: Vec<Statement>,
    },
    /// On a value from 0 to 3. The cases fall through; the one at `default` takes the rest.
    Switch {
        selector: Expression,
        default: usize,
        cases: Vec<Vec<Statement>>,
    },
    Break,
    Continue,
    Return(Expression),
}

impl Display for Place {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let name = VARIABLES[self.0];
        match &self.1 {
            Part::Scalar => write!(out, "{name}.a"),
            Part::Component(index) => write!(out, "{name}.v[{index} % 3]"),
            Part::Element(index) => write!(out, "{name}.e[{index} % 4]"),
            Part::Cell(row, column) => write!(out, "{name}.m[{row} % 2][{column} % 2]"),
        }
    }
}

impl Display for Expression {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(out, "{number}u"),
            Self::Input(index) => write!(out, "In[{index}]"),
            Self::Counter(depth) => write!(out, "i{depth}"),
            Self::Read(place) => place.fmt(out),
            Self::Binary(operator, operands) => {
                write!(out, "uint({} {} {})", operands[0], OPERATORS[*operator].0, operands[1])
            }
            Self::Remainder(value, divisor) => write!(out, "({value} % {divisor}u)"),
            Self::Choice(operands) => write!(out, "({} ? {} : {})", operands[0], operands[1], operands[2]),
        }
    }
}

pub fn block(statements: &[Statement]) -> String {
    format!("{{\n{}}}", statements.iter().map(|statement| format!("{statement}\n")).collect::<String>())
}

impl Display for Statement {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let name = |variable: &usize| VARIABLES[*variable];
        match self {
            Self::Assign(place, value) => write!(out, "{place} = {value};"),
            Self::Copy(to, from) => write!(out, "{} = {};", name(to), name(from)),
            Self::CopyArray(to, from) => write!(out, "{}.e = {}.e;", name(to), name(from)),
            Self::Swizzle(to, from) => write!(out, "{}.v.zx = {}.v.xy;", name(to), name(from)),
            Self::Record(value) => write!(out, "Out[0] = Out[0] * 31 + {value};"),
            Self::Call { result, function, shared, copied } => {
                write!(out, "{}.a = f{function}({}, {});", name(result), name(shared), name(copied))
            }
            Self::If(condition, then, otherwise) => {
                write!(out, "if ({condition}) {} else {}", block(then), block(otherwise))
            }
            Self::Loop { attribute, depth, count, tests_last, body } => {
                let (i, body) = (format!("i{depth}"), block(body));
                write!(out, "{{ uint {i} = 0, n = {count}; {attribute} ")?;
                if *tests_last {
                    write!(out, "do {body} while (++{i} < n); }}")
                } else {
                    write!(out, "for (; {i} < n; {i}++) {body} }}")
                }
            }
            Self::Switch { selector, default, cases } => {
                writeln!(out, "switch ({selector} % 4) {{")?;
                for (index, case) in cases.iter().enumerate() {
                    let label = if index == *default { "default".into() } else { format!("case {index}") };
                    writeln!(out, "{label}: {}", block(case))?;
                }
                write!(out, "}}")
            }
            Self::Break => write!(out, "break;"),
            Self::Continue => write!(out, "continue;"),
            Self::Return(value) => write!(out, "return {value};"),
        }
    }
}

enum Exit {
    Break,
    Continue,
    Return(u32),
}

/// One call that is being run.
pub struct Frame<'p> {
    pub functions: &'p [Vec<Statement>],
    pub inputs: &'p [u32],
    pub variables: [State; 4],
    pub counters: [u32; 4],
    pub recorded: u32,
}

impl Frame<'_> {
    /// Runs a function, whose local starts as a copy of its parameter, and which returns 0 if it gets to its end.
    pub fn call(&mut self, function: usize) -> u32 {
        self.variables[3] = self.variables[2];
        if let Err(Exit::Return(value)) = self.run(&self.functions[function]) { value } else { 0 }
    }

    fn offset(&self, part: &Part) -> usize {
        (match part {
            Part::Scalar => 0,
            Part::Component(index) => 1 + self.value(index) % 3,
            Part::Element(index) => 4 + self.value(index) % 4,
            Part::Cell(row, column) => 8 + self.value(row) % 2 * 2 + self.value(column) % 2,
        }) as usize
    }

    fn value(&self, expression: &Expression) -> u32 {
        match expression {
            Expression::Number(number) => *number,
            Expression::Input(index) => self.inputs[*index],
            Expression::Counter(depth) => self.counters[*depth],
            Expression::Read(place) => self.variables[place.0][self.offset(&place.1)],
            Expression::Binary(operator, operands) => {
                OPERATORS[*operator].1(self.value(&operands[0]), self.value(&operands[1]))
            }
            Expression::Remainder(value, divisor) => self.value(value) % divisor,
            Expression::Choice(operands) => self.value(&operands[if self.value(&operands[0]) != 0 { 1 } else { 2 }]),
        }
    }

    fn run(&mut self, statements: &[Statement]) -> Result<(), Exit> {
        statements.iter().try_for_each(|statement| self.step(statement))
    }

    fn step(&mut self, statement: &Statement) -> Result<(), Exit> {
        let before = self.variables;
        match *statement {
            Statement::Assign(ref place, ref value) => {
                self.variables[place.0][self.offset(&place.1)] = self.value(value)
            }
            Statement::Copy(to, from) => self.variables[to] = before[from],
            Statement::CopyArray(to, from) => self.variables[to][4..8].copy_from_slice(&before[from][4..8]),
            Statement::Swizzle(to, from) => {
                (self.variables[to][3], self.variables[to][1]) = (before[from][1], before[from][2])
            }
            Statement::Record(ref value) => {
                self.recorded = self.recorded.wrapping_mul(31).wrapping_add(self.value(value))
            }
            Statement::Call { result, function, shared, copied } => {
                let mut callee =
                    Frame { variables: [before[0], before[shared], before[copied], before[copied]], ..*self };
                let returned = callee.call(function);
                (self.variables[0], self.recorded) = (callee.variables[0], callee.recorded);
                self.variables[shared] = callee.variables[1];
                self.variables[result][0] = returned;
            }
            Statement::If(ref condition, ref then, ref otherwise) => {
                self.run(if self.value(condition) != 0 { then } else { otherwise })?;
            }
            Statement::Loop { depth, ref count, tests_last, ref body, .. } => {
                for counter in 0..self.value(count).max(tests_last.into()) {
                    self.counters[depth] = counter;
                    match self.run(body) {
                        Ok(()) | Err(Exit::Continue) => {}
                        Err(Exit::Break) => break,
                        returned => return returned,
                    }
                }
            }
            Statement::Switch { ref selector, default, ref cases } => {
                let first =
                    Some(self.value(selector) as usize % 4).filter(|&case| case < cases.len()).unwrap_or(default);
                match cases[first..].iter().try_for_each(|case| self.run(case)) {
                    Err(Exit::Break) => {}
                    outcome => return outcome,
                }
            }
            Statement::Break => return Err(Exit::Break),
            Statement::Continue => return Err(Exit::Continue),
            Statement::Return(ref value) => return Err(Exit::Return(self.value(value))),
        }
        Ok(())
    }
}
