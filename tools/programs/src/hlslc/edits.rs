//! The flags that change a container once it is compiled or read.

use crate::files;
use crate::program::Failure;
use hlsl_mlir::command_line::Edits;
use hlsl_mlir::object::{Container, ReadError};

const ROOT_SIGNATURE: [u8; 4] = *b"RTS0";
const PRIVATE_DATA: [u8; 4] = *b"PRIV";

fn about(name: &str) -> impl Fn(ReadError) -> Failure {
    move |error| Failure::new(format!("'{name}': {error}"))
}

/// The object with the root signature of the container in a file, if the shader fits it.
fn with_root_signature<'c>(mut object: Container<'c>, path: &str) -> Result<Container<'c>, Failure> {
    let file = files::read(path)?;
    let container = Container::parse(&file.contents).map_err(about(path))?;
    let signature =
        container.part(ROOT_SIGNATURE).ok_or(ReadError::MissingPart(ROOT_SIGNATURE)).map_err(about(path))?;
    object.set_part(ROOT_SIGNATURE, signature.to_vec());
    object.verify().map_err(about(path))?;
    Ok(object)
}

pub fn apply(edits: &Edits, name: &str, object: &mut Vec<u8>) -> Result<(), Failure> {
    if *edits == Edits::default() {
        return Ok(());
    }
    let mut container = Container::parse(object).map_err(about(name))?;
    if let Some(path) = &edits.verify_root_signature {
        with_root_signature(container.clone(), path)?;
    }
    if let Some(path) = &edits.root_signature {
        container = with_root_signature(container, path)?;
    }
    if edits.strip_private_data {
        container.remove_part(PRIVATE_DATA);
    }
    if let Some(path) = &edits.private_data {
        container.set_part(PRIVATE_DATA, files::read(path)?.contents);
    }
    *object = container.to_bytes();
    Ok(())
}
