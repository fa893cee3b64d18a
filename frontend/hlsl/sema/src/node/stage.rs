//! The attributes of a node shader, and what its launch asks of it.

use super::ports::Declared;
use crate::attribute::is_named;
use crate::checker::{Checked, Checker};
use crate::tree::{Direction, EntryPoint, Interface, Type};
use hlsl_language::node::{Launch, Node, NodeId, NodeKind, NodePort};
use hlsl_language::{Keyword, ShaderModel};
use hlsl_syntax::Span;
use hlsl_syntax::ast::Attribute;

const NODE_ATTRIBUTES: &str = "nodedispatchgrid nodeid nodeisprogramentry nodelaunch nodelocalrootargumentstableindex \
    nodemaxdispatchgrid nodemaxrecursiondepth nodeshareinputof";

const MOST_GROUPS_ON_AXIS: u32 = (1 << 16) - 1;
const MOST_GROUPS: u64 = (1 << 24) - 1;
const MOST_RECURSION: u32 = 32;

pub(crate) fn is_node_attribute(attribute: &Attribute<'_>) -> bool {
    NODE_ATTRIBUTES.split_whitespace().any(|name| is_named(attribute, name))
}

/// A node that has an empty name has no identity.
pub(super) fn node_id(name: &str, index: u32) -> Option<NodeId> {
    (!name.is_empty()).then(|| NodeId { name: name.to_owned(), index })
}

fn has_system_value(launch: Launch, semantic: &str) -> bool {
    let is = |names: [&str; 2]| names.iter().any(|name| name.eq_ignore_ascii_case(semantic.trim_end_matches('0')));
    launch != Launch::Thread && is(["SV_GroupThreadID", "SV_GroupIndex"])
        || launch == Launch::Broadcasting && is(["SV_DispatchThreadID", "SV_GroupID"])
}

impl<'a> Checker<'a, '_> {
    /// Checks a node shader, whose `numthreads` and `WaveSize` have been read, and describes it.
    pub(crate) fn check_node(&mut self, entry: &mut EntryPoint<'a>) -> Checked<()> {
        let function = &self.functions[entry.function.index()];
        let (name, span) = (function.short_name(), function.span);
        let fault = match function.result {
            _ if self.targets_vulkan() => "work graphs have no form in SPIR-V",
            _ if self.options.profile.model < ShaderModel(6, 8) => "node shaders need shader model 6.8 or greater",
            Type::VOID => "",
            _ => "node entry point must return 'void'",
        };
        if !fault.is_empty() {
            return self.error(span, fault);
        }
        let mut node = Node { id: node_id(name, 0), ..Node::default() };
        let attributes = self.callables[entry.function.index()].attributes.clone();
        attributes.iter().map(|attribute| self.node_attribute(attribute, &mut node)).fold(Ok(()), Result::and)?;
        let place = |name| attributes.iter().rfind(|it| is_named(it, name)).map_or(span, |it| it.name.span);
        self.check_launch(entry, &node, span, place)?;
        self.check_node_parameters(entry, &mut node)?;
        let has_grid = |input: &NodePort| input.record.is_some_and(|record| record.grid.is_some());
        if node.max_grid.is_some() && !node.input.as_ref().is_some_and(has_grid) {
            let message = format!(
                "broadcasting node shader '{name}' with NodeMaxDispatchGrid attribute must declare an input record containing a field with SV_DispatchGrid semantic"
            );
            return self.error(span, message);
        }
        entry.node = Some(node);
        Ok(())
    }

    fn node_attribute(&mut self, attribute: &Attribute<'a>, node: &mut Node) -> Checked<()> {
        let (span, is) = (attribute.name.span, |name| is_named(attribute, name));
        if is("nodelaunch") {
            let Some(launch) = Launch::from_word(self.one_string(attribute)?) else {
                let words = Launch::WORDS.join(", ");
                return self.error(span, format!("attribute 'NodeLaunch' must have one of these values: {words}"));
            };
            node.launch = launch;
        } else if is("nodeisprogramentry") {
            self.unsigned_arguments(attribute, 0..=0)?;
            node.is_program_entry = true;
        } else if is("nodeid") {
            node.id = self.named_node(attribute)?;
        } else if is("nodeshareinputof") {
            node.shares_input_of = self.named_node(attribute)?;
        } else if is("nodelocalrootargumentstableindex") {
            node.local_root_arguments = Some(self.one_word(attribute)?).filter(|&index| index != u32::MAX);
        } else if is("nodedispatchgrid") {
            node.grid = Some(self.grid(attribute)?);
        } else if is("nodemaxdispatchgrid") {
            node.max_grid = Some(self.grid(attribute)?);
        } else if is("nodemaxrecursiondepth") {
            node.max_recursion_depth = self.one_word(attribute)?;
            if node.max_recursion_depth > MOST_RECURSION {
                return self.error(span, format!("NodeMaxRecursionDepth may not exceed {MOST_RECURSION}"));
            }
        }
        Ok(())
    }

    /// The one argument of an attribute, in which -1 stands for the largest `uint`.
    pub(super) fn one_word(&mut self, attribute: &Attribute<'a>) -> Checked<u32> {
        if let [only] = attribute.arguments
            && self.expression(only).map(|value| self.known_integer(value))? == Some(-1)
        {
            return Ok(u32::MAX);
        }
        Ok(self.unsigned_arguments(attribute, 1..=1)?[0])
    }

    pub(super) fn named_node(&mut self, attribute: &Attribute<'a>) -> Checked<Option<NodeId>> {
        match attribute.arguments {
            [name, index @ ..]
                if index.len() < 2
                    && let Some(name) = self.string_value(name) =>
            {
                let rest = Attribute { arguments: index, ..*attribute };
                Ok(node_id(name, if index.is_empty() { 0 } else { self.one_word(&rest)? }))
            }
            _ => {
                let message = format!("'{}' attribute takes a name, and perhaps an index", attribute.name.symbol);
                self.error(attribute.name.span, message)
            }
        }
    }

    fn grid(&mut self, attribute: &Attribute<'a>) -> Checked<[u32; 3]> {
        let (counts, name) = (self.unsigned_arguments(attribute, 3..=3)?, attribute.name.symbol);
        if let Some(axis) = counts.iter().position(|count| !(1..=MOST_GROUPS_ON_AXIS).contains(count)) {
            let message = format!("'{name}' component value must be between 1 and {MOST_GROUPS_ON_AXIS} inclusive");
            return self.error(attribute.arguments[axis].span, message);
        }
        if counts.iter().map(|&count| u64::from(count)).product::<u64>() > MOST_GROUPS {
            return self.error(attribute.name.span, format!("'{name}' X * Y * Z product may not exceed {MOST_GROUPS}"));
        }
        Ok([counts[0], counts[1], counts[2]])
    }

    /// `place` finds an attribute by its name.
    fn check_launch(
        &mut self,
        entry: &mut EntryPoint<'a>,
        node: &Node,
        span: Span,
        place: impl Fn(&'static str) -> Span,
    ) -> Checked<()> {
        if node.launch == Launch::Thread && *entry.threads.get_or_insert([1; 3]) != [1; 3] {
            return self.error(place("numthreads"), "thread launch nodes must have a thread group size of (1,1,1)");
        }
        let (span, fault) = match (node.launch, node.grid, node.max_grid) {
            (Launch::Broadcasting, None, None) => {
                (span, "a broadcasting node must have either the NodeDispatchGrid or NodeMaxDispatchGrid attribute")
            }
            (Launch::Broadcasting, Some(_), Some(_)) => {
                (place("nodemaxdispatchgrid"), "a node may not have both NodeDispatchGrid and NodeMaxDispatchGrid")
            }
            (Launch::Coalescing | Launch::Thread, Some(_), _) => {
                (place("nodedispatchgrid"), "'NodeDispatchGrid' may only be used with broadcasting nodes")
            }
            (Launch::Coalescing | Launch::Thread, _, Some(_)) => {
                (place("nodemaxdispatchgrid"), "'NodeMaxDispatchGrid' may only be used with broadcasting nodes")
            }
            _ if entry.threads.is_none() => (span, "node entry point must have a valid numthreads attribute"),
            _ => return Ok(()),
        };
        self.error(span, fault)
    }

    fn check_node_parameters(&mut self, entry: &EntryPoint<'a>, node: &mut Node) -> Checked<()> {
        let function = self.functions[entry.function.index()].clone();
        let written = self.callables[entry.function.index()].definition.map_or(&[][..], |it| it.0.parameters);
        let locals = function.parameters.iter().map(|parameter| self.locals[parameter.local.index()]);
        let outputs = locals.filter(|local| self.node_kind(local.ty).is_some_and(NodeKind::is_output));
        let outputs: Vec<_> = outputs.map(|local| local.name).collect();
        for (parameter, syntax) in function.parameters.iter().zip(written) {
            let (local, launch) = (self.locals[parameter.local.index()], node.launch);
            let Some(Declared { mut port, shares_with }) = self.node_port(syntax.attributes, parameter.local)? else {
                if self.holds_resources(local.ty) || parameter.direction != Direction::In {
                    return self.error(local.span, "a node takes only its input, its outputs and system values");
                }
                self.check_system_values(launch, local.ty, parameter.interface, [function.span, local.span])?;
                continue;
            };
            port.shares_records_with =
                shares_with.map(|name| self.other_output(name, local.name, &outputs)).transpose()?;
            self.describe_record(&mut port, local.ty)?;
            let shown = port.kind.name();
            let fault = match port.kind {
                kind if kind.is_output() => {
                    node.outputs.push(port);
                    continue;
                }
                kind if kind.is_allocated() => format!("a node cannot take a '{shown}'"),
                kind if kind.launch() != Some(launch) => format!("'{shown}' may not be used with {launch} nodes"),
                kind if port.tracks_sharing && kind != NodeKind::WritableDispatchInput => {
                    "NodeTrackRWInputSharing attribute cannot be applied to Input Records that are not RWDispatchNodeInputRecord".to_owned()
                }
                _ if node.input.replace(port).is_none() => continue,
                _ => "a node may not have more than one input record".to_owned(),
            };
            return self.error(local.span, fault);
        }
        Ok(())
    }

    /// `places` are those of the function and of the parameter.
    fn check_system_values(
        &mut self,
        launch: Launch,
        ty: Type,
        interface: Interface<'a>,
        places: [Span; 2],
    ) -> Checked<()> {
        match (interface.semantic, self.struct_id(ty)) {
            (Some(semantic), _) if has_system_value(launch, semantic) => Ok(()),
            (Some(semantic), _) => {
                self.error(places[0], format!("invalid system value semantic '{semantic}' for launch type '{launch}'"))
            }
            (None, Some(id)) => {
                let members = self.types.structure(id).members.clone();
                members
                    .iter()
                    .try_for_each(|member| self.check_system_values(launch, member.ty, member.interface, places))
            }
            (None, None) => self.error(places[1], "semantic must be defined for all parameters of an entry function"),
        }
    }
}
