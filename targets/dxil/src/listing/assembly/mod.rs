//! A module as the assembly of LLVM 3.7.

mod attributes;
mod debug;
mod function;
mod metadata;
mod values;

use crate::bitcode::{Attribute, Body, Global, Metadata, Module, Table, Type, TypeId, Value, ValueId};
use crate::budget::Budget;
use metadata::Numbered;
use rustc_hash::{FxHashMap, FxHashSet};

struct Printer<'m> {
    module: &'m Module,
    /// Pays for each text that can be shown many times.
    budget: &'m Budget,
    /// The names of the globals, and then of the functions.
    symbols: Vec<String>,
    /// The text of each type.
    types: Vec<std::cell::OnceCell<String>>,
    /// The attributes of functions and calls, in the order of their numbers.
    groups: Table<&'m [Attribute]>,
    /// The number in `groups` for each list of attributes that has been met.
    group_numbers: FxHashMap<Option<u32>, Option<usize>>,
    nodes: Table<Numbered>,
    /// Of the function that is being printed.
    body: Option<&'m Body>,
    locals: Vec<String>,
    labels: Vec<String>,
}

pub(super) fn module(text: &mut String, module: &Module, budget: &Budget) {
    let mut printer = Printer {
        module,
        budget,
        symbols: values::symbols(module),
        types: vec![Default::default(); module.types.len()],
        groups: Table::default(),
        group_numbers: FxHashMap::default(),
        nodes: Table::default(),
        body: None,
        locals: Vec::new(),
        labels: Vec::new(),
    };
    module.functions.iter().for_each(|function| _ = printer.group(function.attributes));
    module.named_metadata.iter().flat_map(|(_, nodes)| nodes).for_each(|&id| printer.number_metadata(id));

    put!(text, "target datalayout = \"{}\"\ntarget triple = \"{}\"\n", module.data_layout, module.triple);
    section(text, structs(module).into_iter().map(|ty| printer.definition(ty)));
    section(text, module.globals.iter().zip(0..).map(|(global, place)| printer.global(global, place)));
    for (place, function) in (0..).zip(&module.functions).take_while(|_| budget.check().is_ok()) {
        printer.function(text, function, place);
    }
    let group =
        |(number, group): (usize, &&[Attribute])| format!("attributes #{number} = {{ {} }}", attributes::list(*group));
    section(text, printer.groups.iter().enumerate().map(group));
    section(text, module.named_metadata.iter().map(|(name, nodes)| printer.named_metadata(name, nodes)));
    section(
        text,
        printer.nodes.iter().enumerate().map(|(number, &node)| format!("!{number} = {}", printer.node(node))),
    );
}

/// Lines after an empty one, if there are any.
fn section(text: &mut String, lines: impl Iterator<Item = String>) {
    for (index, line) in lines.enumerate() {
        put!(text, "{}{line}\n", if index == 0 { "\n" } else { "" });
    }
}

fn linkage(number: u32) -> &'static str {
    match number {
        2 => "appending ",
        3 => "internal ",
        7 => "extern_weak ",
        8 => "common ",
        9 => "private ",
        12 => "available_externally ",
        1 | 16 => "weak ",
        10 | 17 => "weak_odr ",
        4 | 18 => "linkonce ",
        11 | 19 => "linkonce_odr ",
        _ => "",
    }
}

impl Printer<'_> {
    fn definition(&self, ty: TypeId) -> String {
        match self.module.ty(ty) {
            Type::Struct { fields, .. } => format!("{} = type {}", self.ty(ty), self.fields(fields)),
            _ => format!("{} = type opaque", self.ty(ty)),
        }
    }

    fn global(&self, global: &Global, place: u32) -> String {
        let mut line = format!("{} = ", self.symbol(ValueId::Global(place)));
        let text = &mut line;
        let is_external = global.initializer.is_none() && linkage(global.linkage).is_empty();
        put!(text, "{}", if is_external { "external " } else { linkage(global.linkage) });
        put!(text, "{}", if global.unnamed_address { "unnamed_addr " } else { "" });
        if global.address_space != 0 {
            put!(text, "addrspace({}) ", global.address_space);
        }
        put!(text, "{} {}", if global.constant { "constant" } else { "global" }, self.ty(global.ty));
        global.initializer.inspect(|&value| put!(text, " {}", self.value(value)));
        line + &values::alignment(global.alignment)
    }
}

/// The named structs that the module uses, in the order in which LLVM finds them.
fn structs(module: &Module) -> Vec<TypeId> {
    let mut finder = Finder {
        module,
        found: Vec::new(),
        types: Default::default(),
        constants: Default::default(),
        nodes: Default::default(),
    };
    for global in &module.globals {
        finder.ty(global.ty);
        global.initializer.inspect(|&value| finder.value(value));
    }
    for function in &module.functions {
        finder.ty(function.ty);
        for (instruction, result) in function.body.iter().flat_map(|body| &body.instructions) {
            result.inspect(|&ty| finder.ty(ty));
            instruction.operands().into_iter().for_each(|operand| finder.value(operand));
        }
    }
    let attachments = module.functions.iter().flat_map(|function| &function.body).flat_map(|body| &body.attachments);
    let named = module.named_metadata.iter().flat_map(|(_, nodes)| nodes).copied();
    attachments.map(|attachment| attachment.node).chain(named).for_each(|id| finder.metadata(id));
    finder.found
}

struct Finder<'m> {
    module: &'m Module,
    found: Vec<TypeId>,
    types: FxHashSet<TypeId>,
    constants: FxHashSet<Value>,
    nodes: FxHashSet<u32>,
}

impl Finder<'_> {
    fn ty(&mut self, ty: TypeId) {
        let mut pending = Vec::from_iter(self.types.insert(ty).then_some(ty));
        while let Some(id) = pending.pop() {
            let ty = self.module.ty(id);
            self.found.extend(matches!(ty, Type::Struct { name: Some(_), .. } | Type::Opaque(_)).then_some(id));
            pending.extend(ty.parts().rev().filter(|&part| self.types.insert(part)));
        }
    }

    fn value(&mut self, value: Value) {
        if let ValueId::Metadata(id) = value.id {
            self.metadata(id);
        } else if let Some(constant) = self.module.constant(value).filter(|_| self.constants.insert(value)) {
            self.ty(value.ty);
            constant.operands().iter().for_each(|&operand| self.value(operand));
        }
    }

    fn metadata(&mut self, id: u32) {
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            match &self.module.metadata[id as usize] {
                Metadata::Value(value) => self.value(*value),
                node if self.nodes.insert(id) => {
                    pending.extend(metadata::children(self.module, node).into_iter().rev())
                }
                _ => {}
            }
        }
    }
}
