//! The entry point and its attributes, and what each stage asks of it.

mod clip_planes;
mod demands;
mod objects;
mod primitives;
mod reach;
mod tessellation;

pub(crate) use demands::Demands;
pub(crate) use objects::stream_name;
pub(crate) use tessellation::tessellation_function;

use crate::attribute::is_named;
use crate::checker::{Checked, Checker};
use crate::scope::{Overload, ScopeId};
use crate::tree::{EntryPoint, FunctionId, WaveSize};
use hlsl_language::{FragmentTest, Keyword, ShaderModel, Stage};
use hlsl_syntax::{Span, ast};

/// Direct3D's limits on a thread group: on each axis, and in all.
const MOST_THREADS: ([u32; 3], u64) = ([1024, 1024, 64], 1024);
const MOST_MESH_THREADS: ([u32; 3], u64) = ([128, 128, 128], 128);

impl EntryPoint<'_> {
    pub(crate) fn new(function: FunctionId, stage: Stage) -> Self {
        Self {
            function,
            stage,
            threads: None,
            wave_size: None,
            early_depth_stencil: false,
            fragment_tests: &[],
            wave_ops_include_helper_lanes: false,
            root_signature: None,
            clip_planes: &[],
            primitives: Default::default(),
            node: None,
        }
    }

    /// Its own function, and its patch-constant function if it has one.
    pub fn functions(&self) -> impl Iterator<Item = FunctionId> + use<> {
        [self.function].into_iter().chain(self.primitives.patch_function)
    }
}

impl<'a> Checker<'a, '_> {
    /// The entry point of a shader, or those of a library.
    pub(crate) fn entry_points(&mut self) -> Checked<Vec<EntryPoint<'a>>> {
        if self.is_linkable() {
            return self.library();
        }
        let function = self.find_entry_point().inspect_err(|&refusal| self.insist(refusal))?;
        let mut entry = EntryPoint::new(function, self.options.profile.stage);
        let described = self.read_attributes(&mut entry);
        self.check_reach(entry.functions());
        described.and_then(|()| self.check_entry_point(&mut entry)).map(|()| vec![entry])
    }

    pub(crate) fn read_attributes(&mut self, entry: &mut EntryPoint<'a>) -> Checked<()> {
        let attributes = self.callables[entry.function.index()].attributes.clone();
        attributes.iter().map(|attribute| self.entry_attribute(attribute, entry)).fold(Ok(()), Result::and)
    }

    /// Checks a shader whose attributes have been read.
    pub(crate) fn check_entry_point(&mut self, entry: &mut EntryPoint<'a>) -> Checked<()> {
        if entry.stage.is_ray_tracing() {
            self.check_ray_stage(entry)?;
        }
        self.check_demands(entry);
        if entry.stage == Stage::Node {
            return self.check_node(entry);
        }
        self.require_attributes(entry)?;
        self.check_parameters(entry)
    }

    fn require_attributes(&mut self, entry: &EntryPoint<'a>) -> Checked<()> {
        let required: &[&str] = match entry.stage {
            Stage::Compute | Stage::Amplification => &["numthreads"],
            Stage::Mesh => &["numthreads", "outputtopology"],
            Stage::Geometry => &["maxvertexcount"],
            // Vulkan lets the domain shader give the rest.
            Stage::Hull if self.targets_vulkan() => &["patchconstantfunc", "outputtopology", "outputcontrolpoints"],
            Stage::Hull => &["patchconstantfunc", "outputtopology", "outputcontrolpoints", "domain", "partitioning"],
            Stage::Domain => &["domain"],
            _ => &[],
        };
        let given = &self.callables[entry.function.index()].attributes;
        match required.iter().find(|name| !given.iter().any(|attribute| is_named(attribute, name))) {
            Some(name) => {
                let message = format!("{} entry point must have a valid {name} attribute", entry.stage);
                self.error(self.functions[entry.function.index()].span, message)
            }
            None => Ok(()),
        }
    }

    /// The overloads that have a body and are no templates.
    fn defined_among(&self, overloads: &[Overload]) -> Vec<FunctionId> {
        let defined = overloads.iter().filter_map(|overload| match *overload {
            Overload::Function(id) if self.callables[id.index()].definition.is_some() => Some(id),
            _ => None,
        });
        defined.collect()
    }

    fn find_entry_point(&mut self) -> Checked<FunctionId> {
        let name = ast::Identifier { symbol: self.interner.intern(&self.source.entry_point), span: Span::NONE };
        let overloads = self.overloads(ScopeId::FILE, name);
        let mut defined = self.defined_among(overloads).into_iter();
        match (defined.next(), defined.next(), overloads.iter().find_map(Overload::refusal)) {
            (Some(only), None, _) => Ok(only),
            (_, Some(second), _) => self.error(self.functions[second.index()].span, "ambiguous entry point function"),
            (None, _, Some(refusal)) => Err(refusal),
            (None, _, None) => self.error(Span::NONE, format!("missing entry point definition '{}'", name.symbol)),
        }
    }

    fn entry_attribute(&mut self, attribute: &ast::Attribute<'a>, entry: &mut EntryPoint<'a>) -> Checked<()> {
        let (span, is) = (attribute.name.span, |name| is_named(attribute, name));
        self.check_stage_attribute(attribute, entry.stage)?;
        let is_vulkan = self.targets_vulkan() && attribute.namespace.is_some_and(|name| name == "vk");
        match entry.stage {
            _ if is_vulkan && let Some(test) = FragmentTest::from_word(attribute.name.symbol.as_str()) => {
                self.add_fragment_test(test, span, entry)?
            }
            Stage::Compute | Stage::Mesh | Stage::Amplification | Stage::Node if is("numthreads") => {
                entry.threads = Some(self.thread_counts(attribute, entry)?)
            }
            Stage::Compute | Stage::Node if is("wavesize") => entry.wave_size = Some(self.entry_wave_size(attribute)?),
            _ if is("wavesize") => {
                return self.error(span, "attribute WaveSize only valid for compute and node shaders");
            }
            Stage::Pixel if is("earlydepthstencil") => entry.early_depth_stencil = true,
            Stage::Pixel if is("waveopsincludehelperlanes") => entry.wave_ops_include_helper_lanes = true,
            _ if is("rootsignature") => {
                let text = self.one_string(attribute)?;
                entry.root_signature = Some(ast::Text { text, span: attribute.arguments[0].span });
            }
            _ if is("shader") => self.check_stage(attribute, entry.stage)?,
            Stage::Vertex if is("clipplanes") => entry.clip_planes = self.clip_planes(attribute)?,
            stage => self.primitive_attribute(attribute, stage, &mut entry.primitives)?,
        }
        Ok(())
    }

    fn add_fragment_test(&mut self, test: FragmentTest, span: Span, entry: &mut EntryPoint<'a>) -> Checked<()> {
        if entry.stage != Stage::Pixel {
            return self.error(span, format!("'vk::{test}' is only for pixel shaders"));
        }
        let face = |test: FragmentTest| ["front", "back"].into_iter().find(|face| test.word().ends_with(face));
        match entry
            .fragment_tests
            .iter()
            .find(|&&other| other == test || face(other).is_some() && face(other) == face(test))
        {
            Some(&other) if other != test => {
                return self.error(span, format!("'vk::{test}' conflicts with 'vk::{other}'"));
            }
            Some(_) => {}
            None => entry.fragment_tests = self.arena.alloc_slice_copy(&[entry.fragment_tests, &[test]].concat()),
        }
        Ok(())
    }

    /// The stage that `[shader]` names.
    pub(crate) fn named_stage(&mut self, attribute: &ast::Attribute<'a>) -> Checked<Stage> {
        let name = self.one_string(attribute)?;
        match Stage::from_word(name).filter(|&named| named != Stage::Library) {
            Some(stage) => Ok(stage),
            None => self.error(attribute.name.span, format!("unknown shader type '{name}'")),
        }
    }

    fn check_stage(&mut self, attribute: &ast::Attribute<'a>, stage: Stage) -> Checked<()> {
        let message = match (self.named_stage(attribute)?, self.options.profile) {
            (named, _) if named == stage => return Ok(()),
            (named, profile) if profile.is_library() => {
                format!("shader attribute type '{named}' conflicts with shader attribute type '{stage}'")
            }
            (named, profile) => {
                format!("entry type '{stage}' from profile '{profile}' conflicts with shader attribute type '{named}'")
            }
        };
        self.error(attribute.name.span, message)
    }

    fn thread_counts(&mut self, attribute: &ast::Attribute<'a>, entry: &EntryPoint<'a>) -> Checked<[u32; 3]> {
        let mut counts = [0; 3];
        for (count, argument) in counts.iter_mut().zip(attribute.arguments) {
            let value = self.expression(argument)?;
            let Some(known) = self.known_integer(value) else {
                return self.error(argument.span, "a number of threads must be a constant");
            };
            *count = u32::try_from(known).unwrap_or(0);
        }
        let ([x, y, z], total) =
            if matches!(entry.stage, Stage::Mesh | Stage::Amplification) { MOST_MESH_THREADS } else { MOST_THREADS };
        let product = counts.into_iter().map(u64::from).fold(1, u64::saturating_mul);
        let fits = counts[0] <= x && counts[1] <= y && counts[2] <= z && product <= total;
        let fault = match product {
            0 => "at least one thread on each axis".to_owned(),
            // Vulkan leaves the limits to the device.
            _ if fits || self.targets_vulkan() && product <= MOST_THREADS.1 => return Ok(counts),
            _ => format!("at most {x} by {y} by {z} threads, and {total} in all"),
        };
        let (span, message) =
            (self.functions[entry.function.index()].span, format!("the thread group of this shader must have {fault}"));
        if product > 0 && self.targets_vulkan() {
            self.refuse_as_dxc(span, message);
            return Ok(counts);
        }
        self.report(span, message).note(attribute.name.span, "its size is given here");
        Err(crate::checker::Refusal::Reported)
    }

    /// Only an entry point needs a shader model that has the attribute.
    fn entry_wave_size(&mut self, attribute: &ast::Attribute<'a>) -> Checked<WaveSize> {
        let size = self.wave_size(attribute)?;
        let needed = ShaderModel(6, if size.maximum.is_some() { 8 } else { 6 });
        if self.options.profile.model >= needed || self.targets_vulkan() {
            return Ok(size);
        }
        let message = format!("this form of attribute WaveSize requires shader model {needed} or greater");
        self.error(attribute.name.span, message)
    }

    pub(crate) fn wave_size(&mut self, attribute: &ast::Attribute<'a>) -> Checked<WaveSize> {
        let (sizes, span) = (self.unsigned_arguments(attribute, 1..=3)?, attribute.name.span);
        let size = WaveSize { minimum: sizes[0], maximum: sizes.get(1).copied(), preferred: sizes.get(2).copied() };
        let range = size.minimum..=size.maximum.unwrap_or(size.minimum);
        let fault = match size.preferred {
            _ if sizes.iter().any(|size| !size.is_power_of_two() || !(4..=128).contains(size)) => {
                "WaveSize arguments must be between 4 and 128 and a power of 2".to_owned()
            }
            _ if range.is_empty() => format!(
                "minimum WaveSize value {} must be less than maximum WaveSize value {}",
                range.start(),
                range.end()
            ),
            Some(preferred) if !range.contains(&preferred) => {
                format!("preferred WaveSize value {preferred} must be between {} and {}", range.start(), range.end())
            }
            _ => return Ok(size),
        };
        self.error(span, fault)
    }
}
