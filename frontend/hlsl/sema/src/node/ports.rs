//! The input and outputs of a node: the attributes of their parameters, and the layout of their records.

use super::stage::node_id;
use crate::attribute::is_named;
use crate::checker::{Checked, Checker};
use crate::numeric::Form;
use crate::tree::{LocalId, Member, Type};
use crate::types::Kind;
use hlsl_language::Scalar;
use hlsl_language::node::{GridField, NodeKind, NodePort, RecordLayout};
use hlsl_syntax::ast::{self, Attribute};

/// The attributes that only some parameters may have: each name, which objects may, and what those are called.
type Restriction = (&'static str, fn(NodeKind) -> bool, &'static str);

const RESTRICTIONS: [Restriction; 5] = [
    ("maxrecords", |kind| kind.is_output() || kind.is_counted(), "output nodes and the inputs of coalescing nodes"),
    ("maxrecordssharedwith", NodeKind::is_output, "output nodes"),
    ("allowsparsenodes", NodeKind::is_output, "output nodes"),
    ("nodearraysize", |kind| kind.element().is_some(), "node output arrays"),
    ("unboundedsparsenodes", |kind| kind.element().is_some(), "node output arrays"),
];

/// A parameter that is a node object.
pub(crate) struct Declared<'a> {
    pub(super) port: NodePort,
    /// The argument of `MaxRecordsSharedWith`, which has to name an output only in a node shader.
    pub(super) shares_with: Option<ast::Identifier<'a>>,
}

impl<'a> Checker<'a, '_> {
    /// Checks the attributes of a parameter of any function, and gives what they say if it is a node object.
    pub(crate) fn node_port(&mut self, attributes: &[Attribute<'a>], id: LocalId) -> Checked<Option<Declared<'a>>> {
        let local = self.locals[id.index()];
        let kind = self.node_kind(local.ty);
        attributes.iter().try_for_each(|attribute| self.check_restriction(attribute, kind))?;
        let Some(mut port) = kind.map(NodePort::new) else { return Ok(None) };
        port.id = node_id(local.name, 0).filter(|_| port.kind.is_output());
        port.coherent = self.local_qualifiers.get(&id).is_some_and(|qualified| qualified.globally_coherent);
        let mut declared = Declared { port, shares_with: None };
        attributes.iter().try_for_each(|attribute| self.port_attribute(attribute, &mut declared))?;
        Ok(Some(declared))
    }

    fn check_restriction(&mut self, attribute: &Attribute<'a>, kind: Option<NodeKind>) -> Checked<()> {
        match RESTRICTIONS.iter().find(|(name, ..)| is_named(attribute, name)) {
            Some(&(_, suits, what)) if !kind.is_some_and(suits) => self.error(
                attribute.name.span,
                format!("attribute '{}' may only be used with {what}", attribute.name.symbol),
            ),
            _ => Ok(()),
        }
    }

    fn port_attribute(&mut self, attribute: &Attribute<'a>, declared: &mut Declared<'a>) -> Checked<()> {
        let (ast::Identifier { symbol, span }, is) = (attribute.name, |name| is_named(attribute, name));
        let Declared { port, shares_with } = declared;
        let mut conflicts = false;
        let mut set = |field: &mut Option<u32>, new| conflicts = field.replace(new).is_some_and(|old| old != new);
        if is("nodeid") {
            port.id = self.named_node(attribute)?.filter(|_| port.kind.is_output());
        } else if is("maxrecords") {
            set(&mut port.max_records, self.one_word(attribute)?);
        } else if is("nodearraysize") {
            set(&mut port.array_size, self.one_word(attribute)?);
        } else if is("allowsparsenodes") || is("unboundedsparsenodes") {
            self.unsigned_arguments(attribute, 0..=0)?;
            port.sparse = true;
            if is("unboundedsparsenodes") {
                set(&mut port.array_size, NodePort::UNBOUNDED);
            }
        } else if is("maxrecordssharedwith") {
            let [ast::Expression { kind: ast::ExpressionKind::Name(path), .. }] = attribute.arguments else {
                return self.error(span, format!("'{symbol}' attribute takes the name of a parameter"));
            };
            conflicts = shares_with.replace(path.last.name).is_some_and(|old| old.symbol != path.last.name.symbol);
        }
        if conflicts || port.max_records.is_some() && shares_with.is_some() {
            return self
                .error(span, format!("attribute '{symbol}' conflicts with an earlier attribute of this parameter"));
        }
        Ok(())
    }

    /// The place among `outputs`, the names of a node's outputs, of the one that the output `own` shares records with.
    pub(super) fn other_output(&mut self, name: ast::Identifier<'a>, own: &str, outputs: &[&str]) -> Checked<u32> {
        match outputs.iter().position(|&output| name.symbol == output && output != own) {
            Some(place) => Ok(place as u32),
            None => self.error(name.span, "attribute 'MaxRecordsSharedWith' must name another output parameter"),
        }
    }

    /// Adds what follows from the record of a parameter of type `ty`.
    pub(super) fn describe_record(&mut self, port: &mut NodePort, ty: Type) -> Checked<()> {
        let Kind::Node(object) = self.types.kind(ty) else { return Ok(()) };
        let Some(record) = object.record else { return Ok(()) };
        let ((size, alignment), mut grid) = (self.size_and_alignment(record), None);
        self.find_grid(record, 0, &mut grid)?;
        port.record = Some(RecordLayout { size: size as u32, alignment: alignment as u32, grid });
        port.tracks_sharing = self.tracks_sharing(object);
        Ok(())
    }

    /// Looks for `SV_DispatchGrid` in a struct that lies at `offset` in a record.
    fn find_grid(&mut self, ty: Type, mut offset: u64, found: &mut Option<GridField>) -> Checked<()> {
        let Some(id) = self.struct_id(ty) else { return Ok(()) };
        for member in self.types.structure(id).members.clone() {
            let (size, alignment) = self.size_and_alignment(member.ty);
            offset = offset.next_multiple_of(alignment);
            if !member.interface.semantic.is_some_and(|semantic| semantic.eq_ignore_ascii_case("SV_DispatchGrid")) {
                self.find_grid(member.ty, offset, found)?;
            } else if found.replace(self.grid_field(member, offset as u32)?).is_some() {
                return self.error(member.span, "a field with SV_DispatchGrid has already been specified");
            }
            offset += size;
        }
        Ok(())
    }

    fn grid_field(&mut self, member: Member<'a>, offset: u32) -> Checked<GridField> {
        let (components, element) = (self.leaf_count(member.ty) as u32, self.innermost(member.ty));
        let is_flat = |form| match self.types.kind(member.ty) {
            Kind::Array { element: inner, .. } => inner == element && form == Form::Scalar,
            _ => !matches!(form, Form::Matrix(..)),
        };
        let is_unsigned = |scalar| matches!(scalar, Scalar::U16 | Scalar::U32);
        if components > 3 || !element.numeric().is_some_and(|it| is_flat(it.form) && is_unsigned(it.basic.scalar())) {
            let message = format!(
                "SV_DispatchGrid should be 32 or 16-bit uint scalar or vector/array up to 3 elements, not '{}'",
                self.show(member.ty)
            );
            return self.error(member.span, message);
        }
        Ok(GridField { offset, bits: 8 * self.size_and_alignment(element).1 as u32, components })
    }
}
