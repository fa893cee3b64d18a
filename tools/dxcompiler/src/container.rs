//! Looking into containers, changing them, and checking them.

use crate::blob::{self, Buffer};
use crate::com::{Borrowed, Com, Guid, IUnknown, Out, OutObject, Result, State, Status, interface, object};
use crate::result::{Kind, Outcome};
use crate::version::{IDxcVersionInfo2, Versioned};
use hlsl_mlir::host::on_large_stack;
use hlsl_mlir::object::{Container, PartName, Pdb, ReadError};

interface! {
    IDxcContainerReflection: IUnknown = 0xd2c21b26_8350_4bdc_976a_331ce6f4c54c {
        fn load(container: Borrowed) -> Result;
        fn get_part_count(count: Out<u32>) -> Result;
        fn get_part_kind(index: u32, kind: Out<u32>) -> Result;
        fn get_part_content(index: u32, content: OutObject) -> Result;
        fn find_first_part_kind(kind: u32, index: Out<u32>) -> Result;
        fn get_part_reflection(index: u32, id: Option<&Guid>, reflection: OutObject) -> Result;
    }

    IDxcContainerBuilder: IUnknown = 0x334b1f50_2292_4b35_99a1_25588d8c17fe {
        fn load(container: Borrowed) -> Result;
        fn add_part(kind: u32, content: Borrowed) -> Result;
        fn remove_part(kind: u32) -> Result;
        fn serialize_container(result: OutObject) -> Result;
    }

    IDxcValidator: IUnknown = 0xa6e82bd2_1fd7_4826_9811_2857e797f49a {
        fn validate(container: Borrowed, flags: u32, result: OutObject) -> Result;
    }

    IDxcValidator2: IDxcValidator = 0x458e1fd1_b1b2_4750_a6e1_9c10f03bed92 {
        fn validate_with_debug(container: Borrowed, flags: u32, debug: Option<&Buffer>, result: OutObject) -> Result;
    }
}

/// Like DXC, the library takes a container that was changed after it was signed.
pub fn parse(bytes: &[u8]) -> Result<Container<'_>> {
    Container::parse_ignoring_checksum(bytes).map_err(|_| Status::INVALID_CONTAINER)
}

/// The result that reports what is wrong with stored bytes.
pub fn refusal(error: &ReadError) -> Outcome {
    let status = match error {
        ReadError::MissingPart(_) => Status::MISSING_PART,
        ReadError::RootSignature(_) => Status::WRONG_ROOT_SIGNATURE,
        ReadError::Bitcode(_) | ReadError::Metadata(_) | ReadError::Unsupported(_) => Status::INVALID_MODULE,
        _ => Status::INVALID_CONTAINER,
    };
    Outcome::failure(status, format!("error: {error}"))
}

/// Holds the blob that was loaded.
struct Viewer(State<Option<Com>>);

pub fn create_viewer() -> Com {
    object!(Viewer(State::default()) => IDxcContainerReflection)
}

impl Viewer {
    fn look<T>(&self, question: impl FnOnce(&Com, &Container<'_>) -> Result<T>) -> Result<T> {
        let whole = self.0.lock().clone().ok_or(Status::NOT_LOADED)?;
        question(&whole, &parse(blob::bytes(&whole)?)?)
    }
}

fn nth<'c>(container: &'c Container<'_>, index: u32) -> Result<(PartName, &'c [u8])> {
    container.parts().nth(index as usize).ok_or(Status::OUT_OF_BOUNDS)
}

impl IDxcContainerReflection for Viewer {
    fn load(&self, container: Borrowed) -> Result {
        let mut container = container.optional().cloned();
        if let Some(given) = &mut container {
            if let Ok((_, inside)) = Pdb::contents(blob::bytes(given)?) {
                *given = blob::binary(inside);
            }
            parse(blob::bytes(given)?).map_err(|_| Status::INVALID_ARGUMENT)?;
        }
        *self.0.lock() = container;
        Ok(())
    }

    fn get_part_count(&self, count: Out<u32>) -> Result {
        count.fill(|| self.look(|_, container| Ok(container.parts().len() as u32)))
    }

    fn get_part_kind(&self, index: u32, kind: Out<u32>) -> Result {
        kind.fill(|| self.look(|_, container| Ok(u32::from_le_bytes(nth(container, index)?.0))))
    }

    fn get_part_content(&self, index: u32, content: OutObject) -> Result {
        content.object(|| self.look(|whole, container| Ok(blob::view(nth(container, index)?.1, None, whole.clone()))))
    }

    fn find_first_part_kind(&self, kind: u32, index: Out<u32>) -> Result {
        let find = |container: &Container<'_>| container.parts().position(|(name, _)| name == kind.to_le_bytes());
        index.fill(|| self.look(|_, container| Ok(find(container).ok_or(Status::NOT_FOUND)? as u32)))
    }

    fn get_part_reflection(&self, index: u32, id: Option<&Guid>, reflection: OutObject) -> Result {
        reflection.object(|| {
            self.look(|whole, container| match &nth(container, index)?.0 {
                b"DXIL" | b"ILDB" | b"STAT" => crate::reflection::create(blob::bytes(whole)?, id),
                _ => Err(Status::NOT_IMPLEMENTED),
            })
        })
    }
}

/// The parts that DXC's builder lets a host add or remove, since the program does not depend on them.
const OPTIONAL_PARTS: [&PartName; 6] = [b"ILDB", b"ILDN", b"PRIV", b"RTS0", b"SRCI", b"STAT"];

struct Builder(State<Container<'static>>);

pub fn create_builder() -> Com {
    object!(Builder(State::default()) => IDxcContainerBuilder)
}

fn optional_part(kind: u32) -> Result<PartName> {
    Some(kind.to_le_bytes()).filter(|name| OPTIONAL_PARTS.contains(&name)).ok_or(Status::INVALID_ARGUMENT)
}

impl IDxcContainerBuilder for Builder {
    fn load(&self, container: Borrowed) -> Result {
        let mut built = Container::default();
        let loaded = parse(blob::bytes(container.get()?)?).map_err(|_| Status::INVALID_ARGUMENT)?;
        loaded.parts().for_each(|(name, data)| built.set_part(name, data.to_vec()));
        *self.0.lock() = built;
        Ok(())
    }

    fn add_part(&self, kind: u32, content: Borrowed) -> Result {
        let (name, content, mut built) = (optional_part(kind)?, blob::bytes(content.get()?)?, self.0.lock());
        if built.part(name).is_some() {
            return Err(Status::DUPLICATE_PART);
        }
        built.set_part(name, content.to_vec());
        Ok(())
    }

    fn remove_part(&self, kind: u32) -> Result {
        self.0.lock().remove_part(optional_part(kind)?).map(drop).ok_or(Status::MISSING_PART)
    }

    fn serialize_container(&self, result: OutObject) -> Result {
        let built = self.0.lock();
        let must_fit = built.part(*b"RTS0").and(built.part(*b"DXIL"));
        let outcome = match must_fit.map_or(Ok(()), |_| on_large_stack(|| built.verify())) {
            Ok(()) => Outcome::new(Kind::Object, blob::binary(built.to_bytes()), None),
            Err(error) => refusal(&error),
        };
        result.object(|| Ok(outcome.into_object()))
    }
}

/// `DxcValidatorFlags_*`.
const IN_PLACE: u32 = 1;
const ROOT_SIGNATURE_ONLY: u32 = 2;
const MODULE_ONLY: u32 = 4;

struct Validator;

impl Versioned for Validator {}

pub fn create_validator() -> Com {
    object!(Validator => IDxcValidator2, IDxcVersionInfo2)
}

/// The container, signed.
fn checked(bytes: &[u8], flags: u32) -> std::result::Result<Vec<u8>, ReadError> {
    let container = Container::parse_ignoring_checksum(bytes)?;
    if flags & ROOT_SIGNATURE_ONLY != 0 {
        container.root_signature()?.ok_or(ReadError::MissingPart(*b"RTS0"))?;
    }
    if flags & ROOT_SIGNATURE_ONLY == 0 || container.part(*b"DXIL").is_some() {
        on_large_stack(|| container.verify())?;
    }
    let mut signed = bytes.to_vec();
    Container::sign(&mut signed).map(|()| signed)
}

impl IDxcValidator for Validator {
    fn validate(&self, container: Borrowed, flags: u32, result: OutObject) -> Result {
        result.object(|| {
            let container = container.get()?;
            match flags {
                MODULE_ONLY => return Err(Status::NOT_IMPLEMENTED),
                _ if flags > MODULE_ONLY => return Err(Status::INVALID_ARGUMENT),
                _ => {}
            }
            let outcome = match checked(blob::bytes(container)?, flags) {
                Ok(signed) if flags & IN_PLACE != 0 => {
                    blob::overwrite(container, &signed)?;
                    Outcome::new(Kind::Object, container.clone(), None)
                }
                Ok(signed) => Outcome::new(Kind::Object, blob::binary(signed), None),
                Err(error) => refusal(&error),
            };
            Ok(outcome.into_object())
        })
    }
}

impl IDxcValidator2 for Validator {
    /// The debug module only serves to place messages about instructions, of which there are none.
    fn validate_with_debug(&self, container: Borrowed, flags: u32, _: Option<&Buffer>, result: OutObject) -> Result {
        self.validate(container, flags, result)
    }
}
