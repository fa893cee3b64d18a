//! The functions in the built-in namespace `vk`.

use super::Actual;
use crate::checker::{Checked, Checker, Value};
use crate::numeric::Basic;
use crate::predefined::{DEVICE_SCOPE, SUBGROUP_SCOPE};
use crate::scope::Space;
use crate::tree::{ExpressionKind, Type};
use hlsl_syntax::{Span, ast};

/// The alignment that `RawBufferLoad` and `RawBufferStore` assume.
const DEFAULT_ALIGNMENT: u32 = 4;

impl<'a> Checker<'a, '_> {
    pub(super) fn vulkan_call(
        &mut self,
        path: &'a ast::Path<'a>,
        arguments: &'a [ast::Expression<'a>],
    ) -> Checked<Value<'a>> {
        let ast::Identifier { symbol, span } = path.last.name;
        match symbol.as_str() {
            "RawBufferLoad" | "RawBufferStore" => {}
            "ReadClock" => {
                let actuals = self.actuals(arguments)?;
                if actuals
                    .iter()
                    .any(|scope| !matches!(self.known_integer(scope.value), Some(DEVICE_SCOPE | SUBGROUP_SCOPE)))
                {
                    return self.error(span, "the scope of a clock must be vk::DeviceScope or vk::SubgroupScope");
                }
                return self
                    .intrinsic_call(ast::Identifier { symbol: self.interner.intern("vk::ReadClock"), span }, &actuals);
            }
            "ext_execution_mode" | "ext_execution_mode_id" => {
                let actuals = self.actuals(arguments)?;
                return self.execution_mode(&actuals, symbol == "ext_execution_mode_id", span);
            }
            _ => return self.undeclared(path, Space::Values),
        }
        let explicit = self.accessed_type(&path.last)?.map(|qualified| qualified.ty);
        match (symbol == "RawBufferLoad", &self.actuals(arguments)?[..]) {
            (true, [address, alignment @ ..]) if alignment.len() < 2 => {
                let place =
                    self.device_memory(address.value, alignment.first(), explicit.unwrap_or(Type::UINT), span)?;
                Ok(self.read(place))
            }
            (false, [address, value, alignment @ ..]) if alignment.len() < 2 => {
                let ty = explicit.unwrap_or_else(|| self.stored_type(value.value));
                let place = self.device_memory(address.value, alignment.first(), ty, span)?;
                self.store_in_order(place, value.value, span)
            }
            _ => self.error(span, format!("no matching function for call to '{symbol}'")),
        }
    }

    fn device_memory(
        &mut self,
        address: Value<'a>,
        alignment: Option<&Actual<'a>>,
        ty: Type,
        span: Span,
    ) -> Checked<Value<'a>> {
        self.require_plain_data(ty, span)?;
        let address = self.implicit(address, Type::scalar(Basic::Uint64), address.span)?;
        let alignment = match alignment.map(|actual| self.known_integer(actual.value).map(u32::try_from)) {
            None => DEFAULT_ALIGNMENT,
            Some(Some(Ok(alignment))) if alignment.is_power_of_two() => alignment,
            Some(_) => return self.error(span, "the alignment must be a constant power of two"),
        };
        Ok(self.node(ExpressionKind::DeviceMemory { address, alignment }, ty, span))
    }
}
