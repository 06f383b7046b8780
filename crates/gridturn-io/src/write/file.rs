//! Replacing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use gridturn::Watch;

use crate::error::{Error, ErrorKind, Result};

pub(super) type Sink<'a> = BufWriter<Watched<'a>>;

/// A file that asks a watch before each write.
pub(super) struct Watched<'a> {
    file: &'a File,
    watch: &'a Watch,
    written: u64,
}

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.watch.report(self.written, None).map_err(io::Error::other)?;
        self.file.write(bytes).inspect(|&len| self.written += len as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for Watched<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

/// A place that may be written to.
pub(super) struct Target {
    path: PathBuf,
    /// A named pipe or a device, which a rename would destroy rather than write to.
    is_stream: bool,
    watch: Watch,
}

impl Target {
    pub fn new(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<Target> {
        let refusal = |kind, cause: String| Err(Error::new(ErrorKind::Os(kind), cause));
        // A symbolic link stays one: the file behind it is replaced.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let Ok(earlier) = fs::metadata(&path) else {
            return match path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
                Some(folder) if matches!(folder.try_exists(), Ok(false)) => refusal(
                    io::ErrorKind::NotFound,
                    format!("the folder {} does not exist", folder.display()),
                ),
                _ => Ok(Target { path, is_stream: false, watch: Watch::default() }),
            };
        };
        if earlier.is_dir() {
            return refusal(io::ErrorKind::IsADirectory, "this is a folder".into());
        }
        if let Some(input) = inputs.iter().find(|input| is_same_file(input.as_ref(), &path)) {
            return Err(Error::input(format!(
                "this would overwrite the input {}; choose another name",
                input.as_ref().display()
            )));
        }
        // A rename asks only the folder for permission, so the file must be asked here.
        if earlier.permissions().readonly() {
            return refusal(io::ErrorKind::PermissionDenied, "the file is read-only".into());
        }
        Ok(Target { path, is_stream: !earlier.is_file(), watch: Watch::default() })
    }

    pub fn watched(self, watch: Watch) -> Target {
        Target { watch, ..self }
    }

    /// Makes the temporary file and drops it, which is the only sure test of a folder.
    pub fn probe(&self) -> Result<()> {
        match self.is_stream {
            true => Ok(()),
            false => AtomicWriteFile::open(&self.path).map(drop).map_err(Error::os),
        }
    }

    /// On Linux the temporary file has no name until it is complete, so that even a killed
    /// process leaves nothing behind.
    pub fn write(&self, content: impl FnOnce(&mut Sink) -> io::Result<()>) -> Result<()> {
        let fill = |file: &File| {
            let mut out =
                BufWriter::with_capacity(1 << 16, Watched { file, watch: &self.watch, written: 0 });
            content(&mut out)?;
            out.flush()
        };
        let written = match self.is_stream {
            true => File::create(&self.path).and_then(|file| fill(&file)),
            false => AtomicWriteFile::open(&self.path).and_then(|file| {
                fill(file.as_file())?;
                file.commit()
            }),
        };
        written.map_err(Error::os)
    }
}

pub(super) fn is_same_file(a: &Path, b: &Path) -> bool {
    // The comparison opens both files, which would wait for ever on a named pipe.
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_midway_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.csv");
        fs::write(&path, "earlier").unwrap();
        let error = Target::new(&path, &[] as &[&Path]).unwrap().write(|out| {
            out.write_all(&[b'0'; 1 << 20])?;
            assert_eq!(fs::read(&path)?, b"earlier");
            Err(io::ErrorKind::StorageFull.into())
        });
        assert_eq!(error.unwrap_err().kind(), ErrorKind::Os(io::ErrorKind::StorageFull));
        assert_eq!(fs::read(&path).unwrap(), b"earlier");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
