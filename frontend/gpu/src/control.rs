//! `scf`, and calls. What a region carries goes through variables, which a later pass promotes.

use crate::kernel::{Importer, Item};
use crate::launch::resolve;
use crate::syntax::{self, unsupported};
use hlsl_ir::{Block, Op, Result, Value};
use hlsl_language::Intrinsic;

/// A variable for each scalar of some values.
type Carriers<'c> = Vec<Vec<Value<'c>>>;

impl<'c> Importer<'_, 'c> {
    pub fn control(&mut self, op: Op<'c>, name: &str) -> Result<Vec<Item<'c>>> {
        if name == "call" {
            return self.call(op);
        }
        let results = self.carriers(op, &op.results())?;
        match name {
            "if" => {
                let branch = self.builder.branch(self.scalars(op.operand(0))[0]);
                for (index, block) in op.blocks().enumerate() {
                    self.inside(branch[index], |this| this.carry(block, Vec::new(), &results))?;
                }
            }
            "for" => self.count(op, &results)?,
            "while" => self.repeat(op, &results)?,
            "execute_region" => self.carry(op.block(0), Vec::new(), &results)?,
            _ => return self.refuse(op),
        }
        Ok(self.read(&results))
    }

    fn call(&mut self, op: Op<'c>) -> Result<Vec<Item<'c>>> {
        let name = syntax::text(op, "callee");
        let callee = self.launch.kernel.parent().and_then(|scope| resolve(scope, &name));
        let Some(callee) = callee.filter(|callee| callee.blocks().next().is_some()) else {
            return unsupported(op, format_args!("a call of {name}, which has no body,"));
        };
        if self.calls.contains(&callee) {
            return unsupported(op, format_args!("a recursive call of {name}"));
        }
        self.calls.push(callee);
        let results = self.enter(callee.block(0), self.operands(op));
        self.calls.pop();
        results
    }

    fn count(&mut self, op: Op<'c>, carried: &Carriers<'c>) -> Result {
        let ([first, end, step], initial) =
            ([0, 1, 2].map(|index| self.scalars(op.operand(index))[0]), self.operands(op));
        let counter = self.builder.variable(first.ty());
        self.builder.store(counter, first);
        self.write(carried, &initial[3..]);
        let repeat = self.builder.repeat();
        self.inside(repeat[0], |this| {
            let index = this.builder.load(counter);
            let is_signed = op.upstream_attribute("unsignedCmp").is_none();
            let operands = [index, end].map(|value| if is_signed { this.signed(value) } else { value });
            let goes_on = this.apply(op, Intrinsic::Lt, &operands)?;
            this.builder.break_unless(goes_on, repeat[0]);
            let arguments = [vec![Item::Scalars(vec![index])], this.read(carried)].concat();
            this.carry(op.block(0), arguments, carried)
        })?;
        self.inside(repeat[1], |this| {
            let index = this.builder.load(counter);
            this.apply(op, Intrinsic::Add, &[index, step]).map(|next| this.builder.store(counter, next))
        })
    }

    fn repeat(&mut self, op: Op<'c>, results: &Carriers<'c>) -> Result {
        let carried = self.carriers(op, &op.operands())?;
        self.write(&carried, &self.operands(op));
        let repeat = self.builder.repeat();
        self.inside(repeat[0], |this| {
            let arguments = this.read(&carried);
            let given = this.enter(op.block(0), arguments)?;
            let [Item::Scalars(condition), passed @ ..] = &given[..] else { return this.refuse(op) };
            this.write(results, passed);
            this.builder.break_unless(condition[0], repeat[0]);
            this.carry(op.block(1), passed.to_vec(), &carried)
        })
    }

    pub fn inside<T>(&mut self, block: Block<'c>, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.builder.point, block.start());
        let outcome = build(self);
        self.builder.point = outer;
        outcome
    }

    fn enter(&mut self, block: Block<'c>, arguments: Vec<Item<'c>>) -> Result<Vec<Item<'c>>> {
        self.items.extend(block.arguments().into_iter().zip(arguments));
        self.block(block)
    }

    /// Imports a block, and stores what it yields.
    fn carry(&mut self, block: Block<'c>, arguments: Vec<Item<'c>>, carriers: &Carriers<'c>) -> Result {
        self.enter(block, arguments).map(|yielded| self.write(carriers, &yielded))
    }

    fn carriers(&mut self, op: Op<'c>, values: &[Value<'c>]) -> Result<Carriers<'c>> {
        let variables = |&value: &Value<'c>| {
            if self.memory_type(op, value)?.is_some() {
                return unsupported(op, format_args!("a memref that '{}' carries", op.name()));
            }
            let ty = self.numeric(op, value)?;
            Ok((0..ty.count()).map(|_| self.builder.variable(op.context().scalar(ty.scalar))).collect())
        };
        values.iter().map(variables).collect()
    }

    fn write(&mut self, carriers: &Carriers<'c>, items: &[Item<'c>]) {
        for (variables, item) in carriers.iter().zip(items) {
            let Item::Scalars(scalars) = item else { continue };
            variables.iter().zip(scalars).for_each(|(&variable, &scalar)| self.builder.store(variable, scalar));
        }
    }

    fn read(&mut self, carriers: &Carriers<'c>) -> Vec<Item<'c>> {
        let item = |variables: &Vec<_>| Item::Scalars(variables.iter().map(|&it| self.builder.load(it)).collect());
        carriers.iter().map(item).collect()
    }
}
