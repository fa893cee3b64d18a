//! A struct of a structured buffer that is accessed member by member, in order and with no other effect between, takes
//! one load or one store.

use super::Lowering;
use super::build::pointee;
use hlsl_dialect::constant_index;
use hlsl_ir::{Effects, Member, Op, Result, Type, Value, Values};
use hlsl_resource_dialect::Handle;

/// Each access looks for the others anew.
const MOST_MEMBERS: usize = 32;

/// The accesses to all members of the struct of which `op` accesses one, and the path to that struct.
fn accesses<'c>(op: Op<'c>) -> Option<(Vec<Op<'c>>, Values<'c>)> {
    let (handle, mut path) = (Handle::of_value(op.operand(0)), op.rest());
    let member = constant_index(path.pop().filter(|_| handle.kind.is_structured())?)?;
    let step = |ty: Type<'c>, &index| ty.element().or_else(|| ty.part(constant_index(index)?));
    let members = path.get(1..)?.iter().try_fold(handle.element?, step)?.members()?;
    let is_plain = |member: Member<'c>| member.ty.lanes().and(member.ty.scalar()).is_some_and(|it| it.bits() >= 32);
    ((2..=MOST_MEMBERS).contains(&members.len()) && members.iter().all(is_plain)).then_some(())?;

    let has_effect = |op: &Op<'_>| op.info().effects != Effects::Pure && !op.is_record();
    let first = std::iter::successors(Some(op), |op| op.previous()).filter(has_effect).nth(member as usize)?;
    let is_member = |&(other, member): &(Op<'c>, u32)| {
        let is_there =
            |(&last, steps): (&Value<'c>, &[Value<'c>])| steps == &path[..] && constant_index(last) == Some(member);
        other.is(op.info())
            && other.result_count() <= 1
            && other.operand(0) == op.operand(0)
            && other.rest().split_last().is_some_and(is_there)
    };
    let later = std::iter::successors(Some(first), |op| op.next()).filter(has_effect).take(members.len());
    let found: Vec<_> = later.zip(0..).take_while(is_member).map(|(op, _)| op).collect();
    (found.len() == members.len()).then_some((found, path))
}

impl<'c> Lowering<'c, '_> {
    /// What a load gives, if it is of a member of such a struct.
    pub fn load_with_struct(&mut self, op: Op<'c>) -> Result<Option<Value<'c>>> {
        let Some((loads, path)) = accesses(op) else { return Ok(None) };
        let member = loads.iter().position(|&load| load == op).unwrap_or_default() as u32;
        let whole = match self.values.get(&loads[0].value()).and_then(|first| first.definition()) {
            Some(first_member) => first_member.operand(0),
            None => {
                let pointer = self.struct_pointer(op, &path)?;
                self.load(pointer)
            }
        };
        Ok(Some(self.extract(whole, member)))
    }

    /// Whether a store is to a member of such a struct. The last of them stores all.
    pub fn store_with_struct(&mut self, op: Op<'c>) -> Result<bool> {
        let Some((stores, path)) = accesses(op) else { return Ok(false) };
        if stores.last() == Some(&op) {
            let members = stores.iter().map(|&store| self.operand(store, 1)).collect::<Result<Values>>()?;
            let pointer = self.struct_pointer(op, &path)?;
            let whole = self.construct(pointee(pointer), &members);
            self.store(pointer, whole);
        }
        Ok(true)
    }

    fn struct_pointer(&mut self, op: Op<'c>, path: &[Value<'c>]) -> Result<Value<'c>> {
        let path = self.values(path)?;
        self.scalar_pointer(op.operand(0), &path)
    }
}
