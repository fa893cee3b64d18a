//! Runs the programs in a scratch folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const SHADER: &str = "RWBuffer<uint> Out;\n[numthreads(1, 1, 1)]\nvoid main() { Out[0] = 7; }\n";

pub struct Folder(pub PathBuf);

pub struct Finished {
    pub status: Option<i32>,
    pub output: Vec<u8>,
    pub errors: String,
}

impl Folder {
    /// A folder named after the running test, which holds only `good.hlsl`.
    pub fn new() -> Self {
        let name = std::thread::current().name().unwrap().replace("::", "-");
        let folder = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
        drop(fs::remove_dir_all(&folder.0));
        fs::create_dir_all(&folder.0).unwrap();
        folder.write("good.hlsl", SHADER);
        folder
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.0.join(name).parent().unwrap()).unwrap();
        fs::write(self.0.join(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.join(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A command line, split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = Command::new(Path::new(env!("CARGO_BIN_EXE_hlslc")).with_file_name(words.next().unwrap()));
        command.args(words).current_dir(&self.0).stdin(Stdio::null());
        command
    }

    pub fn run(&self, line: &str) -> Finished {
        let finished = self.command(line).output().unwrap();
        let errors = String::from_utf8(finished.stderr).unwrap();
        Finished { status: finished.status.code(), output: finished.stdout, errors }
    }

    /// Runs a command that must succeed without a message, and gives its output.
    pub fn succeed(&self, line: &str) -> Vec<u8> {
        let finished = self.run(line);
        assert_eq!((finished.status, finished.errors.as_str()), (Some(0), ""), "{line}");
        finished.output
    }

    /// Runs a command that must exit with 1 and leave the folder, with its earlier file `out`, as it was.
    pub fn fail(&self, line: &str) -> String {
        self.write("out", "earlier");
        let names = self.names();
        let finished = self.run(line);
        assert_eq!(finished.status, Some(1), "{line}: {}", finished.errors);
        assert_eq!((self.read("out"), self.names(), finished.output), (b"earlier".to_vec(), names, Vec::new()));
        finished.errors
    }
}
