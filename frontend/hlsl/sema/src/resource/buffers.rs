//! The methods that read and write places in buffers: those of byte-address buffers, `Append` and `Consume`.

use crate::build::Steps;
use crate::checker::{Checked, Checker, Value};
use crate::expression::Actual;
use crate::numeric::Basic;
use crate::tree::{ExpressionKind, Method, Resource, Role, Type};
use crate::type_syntax::Qualified;
use hlsl_language::intrinsic::Emits;
use hlsl_language::{Access, AtomicOperation, Intrinsic, ResourceKind, Scalar};
use hlsl_syntax::{Span, ast};

impl<'a> Checker<'a, '_> {
    /// Gives nothing if the resource has no such method of this sort.
    pub(super) fn buffer_method(
        &mut self,
        object: Value<'a>,
        resource: Resource,
        member: &'a ast::Segment<'a>,
        actuals: &[Actual<'a>],
    ) -> Checked<Option<Value<'a>>> {
        let (name, is_writable) = (member.name, resource.access != Access::Read);
        let (text, span, element) = (name.symbol.as_str(), name.span, resource.element.unwrap_or(Type::UINT));
        let words = text.chars().last().and_then(|last| last.to_digit(10)).filter(|count| (2..=4).contains(count));
        let stem = &text[..text.len() - usize::from(words.is_some())];
        let words = words.map(|count| Qualified::from(Type::vector(Basic::Uint, count as u8)));
        let result = match (resource.kind, stem, actuals) {
            (ResourceKind::AppendBuffer, "Append", [value]) if words.is_none() => {
                let mut steps = Steps::new();
                let object = self.bind(&mut steps, object);
                let value =
                    self.implicit(value.value, element, value.value.span).map(|value| self.bind(&mut steps, value))?;
                let place = self.counted_element(object, Method::IncrementCounter, element, span);
                self.evaluate(&mut steps, self.assign(place, value, span));
                self.effects(&steps, span)
            }
            (ResourceKind::ConsumeBuffer, "Consume", []) if words.is_none() => {
                let mut steps = Steps::new();
                let place =
                    self.counted_element(self.bind(&mut steps, object), Method::DecrementCounter, element, span);
                self.sequence(&steps, self.read(place))
            }
            (ResourceKind::ByteAddressBuffer, "Load", [offset, status @ ..]) if status.len() < 2 => {
                let ty = self.byte_type(member, words)?.unwrap_or(Type::UINT.into());
                self.load_bytes(object, offset.value, ty, status.first().copied(), span)?
            }
            (ResourceKind::ByteAddressBuffer, "Store", [offset, value]) if is_writable => {
                let ty = self.byte_type(member, words)?.unwrap_or_else(|| self.stored_type(value.value).into());
                let place = self.bytes(object, offset.value, ty, span)?;
                self.store_in_order(place, value.value, span)?
            }
            (ResourceKind::ByteAddressBuffer, ..) if is_writable && text.starts_with("Interlocked") => {
                return self.byte_atomic(object, name, actuals);
            }
            (ResourceKind::ByteAddressBuffer, "Store", _) if !is_writable => return Ok(None),
            (ResourceKind::AppendBuffer, "Append", _)
            | (ResourceKind::ConsumeBuffer, "Consume", _)
            | (ResourceKind::ByteAddressBuffer, "Load" | "Store", _) => return self.no_matching_method(name),
            _ => return Ok(None),
        };
        Ok(Some(result))
    }

    fn counted_element(&self, resource: Value<'a>, counter: Method, ty: Type, span: Span) -> Value<'a> {
        let index = self.method_node(counter, resource, &[], Type::UINT, span);
        self.node(ExpressionKind::Element { resource, index, sample: None }, ty, span)
    }

    /// The type that a load or store names, in angle brackets or by the number of `words` that ends its name.
    fn byte_type(&mut self, member: &'a ast::Segment<'a>, words: Option<Qualified>) -> Checked<Option<Qualified>> {
        let ast::Identifier { symbol, span } = member.name;
        match self.accessed_type(member)? {
            Some(_) if words.is_some() => {
                self.error(span, format!("explicit template arguments on intrinsic '{symbol}' are not supported"))
            }
            Some(_) if !self.since(hlsl_language::LanguageVersion::V2018) => {
                self.error(span, format!("'{symbol}<T>' needs HLSL 2018 or later"))
            }
            explicit => Ok(explicit.or(words)),
        }
    }

    fn bytes(&mut self, resource: Value<'a>, offset: Value<'a>, accessed: Qualified, span: Span) -> Checked<Value<'a>> {
        self.require_plain_data(accessed.ty, span)?;
        let offset = self.implicit(offset, Type::UINT, offset.span)?;
        Ok(self.node(
            ExpressionKind::Bytes { resource, offset, row_major: self.is_row_major(accessed) },
            accessed.ty,
            span,
        ))
    }

    fn load_bytes(
        &mut self,
        object: Value<'a>,
        offset: Value<'a>,
        accessed: Qualified,
        status: Option<Actual<'a>>,
        span: Span,
    ) -> Checked<Value<'a>> {
        let place = self.bytes(object, offset, accessed, span)?;
        let (Some(_), ExpressionKind::Bytes { offset, .. }) = (status, place.kind) else { return Ok(self.read(place)) };
        let mut steps = Steps::new();
        let (object, offset) = (self.bind(&mut steps, object), self.bind(&mut steps, offset));
        self.with_status(
            steps,
            self.method_node(Method::Load, object, &[(Role::Coordinate, offset)], accessed.ty, span),
            status,
        )
    }

    /// These have the names and parameters of the intrinsic functions, with `64` or `Float` to say the type.
    fn byte_atomic(
        &mut self,
        object: Value<'a>,
        name: ast::Identifier<'a>,
        actuals: &[Actual<'a>],
    ) -> Checked<Option<Value<'a>>> {
        let text = name.symbol.as_str();
        let (stem, signed, unsigned) = match text.strip_suffix("64") {
            Some(stem) => (stem, Basic::Int64, Basic::Uint64),
            None if text.contains("Float") => (text.strip_suffix("Float").unwrap_or(text), Basic::Float, Basic::Float),
            None => (text, Basic::Int, Basic::Uint),
        };
        let rows = Intrinsic::named(stem).iter().map(|intrinsic| intrinsic.row());
        let mut rows = rows.filter(|row| row.signature.scalars.contains(signed.scalar())).peekable();
        if rows.peek().is_none() {
            return Ok(None);
        }
        let Some(Emits::Atomic(operation)) =
            rows.find(|row| row.signature.parameters.len() == actuals.len()).map(|row| row.emits)
        else {
            return self.no_matching_method(name);
        };
        let operand = actuals[1].value;
        let is_unsigned = match self.arithmetic(operand.ty).map(|numeric| numeric.basic) {
            _ if !matches!(operation, AtomicOperation::Min | AtomicOperation::Max) => true,
            Some(Basic::LiteralInt) => {
                unsigned.scalar() == Scalar::U32 && self.known_integer(operand).is_none_or(|known| known >= 0)
            }
            basic => basic.is_some_and(|basic| basic.scalar() == unsigned.scalar()),
        };
        let ty = Type::scalar(if is_unsigned { unsigned } else { signed });
        let target = self.bytes(object, actuals[0].value, ty.into(), name.span)?;
        self.atomic(operation, target, &actuals[1..], name.span).map(Some)
    }
}
