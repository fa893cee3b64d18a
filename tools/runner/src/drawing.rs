//! What a draw has beyond a dispatch: two stages that must fit, vertices, and render targets.

use crate::contents::{Contents, MOST_VALUES, Shape};
use crate::format::Format;
use crate::job::{Job, Settings, Work};
use crate::number::{Class, Number};
use crate::reflect::{Image, Place, Port, Shader, Variable};
use crate::script::{Script, Statement};
use crate::{Error, Picture};
use spirv::{Dim, ImageFormat};

const DEPTH_FORMAT: &str = "d32f";

/// All that a script can give values to: the resources of both stages, the vertex inputs and the render targets.
pub(crate) fn variables([vertex, pixel]: &[Shader<'_>; 2]) -> Result<Vec<Variable>, Error> {
    pixel.inputs.iter().try_for_each(|input| check_link(input, &vertex.outputs))?;
    let inputs = vertex.inputs.iter().map(|port @ Port { rows, .. }| Variable {
        shape: Shape::packed(rows.number, (rows.count * rows.components) as usize),
        ..Variable::new(port.name(), Place::VertexInput(*rows))
    });
    let colors = pixel.outputs.iter().flat_map(|&Port { rows, .. }| {
        (rows.location..rows.location + rows.count).map(move |location| {
            let name = if location == 0 { "SV_Target".to_owned() } else { format!("SV_Target{location}") };
            target(name, Place::Color(location), rows.number)
        })
    });
    let depth = target("SV_Depth".to_owned(), Place::Depth, Number::FLOAT);
    let resources = vertex.variables.iter().chain(&pixel.variables).cloned();
    let mut variables: Vec<Variable> = Vec::new();
    for variable in resources.chain(inputs).chain(colors).chain([depth]) {
        match variables
            .iter()
            .find(|earlier| (&earlier.name, earlier.is_counter) == (&variable.name, variable.is_counter))
        {
            Some(earlier) if earlier.place == variable.place => {}
            Some(_) => return Err(Error::new(format!("'{}' names two different things", variable.name))),
            None => variables.push(variable),
        }
    }
    Ok(variables)
}

fn target(name: String, place: Place, component: Number) -> Variable {
    let format = ImageFormat::Unknown;
    let image = Image { dimension: Dim::Dim2D, arrayed: false, multisampled: false, component, format };
    Variable { image: Some(image), ..Variable::new(name, place) }
}

/// Vulkan links stages by location, so a pixel shader that skips or reorders inputs would silently read other ones.
fn check_link(input: &Port, outputs: &[Port]) -> Result<(), Error> {
    let canonical = |port: &Port| (port.semantic.to_uppercase(), port.index);
    let (semantic, wanted) = (input.name(), input.rows);
    let complaint = match outputs.iter().find(|output| canonical(output) == canonical(input)) {
        None => "which the vertex shader does not write",
        Some(output) if output.rows.location != wanted.location => "which the vertex shader has in another place",
        Some(Port { rows, .. }) if rows.components < wanted.components || rows.count < wanted.count => {
            "of which the vertex shader writes less"
        }
        Some(output) if output.rows.number != wanted.number => "which the vertex shader writes as another type",
        Some(_) => return Ok(()),
    };
    Err(Error::new(format!("the pixel shader reads {semantic}, {complaint}")))
}

/// A render target, filled with the texel of its statement, `NAME = [FORMAT] [VALUES]`.
pub(crate) fn cleared_target(
    variable: &Variable,
    image: Image,
    statement: Option<&Statement>,
    [width, height]: [u32; 2],
) -> Result<(Settings, Contents), Error> {
    let is_depth = variable.place == Place::Depth;
    let refuse = |text: String| statement.map_or_else(|| Error::new(&text), |statement| statement.name.error(&text));
    let mut words = statement.map_or(&[][..], |statement| &statement.words);
    let named = words.first().and_then(|word| Format::named(&word.text)).inspect(|_| words = &words[1..]);
    let format = named.or_else(|| match image.component.class {
        Class::Float => Format::named(if is_depth { DEPTH_FORMAT } else { Picture::FORMAT }),
        _ => Format::declared(ImageFormat::Unknown, image.component),
    });
    let format = format.filter(|format| is_depth == (format.name == DEPTH_FORMAT));
    let format = format.ok_or_else(|| refuse(format!("'{}' cannot have this format", variable.name)))?;

    let blank = Script::parse(&format!("texel = {}*{}", u8::from(is_depth), format.components))?;
    let mut texel = Contents::default();
    let words = if words.is_empty() { &blank.statements[0].words } else { words };
    texel.fill(words, &Shape { stride: None, ..Shape::packed(format.component, format.components) })?;
    if texel.count() != format.components || texel.bytes.len() != format.bytes() {
        return Err(refuse(format!("'{}' is cleared to one texel of {} values", variable.name, format.components)));
    }
    let texels = (width as usize).saturating_mul(height as usize);
    if texels > MOST_VALUES / format.components {
        return Err(Error::new(format!("a screen of {width}x{height} is too large")));
    }
    let settings =
        Settings { format: Some(format), size: [width, height, 1], layers: 1, mips: 1, ..Default::default() };
    Ok((settings, texel.repeat(texels)))
}

/// Without a `draw` line, all the vertices that the first input has, or else one triangle.
pub(crate) fn work(job: &Job<'_>, script: &Script) -> Result<Work, Error> {
    let inputs = job.resources.iter().filter_map(|resource| match resource.variable.place {
        Place::VertexInput(rows) => Some((&resource.name, (resource.contents.bytes.len() / rows.bytes()) as u32)),
        _ => None,
    });
    let [vertices, instances] = script.draw.unwrap_or([inputs.clone().next().map_or(3, |(_, count)| count), 1]);
    match inputs.clone().find(|&(_, count)| count < vertices) {
        Some((name, count)) => Err(Error::new(format!("'{name}' has values for {count} of the {vertices} vertices"))),
        None => Ok(Work::Draw { vertices, instances, screen: script.screen() }),
    }
}
