//! Pairs the statements of a script with the variables of a module.

use crate::contents::{Contents, Shape};
use crate::format::Format;
use crate::number::Class;
use crate::reflect::{Image, Place, Variable};
use crate::script::{Script, Statement, Word, size};
use crate::{Error, Outcome, Picture, drawing};
use ash::vk;
use spirv::Dim;

/// What the device is asked to do.
#[derive(Clone, Copy)]
pub(crate) enum Work {
    Dispatch([u32; 3]),
    Draw { vertices: u32, instances: u32, screen: [u32; 2] },
}

/// Everything that one run reads and writes.
pub(crate) struct Job<'s> {
    pub resources: Vec<Resource<'s>>,
    warnings: Vec<Error>,
}

/// The data of a variable, or of one element of an array of descriptors.
pub(crate) struct Resource<'s> {
    pub name: String,
    pub variable: &'s Variable,
    pub element: u32,
    pub contents: Contents,
    pub settings: Settings,
    /// The statement that gave it, which decides the order of the results.
    statement: Option<usize>,
}

/// The words before the values of a typed buffer, a texture or a sampler.
#[derive(Clone, Copy, Default)]
pub(crate) struct Settings {
    pub format: Option<Format>,
    pub size: [u32; 3],
    pub layers: u32,
    pub mips: u32,
    pub filter: vk::Filter,
    pub address: Option<vk::SamplerAddressMode>,
    pub comparison: Option<vk::CompareOp>,
}

impl<'s> Job<'s> {
    pub fn new(variables: &'s [Variable], script: &Script) -> Result<Self, Error> {
        let mut matcher = Matcher { script, used: vec![false; script.statements.len()] };
        let mut resources = Vec::new();
        for variable in variables {
            match variable.length {
                // An array of one descriptor is bound as a single one is, so the script may spell either.
                None => {
                    let element = Some(0).filter(|_| matcher.find(&script_name(variable, Some(0))).is_some());
                    resources.extend(matcher.resource(variable, element)?);
                }
                Some(length) => {
                    let given = |&index: &u32| matcher.find(&script_name(variable, Some(index))).is_some();
                    let length = if length == 0 { (1..).take_while(given).count() as u32 + 1 } else { length };
                    for index in 0..length {
                        resources.extend(matcher.resource(variable, Some(index))?);
                    }
                }
            }
        }
        let unused = script.statements.iter().zip(matcher.used).filter(|(_, used)| !used);
        let warn = |name: &Word| name.error(format!("the shader uses nothing named '{}'", name.text));
        let warnings = unused.map(|(statement, _)| warn(&statement.name)).collect();
        let mut job = Self { resources: Vec::new(), warnings };
        job.add(resources);
        Ok(job)
    }

    /// Goes on from what an earlier job has written, and gives the resources of it that this one lacks.
    pub fn take_over(&mut self, earlier: Self) -> Vec<Resource<'s>> {
        self.warnings.retain(|warning| earlier.warnings.contains(warning));
        let mut others = Vec::new();
        for old in earlier.resources.into_iter().filter(|old| old.variable.writable) {
            match self.resources.iter_mut().find(|new| new.name == old.name) {
                Some(new) => {
                    new.contents.bytes.iter_mut().zip(&old.contents.bytes).for_each(|(to, &from)| *to = from);
                    others.extend((!new.variable.writable).then_some(old));
                }
                None => others.push(old),
            }
        }
        others
    }

    pub fn add(&mut self, resources: Vec<Resource<'s>>) {
        self.resources.extend(resources);
        self.resources.sort_by_key(|resource| resource.statement.unwrap_or(usize::MAX));
    }

    pub fn outcome(self, device: String) -> Outcome {
        let results = self.lines(|resource| resource.variable.writable);
        let targets = self.lines(|resource| resource.variable.place.is_target() && resource.statement.is_some());
        let first = self.resources.into_iter().find(|resource| resource.variable.place == Place::Color(0));
        let picture =
            first.filter(|target| target.settings.format.is_some_and(|format| format.name == Picture::FORMAT));
        let picture =
            picture.map(|Resource { settings: Settings { size: [width, height, _], .. }, contents, .. }| Picture {
                width,
                height,
                pixels: contents.bytes,
            });
        Outcome { device, results, targets, picture, warnings: self.warnings }
    }

    fn lines(&self, is_wanted: impl Fn(&Resource<'_>) -> bool) -> String {
        let mut text = String::new();
        for resource in self.resources.iter().filter(|resource| is_wanted(resource)) {
            text += &resource.name;
            text += " =";
            resource.contents.print(&mut text);
            text += "\n";
        }
        text
    }
}

/// `Name`, `Name[2]` or `Name[2].counter`.
fn script_name(variable: &Variable, element: Option<u32>) -> String {
    let index = element.map(|index| format!("[{index}]")).unwrap_or_default();
    format!("{}{index}{}", variable.name, if variable.is_counter { ".counter" } else { "" })
}

struct Matcher<'a> {
    script: &'a Script,
    used: Vec<bool>,
}

impl<'a> Matcher<'a> {
    fn find(&self, name: &str) -> Option<usize> {
        self.script.statements.iter().position(|statement| statement.name.text == name)
    }

    fn take(&mut self, name: &str) -> Option<&'a Statement> {
        let index = self.find(name)?;
        self.used[index] = true;
        Some(&self.script.statements[index])
    }

    /// The data of one descriptor; none for a specialisation constant that keeps its default.
    fn resource<'s>(&mut self, variable: &'s Variable, element: Option<u32>) -> Result<Option<Resource<'s>>, Error> {
        let mut name = script_name(variable, element);
        // A semantic may be spelt with its index of 0.
        if matches!(variable.place, Place::VertexInput(_))
            && self.find(&name).is_none()
            && self.find(&format!("{name}0")).is_some()
        {
            name.push('0');
        }
        let statement = self.find(&name);
        let (mut contents, mut settings) = (Contents::default(), Settings::default());
        let is_sampler = matches!(variable.place, Place::Descriptor { kind: vk::DescriptorType::SAMPLER, .. });
        match (self.take(&name), variable.image) {
            (Some(Statement { name, picture: Some(_), .. }), image) if !takes_picture(variable, image) => {
                return Err(
                    name.error(format!("'{}' is not a 2D texture of floats, so it takes no picture", name.text))
                );
            }
            (statement, Some(image)) if variable.place.is_target() => {
                (settings, contents) = drawing::cleared_target(variable, image, statement, self.script.screen())?;
            }
            (Some(statement), Some(image)) => (settings, contents) = texels(statement, image)?,
            (Some(statement), None) if is_sampler => {
                if let [word, ..] = settings.read(&statement.words)? {
                    return Err(word.error(format!("'{}' is not a setting of a sampler", word.text)));
                }
            }
            (Some(statement), None) => contents.fill(&statement.words, &variable.shape)?,
            (None, _) if matches!(variable.place, Place::Specialization(_)) => return Ok(None),
            (None, _) if variable.is_counter => {
                contents.fill(&Script::parse("counter = 0")?.statements[0].words, &variable.shape)?;
            }
            (None, _) => {}
        }
        for (member, shape) in &variable.members {
            if let Some(statement) = self.take(&format!("{name}.{member}")).or_else(|| self.take(member)) {
                contents.fill(&statement.words, shape)?;
            }
        }
        if contents.bytes.is_empty() && !is_sampler {
            return Err(Error::new(format!("'{name}' has no data; give it a line such as '{name} = 0*16'")));
        }
        contents.bytes.resize(variable.shape.size(contents.bytes.len()), 0);
        Ok(Some(Resource { name, variable, element: element.unwrap_or(0), contents, settings, statement }))
    }
}

fn takes_picture(variable: &Variable, image: Option<Image>) -> bool {
    let fits = |image: Image| image.dimension == Dim::Dim2D && image.component.class == Class::Float;
    !variable.place.is_target() && image.is_some_and(fits)
}

/// The settings and the texels of a texture or a typed buffer.
fn texels(statement: &Statement, image: Image) -> Result<(Settings, Contents), Error> {
    let Statement { name, words, picture } = statement;
    if image.multisampled {
        return Err(name.error("multisampled textures are not supported"));
    }
    let layers = if image.dimension == Dim::DimCube { 6 } else { 1 };
    let mut settings = Settings { mips: 1, layers, ..Settings::default() };
    if let Some(Picture { width, height, pixels }) = picture {
        let settings = Settings { format: Format::named(Picture::FORMAT), size: [*width, *height, 1], ..settings };
        return Ok((settings, Contents::of_rgba8(pixels)));
    }
    let values = settings.read(words)?;
    let format = settings.format.or_else(|| Format::declared(image.format, image.component));
    let format = format.ok_or_else(|| name.error(format!("'{}' needs a format, such as r32f", name.text)))?;
    settings.format = Some(format);

    let mut contents = Contents::default();
    contents.fill(values, &Shape::packed(format.component, format.components))?;
    if image.dimension == Dim::DimBuffer {
        return Ok((settings, contents));
    }
    settings.check(image).map_err(|message| name.error(message))?;
    let needed = (0..settings.mips).map(|mip| settings.mip_bytes(mip)).fold(0, usize::saturating_add);
    if contents.bytes.len() != needed {
        let [needed, given] = [needed, contents.bytes.len()].map(|bytes| bytes / format.component.bytes);
        return Err(name.error(format!("this {} texture takes {needed} values, not {given}", format.name)));
    }
    Ok((settings, contents))
}

impl Settings {
    /// Reads the settings at the start of `words`, and returns the rest.
    fn read<'w>(&mut self, mut words: &'w [Word]) -> Result<&'w [Word], Error> {
        use vk::{CompareOp, SamplerAddressMode};
        while let [word, rest @ ..] = words {
            let mut rest = rest;
            let mut count = || rest.split_off_first().unwrap_or(word).count();
            match word.text.as_str() {
                "mips" => self.mips = count()?,
                "layers" => self.layers = count()?,
                "point" => self.filter = vk::Filter::NEAREST,
                "linear" => self.filter = vk::Filter::LINEAR,
                "clamp" => self.address = Some(SamplerAddressMode::CLAMP_TO_EDGE),
                "wrap" => self.address = Some(SamplerAddressMode::REPEAT),
                "mirror" => self.address = Some(SamplerAddressMode::MIRRORED_REPEAT),
                "border" => self.address = Some(SamplerAddressMode::CLAMP_TO_BORDER),
                "less" => self.comparison = Some(CompareOp::LESS),
                "less_equal" => self.comparison = Some(CompareOp::LESS_OR_EQUAL),
                "greater" => self.comparison = Some(CompareOp::GREATER),
                "greater_equal" => self.comparison = Some(CompareOp::GREATER_OR_EQUAL),
                "equal" => self.comparison = Some(CompareOp::EQUAL),
                "not_equal" => self.comparison = Some(CompareOp::NOT_EQUAL),
                text => match (Format::named(text), size(text)) {
                    (Some(format), _) => self.format = Some(format),
                    (_, Some(size)) => self.size = size,
                    _ => break,
                },
            }
            words = rest;
        }
        Ok(words)
    }

    /// Refuses what Vulkan would not create.
    fn check(&self, image: Image) -> Result<(), &'static str> {
        let [width, height, depth] = self.size;
        let is_cube = image.dimension == Dim::DimCube;
        let faces = if is_cube { 6 } else { 1 };
        if width == 0 {
            Err("a texture needs a size, such as 4x4")
        } else if depth > 1 && image.dimension != Dim::Dim3D || height > 1 && image.dimension == Dim::Dim1D {
            Err("the size has more axes than the texture")
        } else if is_cube && (width != height || !self.layers.is_multiple_of(6)) {
            Err("a cube has six square layers")
        } else if self.layers > faces && !image.arrayed {
            Err("only a texture array has layers")
        } else if self.mips > width.max(height).max(depth).ilog2() + 1 {
            Err("the size does not allow so many mips")
        } else {
            Ok(())
        }
    }

    pub fn mip_size(&self, mip: u32) -> [u32; 3] {
        self.size.map(|length| (length >> mip).max(1))
    }

    pub fn mip_bytes(&self, mip: u32) -> usize {
        let factors = self.mip_size(mip).into_iter().chain([self.layers]);
        factors.fold(self.format.map_or(0, Format::bytes), |bytes, factor| bytes.saturating_mul(factor as usize))
    }
}
