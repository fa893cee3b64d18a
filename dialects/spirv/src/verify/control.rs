//! What SPIR-V allows of the structured control flow that all dialects share.

use crate::{Storage, pointee_of};
use hlsl_ir::verify::Verdict;
use hlsl_ir::{Op, Role, control, require};

pub fn function(op: Op<'_>) -> Verdict {
    let is_plain = op.block(0).argument_count() == 0 && !op.has(control::RESULT);
    require!(is_plain || op.has(crate::LINK_NAME), "cannot have parameters or a result");
    Ok(())
}

pub fn exit(op: Op<'_>) -> Verdict {
    let (shared, target) = match op.role() {
        Role::Break => (control::BREAK, Some(op.operand(0).block().parent())),
        Role::Continue => (control::CONTINUE, Some(op.operand(0).block().parent())),
        _ => (control::RETURN, None),
    };
    (shared.verify)(op).and_then(|()| can_leave(op, target))
}

pub fn emit_mesh_tasks(op: Op<'_>) -> Verdict {
    let storage = pointee_of(op.operand(3).ty()).map(|(_, storage)| storage);
    require!(storage == Some(Storage::TaskPayload), "needs a pointer to TaskPayloadWorkgroupEXT storage");
    can_leave(op, None)
}

/// Checks the way to a construct, or else out of the function.
fn can_leave<'c>(op: Op<'c>, target: Option<Op<'c>>) -> Verdict {
    let mut inner = op;
    for outer in op.ancestors() {
        let is_loop = outer.role() == Role::Loop;
        require!(!is_loop || inner.parent_block() == outer.block(0), "cannot leave a 'continuing' region");
        match target {
            Some(target) if target == outer => break,
            Some(_) if is_loop => return Err("cannot leave a loop for a construct around it".to_owned()),
            Some(target) if outer.role() == Role::Switch => {
                require!(target.role() == Role::Loop, "cannot leave a switch for another around it");
            }
            _ => {}
        }
        inner = outer;
    }
    Ok(())
}
