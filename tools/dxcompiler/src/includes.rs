//! Include handlers: the default one, and compiling with the host's.

use crate::blob;
use crate::com::{Com, IUnknown, OutObject, Raw, Result, Status, WideChar, WideText, interface, object, to_wide};
use hlsl_mlir::{Includes, NoIncludes};
use std::io::{self, ErrorKind};
use std::sync::mpsc::{Receiver, Sender, channel};

interface! {
    IDxcIncludeHandler: IUnknown = 0x7f61fc7d_950d_467f_b3e3_3c02fb49187c {
        fn load_source(name: WideText, source: OutObject) -> Result;
    }
}

struct Files;

pub fn default_handler() -> Com {
    object!(Files => IDxcIncludeHandler)
}

impl IDxcIncludeHandler for Files {
    fn load_source(&self, name: WideText, source: OutObject) -> Result {
        source.object(|| read_file(name).map(blob::binary))
    }
}

pub fn read_file(name: WideText) -> Result<Vec<u8>> {
    std::fs::read(name.get()?).map_err(|error| match error.kind() {
        ErrorKind::PermissionDenied => Status::ACCESS_DENIED,
        _ => Status::FILE_NOT_FOUND,
    })
}

/// Runs a compilation with the includes of a handler. The handler is called on this thread and on its stack, because
/// hosts keep state in both, and no reference to it is kept.
pub fn with_handler<T: Send>(handler: Option<&Com>, compile: impl FnOnce(&mut dyn Includes) -> T + Send) -> Result<T> {
    let Some(handler) = handler else { return Ok(compile(&mut NoIncludes)) };
    let ((questions, asked), (answered, answers)) = (channel(), channel());
    std::thread::scope(|scope| {
        let compiler = std::thread::Builder::new().spawn_scoped(scope, || compile(&mut Asking { questions, answers }));
        let compiler = compiler.map_err(|_| Status::OUT_OF_MEMORY)?;
        let answered = answered;
        for path in asked {
            drop(answered.send(load(handler, &path)));
        }
        compiler.join().map_err(|_| Status::UNEXPECTED)
    })
}

struct Asking {
    questions: Sender<String>,
    answers: Receiver<io::Result<Vec<u8>>>,
}

impl Includes for Asking {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        self.questions.send(path.to_owned()).map_err(io::Error::other)?;
        self.answers.recv().map_err(io::Error::other)?
    }
}

/// As for DXC, any failure of the handler means that the search goes on.
fn load(handler: &Com, path: &str) -> io::Result<Vec<u8>> {
    let mut source = None;
    // SAFETY: this is `LoadSource`.
    let load: extern "system" fn(Raw, *const WideChar, &mut Option<Com>) -> Status = unsafe { handler.slot(3) };
    if load(handler.raw(), to_wide(&spelling(path)).as_ptr(), &mut source).result().is_err() {
        // What a failed call leaves there is not a reference.
        std::mem::forget(source.take());
    }
    blob::text(&source.ok_or(ErrorKind::NotFound)?).map_err(|_| io::Error::other("it is not in its stated encoding"))
}

/// The name that DXC would ask for, which handlers look up in tables: a relative one begins with `./` or `../`.
fn spelling(path: &str) -> String {
    let is_absolute = path.starts_with(['/', '\\']) || path.as_bytes().get(1) == Some(&b':');
    let parts = path.split(['/', '\\']).filter(|part| !["", "."].contains(part));
    let root = match is_absolute {
        true => &path[..path.len() - path.trim_start_matches(['/', '\\']).len()],
        false if parts.clone().next() == Some("..") => "",
        false => "./",
    };
    (root.to_owned() + &parts.collect::<Vec<_>>().join("/")).replace(['/', '\\'], std::path::MAIN_SEPARATOR_STR)
}
