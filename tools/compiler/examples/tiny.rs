//! A tiny kernel language, compiled to DXIL through the builder: `tiny INPUT OUTPUT`.
//!
//! ```text
//! (buffer Steps)                        a buffer of uints
//! (kernel 8 STATEMENT…)                 with 8 threads in a group; `thread` is the number of each
//! (set x E)  (put Steps INDEX E)  (if E STATEMENT…)  (while E STATEMENT…)
//! 7  x  (get Steps INDEX)  (+ E E)      and - * / % < =
//! ```

use hlsl_mlir::builder::ir::{Block, Error, Location, Module, Op, Result, Value};
use hlsl_mlir::builder::{Builder, Handle, Kernel, build, declare_resource};
use hlsl_mlir::language::{Access, Intrinsic, ResourceKind, Scalar};
use hlsl_mlir::translate::Format;
use hlsl_mlir::{Settings, Source};
use std::collections::HashMap;
use std::process::ExitCode;

/// A word, or a list in parentheses.
struct Form<'t, 'c> {
    word: &'t str,
    items: Vec<Form<'t, 'c>>,
    location: Location<'c>,
}

impl<'t> Form<'t, '_> {
    fn refuse<T>(&self, text: &str) -> Result<T> {
        Err(Error::new(self.location, text))
    }

    /// The first word of a list, and the rest.
    fn split(&self) -> (&'t str, &[Self]) {
        self.items.split_first().map_or(("", &[]), |(head, rest)| (head.word, rest))
    }
}

fn parse<'t, 'c>(module: Module<'c>, name: &str, text: &'t str) -> Result<Vec<Form<'t, 'c>>> {
    let (context, mut open) =
        (module.context(), vec![Form { word: "", items: Vec::new(), location: module.location() }]);
    for (line, number) in text.lines().zip(1..) {
        let mut rest = line.split(';').next().unwrap_or_default().trim();
        while !rest.is_empty() {
            let column = rest.as_ptr().addr() - line.as_ptr().addr() + 1;
            let (word, after) = rest.split_at(rest.find(['(', ')', ' ', '\t']).unwrap_or(rest.len()).max(1));
            let form =
                Form { word, items: Vec::new(), location: context.location(context.text(name), number, column as u32) };
            let finished = match word {
                "(" => {
                    open.push(form);
                    None
                }
                ")" if open.len() == 1 => return form.refuse("this closes nothing"),
                ")" => open.pop(),
                _ => Some(form),
            };
            open.last_mut().expect("the file's own list stays").items.extend(finished);
            rest = after.trim_start();
        }
    }
    let last = open.pop().expect("the file's own list stays");
    if open.is_empty() { Ok(last.items) } else { last.refuse("this is not closed") }
}

struct Compiler<'t, 'c> {
    builder: Builder<'c>,
    buffers: HashMap<&'t str, Op<'c>>,
    /// A pointer for each. The compiler's own passes turn them into values.
    variables: HashMap<&'t str, Value<'c>>,
}

impl<'t, 'c> Compiler<'t, 'c> {
    fn expression(&mut self, form: &Form<'t, 'c>) -> Result<Value<'c>> {
        if let Ok(number) = form.word.parse() {
            return Ok(self.builder.uint(number));
        }
        if let Some(&variable) = self.variables.get(form.word) {
            return Ok(self.builder.load(variable));
        }
        let (head, [left, right]) = form.split() else {
            return form.refuse("expected a number, a variable or an operation");
        };
        let intrinsic = match head {
            "get" => return self.element(left, right).map(|pointer| self.builder.load(pointer)),
            "+" => Intrinsic::Add,
            "-" => Intrinsic::Sub,
            "*" => Intrinsic::Mul,
            "/" => Intrinsic::Div,
            "%" => Intrinsic::Rem,
            "<" => Intrinsic::Lt,
            "=" => Intrinsic::Eq,
            _ => return form.refuse("there is no such operation"),
        };
        let operands = [self.expression(left)?, self.expression(right)?];
        self.builder.location = form.location;
        let result = self.builder.intrinsic(intrinsic, &operands);
        Ok(self.builder.cast(result, Scalar::U32))
    }

    fn condition(&mut self, form: &Form<'t, 'c>) -> Result<Value<'c>> {
        self.expression(form).map(|number| self.builder.cast(number, Scalar::Bool))
    }

    fn element(&mut self, buffer: &Form<'t, 'c>, index: &Form<'t, 'c>) -> Result<Value<'c>> {
        let Some(&declaration) = self.buffers.get(buffer.word) else { return buffer.refuse("there is no such buffer") };
        let index = self.expression(index)?;
        Ok(self.builder.buffer_pointer(self.builder.handle(declaration), Some(index)))
    }

    fn set(&mut self, name: &'t str, value: Value<'c>) {
        let variable = *self.variables.entry(name).or_insert_with(|| self.builder.variable(value.ty()));
        self.builder.store(variable, value);
    }

    fn statements(&mut self, forms: &[Form<'t, 'c>]) -> Result {
        for form in forms {
            self.builder.location = form.location;
            match form.split() {
                ("set", [name, value]) => self.expression(value).map(|value| self.set(name.word, value))?,
                ("put", [buffer, index, value]) => {
                    let (pointer, value) = (self.element(buffer, index)?, self.expression(value)?);
                    self.builder.store(pointer, value);
                }
                ("if", [condition, body @ ..]) => {
                    let condition = self.condition(condition)?;
                    let [then, _] = self.builder.branch(condition);
                    self.inside(then, |this| this.statements(body))?;
                }
                ("while", [condition, body @ ..]) => {
                    let [iteration, _] = self.builder.repeat();
                    self.inside(iteration, |this| {
                        let condition = this.condition(condition)?;
                        this.builder.break_unless(condition, iteration);
                        this.statements(body)
                    })?;
                }
                _ => return form.refuse("expected set, put, if or while"),
            }
        }
        Ok(())
    }

    /// Builds in a nested block. The variables that it makes end with it.
    fn inside(&mut self, block: Block<'c>, fill: impl FnOnce(&mut Self) -> Result) -> Result {
        let outer = (std::mem::replace(&mut self.builder.point, block.start()), self.variables.clone());
        fill(self).map(|()| (self.builder.point, self.variables) = outer)
    }
}

fn compile(module: Module<'_>, name: &str, text: &str) -> Result {
    let (forms, mut buffers) = (parse(module, name, text)?, HashMap::new());
    let words = Handle::new(ResourceKind::StructuredBuffer, Access::Write, Some(module.context().scalar(Scalar::U32)));
    for form in &forms {
        match form.split() {
            ("buffer", [name]) => {
                let declaration = declare_resource(module, form.location, name.word, words, buffers.len() as u32);
                buffers.insert(name.word, declaration);
            }
            ("kernel", [size, body @ ..]) => {
                let Ok(size) = size.word.parse() else { return size.refuse("expected a number of threads") };
                let Kernel { mut builder, thread, .. } = Kernel::new(module, form.location, "main", [size, 1, 1]);
                let thread = builder.extract(thread, 0);
                let mut compiler = Compiler { builder, buffers: buffers.clone(), variables: HashMap::new() };
                compiler.set("thread", thread);
                compiler.statements(body)?;
            }
            _ => return form.refuse("expected a buffer or a kernel"),
        }
    }
    Ok(())
}

fn run() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let [_, input, output] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: tiny INPUT OUTPUT".into());
    };
    let text = std::fs::read_to_string(input)?;
    let source = Source { name: input, contents: text.as_bytes() };
    let shader = build(source, &Settings::default(), Format::Dxil, |module| compile(module, input, &text))?;
    Ok(std::fs::write(output, shader.bytes)?)
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
