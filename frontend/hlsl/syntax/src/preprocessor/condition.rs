//! The expressions of `#if` and `#elif`.

use super::Preprocessor;
use crate::Span;
use crate::ast::BinaryOperator;
use crate::literal::{self, Number};
use crate::token::{Kind, Token};
use hlsl_language::Keyword;

const DEPTH: u32 = 256;

impl<'a> Preprocessor<'a, '_> {
    /// Reads the rest of the line as a condition. One with an error is false.
    pub(super) fn condition(&mut self, directive: Span) -> bool {
        let line = self.line();
        let outer = std::mem::replace(&mut self.in_condition, true);
        let tokens = self.expand_list(&line);
        self.in_condition = outer;
        let end = Token::new(Kind::End, None, line.last().map_or(directive, Token::end));
        let result = Evaluator { tokens: &tokens, end, depth: 0 }.whole();
        self.recycle(line);
        self.recycle(tokens);
        result.unwrap_or_else(|(span, message)| {
            self.error(span, message);
            false
        })
    }

    pub(super) fn defined_operator(&mut self, operator: Token<'a>) -> Token<'a> {
        let mut operand = self.next_raw();
        if operand.kind != Kind::OpenParen {
            if operand.kind == Kind::End {
                self.put_back(operand);
            }
        } else if let [name] = self.until_close_paren(operand)[..] {
            operand = name;
        }
        if operand.kind != Kind::Identifier {
            self.error(operand.span, "'defined' needs the name of a macro");
        }
        self.truth(operand.identifier().is_some_and(|name| self.is_defined(name)), operator)
    }

    pub(super) fn truth(&self, value: bool, like: Token<'a>) -> Token<'a> {
        self.make_token(Kind::Number, if value { "1" } else { "0" }, like)
    }

    /// The unexpanded tokens up to the parenthesis that closes `open`.
    pub(super) fn until_close_paren(&mut self, open: Token<'a>) -> Vec<Token<'a>> {
        let mut tokens = Vec::new();
        let mut depth = 0u32;
        loop {
            let token = self.next_raw();
            match token.kind {
                Kind::CloseParen if depth == 0 => return tokens,
                Kind::CloseParen => depth -= 1,
                Kind::OpenParen => depth += 1,
                Kind::End => {
                    self.error(open.span, "this '(' is not closed");
                    self.put_back(token);
                    return tokens;
                }
                _ => {}
            }
            tokens.push(token);
        }
    }
}

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    unsigned: bool,
}

impl Value {
    fn signed(bits: impl Into<u64>) -> Self {
        Self { bits: bits.into(), unsigned: false }
    }
}

type Outcome<T> = Result<T, (Span, String)>;

/// Each method's `live` is false in an operand that `&&`, `||` or `?:` passes over, where dividing by 0 is no error.
struct Evaluator<'t, 'a> {
    tokens: &'t [Token<'a>],
    end: Token<'a>,
    depth: u32,
}

impl<'a> Evaluator<'_, 'a> {
    fn whole(mut self) -> Outcome<bool> {
        let value = self.conditional(true)?;
        match self.tokens.first() {
            Some(token) => {
                Err((token.span, "token is not a valid binary operator in a preprocessor expression".into()))
            }
            None => Ok(value.bits != 0),
        }
    }

    fn peek(&self) -> Token<'a> {
        self.tokens.first().copied().unwrap_or(self.end)
    }

    fn next(&mut self) -> Token<'a> {
        self.tokens.split_off_first().copied().unwrap_or(self.end)
    }

    fn expect(&mut self, kind: Kind) -> Outcome<()> {
        match self.next() {
            token if token.kind == kind => Ok(()),
            token => Err((token.span, format!("expected '{}' in preprocessor expression", kind.word()))),
        }
    }

    fn nested(&mut self, read: fn(&mut Self, bool) -> Outcome<Value>, live: bool) -> Outcome<Value> {
        if self.depth == DEPTH {
            return Err((self.peek().span, format!("this condition is nested more than {DEPTH} deep")));
        }
        self.depth += 1;
        let value = read(self, live);
        self.depth -= 1;
        value
    }

    fn conditional(&mut self, live: bool) -> Outcome<Value> {
        let condition = self.binary(0, live)?;
        if self.peek().kind != Kind::Question {
            return Ok(condition);
        }
        self.next();
        let holds = condition.bits != 0;
        let first = self.nested(Self::conditional, live && holds)?;
        self.expect(Kind::Colon)?;
        let second = self.nested(Self::conditional, live && !holds)?;
        Ok(Value { bits: if holds { first.bits } else { second.bits }, unsigned: first.unsigned || second.unsigned })
    }

    fn binary(&mut self, above: u8, live: bool) -> Outcome<Value> {
        let mut left = self.unary(live)?;
        while let Some((operator, precedence)) = self.peek().kind.binary_operator().filter(|it| it.1 > above) {
            let span = self.next().span;
            let is_decided = match operator {
                BinaryOperator::LogicalAnd => left.bits == 0,
                BinaryOperator::LogicalOr => left.bits != 0,
                _ => false,
            };
            let right = self.binary(precedence, live && !is_decided)?;
            left = match apply(operator, left, right) {
                Some(value) => value,
                None if live => return Err((span, "division by zero in preprocessor expression".into())),
                None => right,
            };
        }
        Ok(left)
    }

    fn unary(&mut self, live: bool) -> Outcome<Value> {
        let token = self.next();
        let at_token = |message: String| (token.span, message);
        match token.kind {
            Kind::Identifier => Ok(Value::signed(token.text() == "true")),
            Kind::Character => literal::character(token.text()).map(Value::signed).map_err(at_token),
            Kind::Number => match literal::number(token.text()).map_err(at_token)? {
                Number::Integer(it) => Ok(Value { bits: it.value, unsigned: it.unsigned || (it.value as i64) < 0 }),
                Number::Float(..) => Err(at_token("floating point literal in preprocessor expression".into())),
            },
            Kind::OpenParen => {
                let value = self.nested(Self::conditional, live)?;
                self.expect(Kind::CloseParen).map(|()| value)
            }
            Kind::Plus => self.nested(Self::unary, live),
            Kind::Minus => self.nested(Self::unary, live).map(|it| Value { bits: it.bits.wrapping_neg(), ..it }),
            Kind::Tilde => self.nested(Self::unary, live).map(|it| Value { bits: !it.bits, ..it }),
            Kind::Bang => self.nested(Self::unary, live).map(|it| Value::signed(it.bits == 0)),
            _ => Err(at_token("expected value in preprocessor expression".into())),
        }
    }
}

/// `None` for a division by zero.
fn apply(operator: BinaryOperator, left: Value, right: Value) -> Option<Value> {
    use BinaryOperator::*;
    let is_shift = matches!(operator, ShiftLeft | ShiftRight);
    let unsigned = left.unsigned || right.unsigned && !is_shift;
    let widen = |value: Value| if unsigned { i128::from(value.bits) } else { i128::from(value.bits as i64) };
    let (left, right) = (widen(left), widen(right));
    let number = |value: i128| Value { bits: value as u64, unsigned };
    Some(match operator {
        Add => number(left + right),
        Subtract => number(left - right),
        Multiply => number(left.wrapping_mul(right)),
        Divide => number(left.checked_div(right)?),
        Remainder => number(left.checked_rem(right)?),
        ShiftLeft => number(left << right.clamp(0, 64)),
        ShiftRight => number(left >> right.clamp(0, 64)),
        BitAnd => number(left & right),
        BitOr => number(left | right),
        BitXor => number(left ^ right),
        LogicalAnd => Value::signed(left != 0 && right != 0),
        LogicalOr => Value::signed(left != 0 || right != 0),
        Equal => Value::signed(left == right),
        NotEqual => Value::signed(left != right),
        Less => Value::signed(left < right),
        LessEqual => Value::signed(left <= right),
        Greater => Value::signed(left > right),
        GreaterEqual => Value::signed(left >= right),
    })
}
