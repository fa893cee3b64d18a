//! Seeded random programs compute the same on both targets, optimised or not, as they do when interpreted.
//!
//! `RANDOM_PROGRAMS=1000..2000` tries other seeds.

use crate::program::{Expression, Frame, OPERATORS, Part, Place, STATE, State, Statement, VARIABLES, block};

const FUNCTIONS: usize = 3;
const INPUTS: usize = 12;
/// What was recorded, what was returned, and two variables.
const OUTPUTS: usize = 2 + 2 * INPUTS;

/// What is around the statement that is being made.
#[derive(Clone, Copy, Default)]
struct Setting {
    /// The function, which may call those before it.
    function: usize,
    depth: usize,
    loops: usize,
    can_break: bool,
}

/// SplitMix64.
pub struct Generator(pub u64);

impl Generator {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    fn number(&mut self) -> u32 {
        [0, 1, 2, 3, 4, 7, 32, u32::MAX, self.below(1 << 31) as u32][self.below(9)]
    }

    fn variable(&mut self) -> usize {
        self.below(VARIABLES.len())
    }

    fn place(&mut self, loops: usize, depth: usize) -> Place {
        let (variable, kind) = (self.variable(), self.below(4));
        // Most indices are constant or become so, or no array would ever be split.
        let mut index = || match self.below(6) {
            0 => self.expression(loops, depth),
            1 | 2 if loops > 0 => Expression::Counter(self.below(loops)),
            _ => Expression::Number(self.number()),
        };
        Place(
            variable,
            match kind {
                0 => Part::Scalar,
                1 => Part::Component(index()),
                2 => Part::Element(index()),
                _ => Part::Cell(index(), index()),
            },
        )
    }

    fn expression(&mut self, loops: usize, depth: usize) -> Expression {
        let (kind, deeper) = (self.below(if depth == 0 { 4 } else { 11 }), depth.saturating_sub(1));
        let mut operand = || self.expression(loops, deeper);
        match kind {
            2 if loops > 0 => Expression::Counter(self.below(loops)),
            0 | 2 => Expression::Number(self.number()),
            1 => Expression::Input(self.below(INPUTS)),
            3..=5 => Expression::Read(Box::new(self.place(loops, deeper))),
            6 => Expression::Choice(Box::new([operand(), operand(), operand()])),
            7 => Expression::Remainder(Box::new(operand()), 1 + self.below(4) as u32),
            _ => {
                let operands = Box::new([operand(), operand()]);
                Expression::Binary(self.below(OPERATORS.len()), operands)
            }
        }
    }

    /// A value that is as often zero as not.
    fn condition(&mut self, loops: usize) -> Expression {
        Expression::Remainder(Box::new(self.expression(loops, 2)), 2)
    }

    fn statements(&mut self, setting: Setting) -> Vec<Statement> {
        let count = if setting.depth == 0 { 5 } else { self.below(4) };
        let mut statements: Vec<_> = (0..count).map(|_| self.statement(setting)).collect();
        match self.below(if setting.depth == 0 { 1 } else { 9 }) {
            0 => statements.push(Statement::Return(self.expression(setting.loops, 2))),
            1 | 2 if setting.can_break => statements.push(Statement::Break),
            3 if setting.loops > 0 => statements.push(Statement::Continue),
            _ => {}
        }
        statements
    }

    fn statement(&mut self, setting: Setting) -> Statement {
        let (loops, inner) = (setting.loops, Setting { depth: setting.depth + 1, ..setting });
        match self.below(if setting.depth < 3 { 16 } else { 10 }) {
            0 => Statement::Copy(self.variable(), self.variable()),
            1 => Statement::CopyArray(self.variable(), self.variable()),
            2 => Statement::Swizzle(self.variable(), self.variable()),
            3 | 4 => Statement::Record(self.expression(loops, 2)),
            5 if setting.function > 0 && loops < 2 => {
                let (result, shared, copied) = (self.variable(), self.variable(), self.variable());
                Statement::Call { result, function: self.below(setting.function), shared, copied }
            }
            5..=9 => Statement::Assign(self.place(loops, 1), self.expression(loops, 3)),
            10..=12 => Statement::If(self.condition(loops), self.statements(inner), self.statements(inner)),
            13 | 14 => {
                let (attribute, count) = match self.below(4) {
                    0 => ("", Expression::Remainder(Box::new(self.expression(loops, 1)), 4)),
                    kind => (["", "[unroll]", "[loop]"][kind - 1], Expression::Number(self.below(4) as u32)),
                };
                let body = self.statements(Setting { loops: loops + 1, can_break: true, ..inner });
                Statement::Loop { attribute, depth: loops, count, tests_last: self.below(3) == 0, body }
            }
            _ => {
                let cases: Vec<_> = (0..3).map(|_| self.statements(Setting { can_break: true, ..inner })).collect();
                Statement::Switch { selector: self.expression(loops, 1), default: self.below(cases.len()), cases }
            }
        }
    }
}

fn list<T: ToString>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(separator)
}

fn shader(functions: &[Vec<Statement>], inputs: &State, start: &State) -> String {
    let function = |(index, body): (usize, &Vec<Statement>)| {
        format!("uint f{index}(inout State io, State p) {{\nState l = p;\n{}\n}}\n", block(body))
    };
    let (functions, last) = (list(functions.iter().enumerate().map(function), ""), functions.len() - 1);
    let (values, start) = (list(inputs, " "), list(start.map(|number| format!("{number}u")), ", "));
    let loads = list((0..INPUTS).map(|index| format!("In[{index}]")), ", ");
    format!(
        "StructuredBuffer<uint> In; // hlsl-run: In = {values}
RWStructuredBuffer<uint> Out; // hlsl-run: Out = 0*{OUTPUTS}
{STATE}
static State g = {{ {start} }};
{functions}
[numthreads(1, 1, 1)] void main() {{
State io = {{ {loads} }};
Out[1] = f{last}(io, g);
uint all[24] = {{ g, io }};
for (uint i = 0; i < 24; i++) Out[2 + i] = all[i];
}}
"
    )
}

/// The text of a program, for tests that do not need its meaning.
pub fn random_shader(seed: u64) -> String {
    let mut generator = Generator(seed);
    let body = |function| generator.statements(Setting { function, ..Setting::default() });
    let functions: Vec<_> = (0..FUNCTIONS).map(body).collect();
    shader(&functions, &[1; INPUTS], &[2; INPUTS])
}

#[test]
fn random_programs_compute_what_they_mean() {
    let seeds = std::env::var("RANDOM_PROGRAMS").unwrap_or("0..20".into());
    let (first, end) = seeds.split_once("..").expect("RANDOM_PROGRAMS is FIRST..END");
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        println!("seed {seed}");
        let mut generator = Generator(seed);
        let [inputs, start]: [State; 2] = [(); 2].map(|()| std::array::from_fn(|_| generator.number()));
        let body = |function| generator.statements(Setting { function, ..Setting::default() });
        let functions: Vec<_> = (0..FUNCTIONS).map(body).collect();

        let variables = [start, inputs, start, start];
        let mut frame = Frame { functions: &functions, inputs: &inputs, variables, counters: [0; 4], recorded: 0 };
        let returned = frame.call(FUNCTIONS - 1);
        let expected = [frame.recorded, returned].into_iter().chain(frame.variables[0]).chain(frame.variables[1]);
        let (expected, shader) = (list(expected, " "), shader(&functions, &inputs, &start));
        for level in ["-Od", "-O3"] {
            for flags in [&format!("-spirv {level}"), level] {
                assert_eq!(crate::run(&shader, flags).join(" "), expected, "with {flags}:\n{shader}");
            }
            let on_host = crate::host::run(&shader, level, &inputs, OUTPUTS);
            assert_eq!(on_host.join(" "), expected, "DXIL at {level}:\n{shader}");
        }
    }
}
