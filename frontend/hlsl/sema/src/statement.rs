//! Statements.

use crate::build::Steps;
use crate::checker::{Checked, Checker, Context, Value};
use crate::numeric::Basic;
use crate::scope::{Entity, Space};
use crate::tree::{Case, ExpressionKind, Loop, Statement, StatementKind, Type};
use hlsl_language::{Constant, LanguageVersion, Scalar};
use hlsl_syntax::Span;
use hlsl_syntax::ast::{self, StatementKind as Syntax};
use rustc_hash::FxHashSet;

/// The labels of a switch: how many of its statements come before each, and its value unless it is `default`.
struct Labels {
    scalar: Scalar,
    list: Vec<(usize, Option<Constant>)>,
    seen: FxHashSet<Option<Constant>>,
}

impl<'a> Checker<'a, '_> {
    pub(crate) fn statements(&mut self, statements: &'a [ast::Statement<'a>], steps: &mut Steps<'a>) {
        let was_dead = self.context.is_dead;
        for statement in statements {
            let first = steps.len();
            let result = self.statement(statement, steps);
            self.recover(result);
            self.context.is_dead |= steps[first..].last().is_some_and(crate::flow::is_jump);
            let is_block = match statement.kind {
                Syntax::For { .. } => self.since(LanguageVersion::V2021),
                kind => matches!(kind, Syntax::Block(_)),
            };
            if is_block && self.options.describes_variables() {
                steps
                    .insert(first, Statement { kind: StatementKind::Block(steps.len() - first), span: statement.span });
            }
        }
        self.context.is_dead = was_dead;
    }

    /// Checks the statement that another one controls, in a scope of its own.
    fn substatement(&mut self, statement: &'a ast::Statement<'a>) -> &'a [Statement<'a>] {
        let statements = match statement.kind {
            Syntax::Block(block) => block.statements,
            _ => std::slice::from_ref(statement),
        };
        let mut steps = Steps::new();
        self.in_block(|this| this.statements(statements, &mut steps));
        self.arena.alloc_slice_copy(&steps)
    }

    fn statement(&mut self, statement: &'a ast::Statement<'a>, steps: &mut Steps<'a>) -> Checked<()> {
        let span = statement.span;
        self.check_statement_attributes(statement);
        let kind = match statement.kind {
            Syntax::Empty => return Ok(()),
            Syntax::Block(block) => {
                self.in_block(|this| this.statements(block.statements, steps));
                return Ok(());
            }
            Syntax::Expression(expression) => {
                let value = self.expression(expression)?;
                self.lint_discarded(expression, value);
                self.evaluate(steps, value);
                return Ok(());
            }
            Syntax::Declarations(declarations) => {
                for declaration in declarations {
                    let result = self.declaration(declaration, steps);
                    self.recover(result);
                }
                return Ok(());
            }
            Syntax::If { condition, then, otherwise } => {
                return self
                    .with_condition(condition, |this| this.if_statement(statement, condition, then, otherwise, steps));
            }
            Syntax::For { initializer, condition, step, body } => {
                let check = |this: &mut Self| {
                    this.statements(std::slice::from_ref(initializer), steps);
                    this.repeatedly(|this| this.loop_statement(statement, condition, step, body))
                };
                if self.since(LanguageVersion::V2021) {
                    self.in_block(check)?
                } else {
                    self.leaking(initializer, check)?
                }
            }
            Syntax::While { condition, body } => self.with_condition(condition, |this| {
                this.repeatedly(|this| this.loop_statement(statement, Some(condition), None, body))
            })?,
            Syntax::DoWhile { body, condition } => self.repeatedly(|this| {
                this.loop_statement(statement, Some(ast::Condition::Expression(condition)), None, body)
            })?,
            Syntax::Switch { selector, body } => self.in_block(|this| this.switch(statement, selector, body, steps))?,
            Syntax::Case(_) | Syntax::Default if self.context.in_switch => {
                return self.error(span, "a label inside another statement of its switch is not supported yet");
            }
            Syntax::Case(_) => return self.error(span, "'case' statement not in switch statement"),
            Syntax::Default => return self.error(span, "'default' statement not in switch statement"),
            Syntax::Break if self.context.in_loop || self.context.in_switch => StatementKind::Break,
            Syntax::Break => return self.error(span, "'break' statement not in loop or switch statement"),
            Syntax::Continue if self.context.in_loop => StatementKind::Continue,
            Syntax::Continue => return self.error(span, "'continue' statement not in loop statement"),
            Syntax::Discard => {
                self.demand_pixel_stage(span, "discard");
                StatementKind::Discard
            }
            Syntax::Return(value) => self.return_statement(value, span, steps)?,
        };
        steps.push(Statement { kind, span });
        Ok(())
    }

    /// Gives a statement a scope if its condition declares a variable.
    fn with_condition<T>(&mut self, condition: ast::Condition<'a>, check: impl FnOnce(&mut Self) -> T) -> T {
        if matches!(condition, ast::Condition::Variable(_)) { self.in_block(check) } else { check(self) }
    }

    /// Before HLSL 2021 the variables of a `for` outlive it, and may be declared again.
    fn leaking<T>(&mut self, initializer: &'a ast::Statement<'a>, check: impl FnOnce(&mut Self) -> T) -> T {
        let declarations = if let Syntax::Declarations(declarations) = initializer.kind { declarations } else { &[] };
        let scope = self.context.scope;
        let names = declarations.iter().filter_map(|declaration| match declaration {
            ast::Declaration::Variable(variable) => Some((scope, variable.name.last.name.symbol)),
            _ => None,
        });
        self.leaked_names.extend(names.clone());
        let result = check(self);
        self.leaked_names.extend(names);
        result
    }

    /// `steps` gets the declaration of a variable.
    fn condition_value(&mut self, condition: ast::Condition<'a>, steps: &mut Steps<'a>) -> Checked<Value<'a>> {
        let variable = match condition {
            ast::Condition::Expression(expression) => return self.expression(expression),
            ast::Condition::Variable(variable) => variable,
        };
        let name = variable.name.last.name;
        self.variable(variable, steps)?;
        match self.find(name.symbol, Space::Values) {
            Some(Entity::Local(id, _)) => Ok(self.node(ExpressionKind::Local(id), self.local_type(id), name.span)),
            Some(Entity::Value(value)) => Ok(value),
            _ => self.error(name.span, "expected a variable"),
        }
    }

    /// `keyword` names the statement.
    fn condition(&mut self, condition: ast::Condition<'a>, keyword: &str) -> Checked<Value<'a>> {
        let mut steps = Steps::new();
        let value = self.condition_value(condition, &mut steps)?;
        match self.implicitly_arithmetic(value.ty) {
            Some(numeric) if numeric.count() == 1 => Ok(self.sequence(&steps, self.convert(value, Type::BOOL))),
            Some(_) => self.error(value.span, format!("{keyword} conditional expressions must evaluate to a scalar")),
            None => self.error(
                value.span,
                format!("value of type '{}' is not contextually convertible to 'bool'", self.show(value.ty)),
            ),
        }
    }

    fn if_statement(
        &mut self,
        statement: &'a ast::Statement<'a>,
        condition: ast::Condition<'a>,
        then: &'a ast::Statement<'a>,
        otherwise: Option<&'a ast::Statement<'a>>,
        steps: &mut Steps<'a>,
    ) -> Checked<()> {
        let (hint, condition) = (self.branch_hint(statement.attributes), self.condition(condition, "if statement"));
        let then = self.guarded(condition, true, |this| this.substatement(then));
        let otherwise =
            otherwise.map_or(&[][..], |otherwise| self.guarded(condition, false, |this| this.substatement(otherwise)));
        let condition = condition?;
        match self.known_integer(condition) {
            Some(known) => steps.extend(if known != 0 { then } else { otherwise }),
            None => steps
                .push(Statement { kind: StatementKind::If { condition, then, otherwise, hint }, span: statement.span }),
        }
        Ok(())
    }

    fn loop_statement(
        &mut self,
        statement: &'a ast::Statement<'a>,
        condition: Option<ast::Condition<'a>>,
        step: Option<&'a ast::Expression<'a>>,
        body: &'a ast::Statement<'a>,
    ) -> Checked<StatementKind<'a>> {
        let (keyword, tests_first) = match statement.kind {
            Syntax::For { .. } => ("for loop", true),
            Syntax::While { .. } => ("while loop", true),
            _ => ("do-while loop", false),
        };
        let hint = self.loop_hint(statement.attributes);
        let condition = condition.map(|condition| self.condition(condition, keyword)).transpose();
        let step = step.map(|step| self.expression(step).map(|step| self.discarded(step))).transpose();
        let body = self.within(Context { in_loop: true, ..self.context }, |this| this.substatement(body));
        let condition = condition?.filter(|&condition| self.known_integer(condition) != Some(1));
        Ok(StatementKind::Loop(self.arena.alloc(Loop { condition, tests_first, body, step: step?, hint: hint? })))
    }

    fn switch(
        &mut self,
        statement: &'a ast::Statement<'a>,
        selector: ast::Condition<'a>,
        block: &'a ast::Block<'a>,
        steps: &mut Steps<'a>,
    ) -> Checked<StatementKind<'a>> {
        let (hint, selector) = (self.branch_hint(statement.attributes), self.condition_value(selector, steps)?);
        let Some(numeric) = self.arithmetic(selector.ty).filter(|numeric| numeric.count() == 1) else {
            let message =
                format!("statement requires expression of integer type ('{}' invalid)", self.show(selector.ty));
            return self.error(selector.span, message);
        };
        let basic = match numeric.basic {
            Basic::Int64 | Basic::Uint64 | Basic::Uint => numeric.basic,
            _ => Basic::Int,
        };
        let is_enum = selector.ty.numeric().is_none() && numeric.basic == basic;
        let selector = if is_enum { selector } else { self.convert(selector, Type::scalar(basic)) };
        let mut labels = Labels { scalar: basic.scalar(), list: Vec::new(), seen: FxHashSet::default() };
        let mut body = Steps::new();
        self.within(Context { in_switch: true, ..self.context }, |this| {
            this.switch_body(block, &mut labels, &mut body)
        });
        // Nothing before the first label runs, but the cases may use its variables.
        for unreached in &body[..labels.list.first().map_or(0, |label| label.0)] {
            if let StatementKind::Declare(local, _) = unreached.kind {
                steps.push(Statement { kind: StatementKind::Declare(local, None), ..*unreached });
            }
        }
        let runs: Vec<_> = labels.list.chunk_by(|first, second| first.0 == second.0).collect();
        let cases = runs.iter().enumerate().map(|(index, run)| {
            let values: Vec<Constant> = run.iter().filter_map(|label| label.1).collect();
            let end = runs.get(index + 1).map_or(body.len(), |next| next[0].0);
            Case {
                is_default: values.len() < run.len(),
                values: self.arena.alloc_slice_copy(&values),
                body: self.arena.alloc_slice_copy(&body[run[0].0..end]),
            }
        });
        Ok(StatementKind::Switch { selector, cases: self.arena.alloc_slice_fill_iter(cases), hint })
    }

    fn switch_body(&mut self, block: &'a ast::Block<'a>, labels: &mut Labels, body: &mut Steps<'a>) {
        self.in_block(|this| {
            for statement in block.statements {
                let result = match statement.kind {
                    Syntax::Block(inner) => {
                        this.switch_body(inner, labels, body);
                        continue;
                    }
                    Syntax::Case(value) => this.label(Some(value), value.span, labels, body.len()),
                    Syntax::Default => this.label(None, statement.span, labels, body.len()),
                    _ => this.statement(statement, body),
                };
                this.recover(result);
            }
        });
    }

    fn label(
        &mut self,
        value: Option<&'a ast::Expression<'a>>,
        span: Span,
        labels: &mut Labels,
        position: usize,
    ) -> Checked<()> {
        let value = value.map(|value| self.constant_integer(value)).transpose()?;
        let value = value.map(|value| Constant::from_i64(labels.scalar, value));
        if !labels.seen.insert(value) {
            return self.error(
                span,
                value.map_or("multiple default labels in one switch".to_owned(), |value| {
                    format!("duplicate case value '{value}'")
                }),
            );
        }
        labels.list.push((position, value));
        Ok(())
    }

    fn return_statement(
        &mut self,
        value: Option<&'a ast::Expression<'a>>,
        span: Span,
        steps: &mut Steps<'a>,
    ) -> Checked<StatementKind<'a>> {
        let Some(function) = self.context.function else { return self.error(span, "'return' outside a function") };
        let (name, result) = (self.functions[function.index()].name, self.callables[function.index()].result);
        let Some(syntax) = value else {
            if result.ty != Type::VOID {
                self.warn(span, "return-type", format!("non-void function '{name}' should return a value"));
                return Ok(StatementKind::Return(Some(self.zero(result.ty, span))));
            }
            return Ok(StatementKind::Return(None));
        };
        if result.ty != Type::VOID {
            let value = self.initial_value("return object", syntax, result.ty, syntax.span)?;
            return Ok(StatementKind::Return(Some(self.describe_descriptor(value, result))));
        }
        let value = self.expression(syntax)?;
        if value.ty != Type::VOID {
            self.warn(span, "return-type", format!("void function '{name}' should not return a value"));
        }
        self.evaluate(steps, value);
        Ok(StatementKind::Return(None))
    }
}
