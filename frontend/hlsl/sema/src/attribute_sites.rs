//! Where each attribute may stand, and what can be said of its arguments there.

use crate::attribute::is_named;
use crate::checker::{Checked, Checker};
use crate::declaration::Site;
use crate::node::is_node_attribute;
use hlsl_language::{Domain, Keyword, Partitioning, Stage, Topology};
use hlsl_syntax::ast::{self, Attribute, StatementKind};

/// The attributes of functions but for those of nodes, in lower case. Most mean something only on an entry point.
const FUNCTION_ATTRIBUTES: &str = "clipplanes domain earlydepthstencil experimental instance maxtessfactor \
    maxvertexcount noinline numthreads outputcontrolpoints outputtopology partitioning patchconstantfunc rootsignature \
    shader waveopsincludehelperlanes wavesize";
const LOOP_ATTRIBUTES: &str = "allow_uav_condition fastopt loop unroll";
const BRANCH_ATTRIBUTES: &str = "branch flatten";
const SWITCH_ATTRIBUTES: &str = "call forcecase";

/// The attributes that an entry point may have in some stages only.
const STAGE_ATTRIBUTES: [(&str, &[Stage]); 5] = [
    ("numthreads", &[Stage::Compute, Stage::Mesh, Stage::Amplification, Stage::Node]),
    ("earlydepthstencil", &[Stage::Pixel]),
    ("instance maxvertexcount", &[Stage::Geometry]),
    ("domain", &[Stage::Hull, Stage::Domain]),
    ("maxtessfactor outputcontrolpoints patchconstantfunc", &[Stage::Hull]),
];

const INTERFACE: &[Site] = &[Site::Function, Site::Parameter, Site::Field];

/// Where an attribute of the namespace `vk` may stand, if that is not everywhere.
fn vulkan_sites(name: &str) -> Option<&'static [Site]> {
    Some(match name {
        "binding" | "counter_binding" | "push_constant" | "constant_id" => &[Site::Global],
        "location" | "index" | "builtin" => INTERFACE,
        "offset" => &[Site::Field],
        _ => return None,
    })
}

fn is_among(attribute: &Attribute<'_>, names: &str) -> bool {
    names.split(' ').any(|name| is_named(attribute, name))
}

fn is_of_functions(attribute: &Attribute<'_>) -> bool {
    is_among(attribute, FUNCTION_ATTRIBUTES) || is_node_attribute(attribute)
}

impl<'a> Checker<'a, '_> {
    pub(crate) fn ignore_unknown(&mut self, attribute: &Attribute<'a>) {
        let ast::Identifier { symbol, span } = attribute.name;
        self.warn(span, "unknown-attributes", format!("unknown attribute '{symbol}' ignored"));
    }

    /// Checks the attributes of a declaration, whether or not anything uses it.
    pub(crate) fn check_placement(&mut self, attributes: &[Attribute<'a>], site: Site) -> Checked<()> {
        let mut outcome = Ok(());
        for attribute in attributes {
            let ast::Identifier { symbol, span } = attribute.name;
            let checked = match (attribute.namespace, site) {
                (Some(namespace), _) if namespace == "vk" && self.targets_vulkan() => {
                    let is_block_member = symbol == "offset" && self.uniforms.is_in_block();
                    match vulkan_sites(symbol.as_str()) {
                        Some(sites) if !sites.contains(&site) && !is_block_member => {
                            self.error(span, format!("'vk::{symbol}' cannot be applied to {site}"))
                        }
                        _ => Ok(()),
                    }
                }
                (None, Site::Function) => self.check_function_attribute(attribute, attributes),
                (None, Site::Global) if is_of_functions(attribute) => {
                    self.error(span, format!("'{symbol}' is valid only on functions"))
                }
                _ => Ok(()),
            };
            outcome = outcome.and(checked);
        }
        outcome
    }

    fn check_function_attribute(&mut self, attribute: &Attribute<'a>, all: &[Attribute<'a>]) -> Checked<()> {
        let ast::Identifier { symbol, span } = attribute.name;
        let mut twins = all.iter().filter(|other| is_named(other, symbol.as_str()));
        let count = match &*symbol.as_str().to_ascii_lowercase() {
            "domain" => return self.word_among(attribute, Domain::ALL).map(drop),
            "partitioning" => return self.word_among(attribute, Partitioning::ALL).map(drop),
            "outputtopology" => return self.word_among(attribute, Topology::ALL).map(drop),
            "rootsignature" | "patchconstantfunc" => return self.one_string(attribute).map(drop),
            "shader" => {
                let stage = self.named_stage(attribute)?;
                return match twins.find_map(|twin| self.named_stage(twin).ok().filter(|&other| other != stage)) {
                    Some(other) => self.error(span, format!("a {stage} shader cannot be a {other} shader too")),
                    None => Ok(()),
                };
            }
            "wavesize" => {
                let size = self.wave_size(attribute)?;
                let differs = twins.any(|twin| self.wave_size(twin).is_ok_and(|other| other != size));
                return if differs { self.error(span, "another 'WaveSize' gives other sizes") } else { Ok(()) };
            }
            "numthreads" => 3,
            "instance" | "maxtessfactor" | "maxvertexcount" | "outputcontrolpoints" => 1,
            "earlydepthstencil" | "noinline" | "waveopsincludehelperlanes" => 0,
            _ if is_node_attribute(attribute) => {
                let shader = all.iter().find(|other| is_named(other, "shader"));
                let stage = shader.and_then(|shader| Stage::from_word(self.string_value(shader.arguments.first()?)?));
                return stage.map_or(Ok(()), |stage| self.check_stage_attribute(attribute, stage));
            }
            _ if is_among(attribute, FUNCTION_ATTRIBUTES) => return Ok(()),
            _ => {
                self.ignore_unknown(attribute);
                return Ok(());
            }
        };
        self.require_argument_count(attribute, count..=count)
    }

    /// Refuses an attribute of another stage on an entry point. DXC ignores them for SPIR-V.
    pub(crate) fn check_stage_attribute(&mut self, attribute: &Attribute<'a>, stage: Stage) -> Checked<()> {
        match STAGE_ATTRIBUTES.iter().find(|row| is_among(attribute, row.0)) {
            Some((_, stages)) if !stages.contains(&stage) && !self.targets_vulkan() => {
                let ast::Identifier { symbol, span } = attribute.name;
                self.error(span, format!("a {stage} shader cannot have the attribute '{symbol}'"))
            }
            None if stage != Stage::Node && is_node_attribute(attribute) => self.error(
                attribute.name.span,
                format!("attribute '{}' only allowed on node shaders", attribute.name.symbol),
            ),
            _ => Ok(()),
        }
    }

    pub(crate) fn check_statement_attributes(&mut self, statement: &ast::Statement<'a>) {
        use StatementKind::*;
        let (kind, attributes) = (statement.kind, statement.attributes);
        for attribute in attributes {
            let ast::Identifier { symbol, span } = attribute.name;
            let (fits, statements) = if is_among(attribute, LOOP_ATTRIBUTES) {
                (matches!(kind, For { .. } | While { .. } | DoWhile { .. }), "loops")
            } else if is_among(attribute, BRANCH_ATTRIBUTES) {
                (matches!(kind, If { .. } | Switch { .. }), "'if' and 'switch'")
            } else if is_among(attribute, SWITCH_ATTRIBUTES) {
                (matches!(kind, Switch { .. }), "'switch'")
            } else if is_of_functions(attribute) {
                self.report(span, format!("'{symbol}' is valid only on functions"));
                continue;
            } else {
                self.ignore_unknown(attribute);
                continue;
            };
            if !fits {
                self.warn(span, "attribute-statement", format!("'{symbol}' is ignored; it applies to {statements}"));
            }
        }
        let has = |name| attributes.iter().any(|attribute| is_named(attribute, name));
        if has("branch") && has("flatten") && matches!(kind, If { .. }) && !self.targets_vulkan() {
            self.report(statement.span, "'branch' and 'flatten' cannot be used together");
        }
    }
}
