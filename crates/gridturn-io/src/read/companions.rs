//! The files that belong with a map: those that it names, and those named after it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Context;
use super::spelling::quoted;
use crate::error::{Error, Result};

pub(super) struct Companion {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Companion {
    /// Gives the bytes to `read`, whose errors are about this file.
    pub fn read<'a, T>(&'a self, read: impl FnOnce(&'a [u8]) -> Result<T>) -> Result<T> {
        read(&self.bytes).map_err(|error| error.in_file(self.path.display()))
    }
}

impl Context<'_> {
    /// The file that the map names, from the map's folder. A path that was only right on the
    /// machine that saved it gives way to a file of that name beside the map.
    pub(super) fn named_file(&mut self, name: &str) -> Result<Companion> {
        let folder = self.path.and_then(Path::parent).unwrap_or(Path::new(""));
        let mut path = folder.join(name);
        let beside = folder.join(name.rsplit(['/', '\\']).next().unwrap_or(name));
        if !path.exists() && beside.is_file() {
            let (name, found) = (quoted(name), beside.display());
            self.notes.add(format_args!("there is no {name}, so {found} was read in its place"));
            path = beside;
        }
        // A device or a pipe could keep us waiting for ever.
        if path.exists() && !path.is_file() {
            return Err(Error::input(format!("{path:?} is not a file")));
        }
        self.open(path)
    }

    /// The first file beside the map that has one of these extensions in place of the map's own.
    /// A `*` stands for the map's own, as in `*.msk`.
    pub(super) fn side_file(&mut self, extensions: &[&str]) -> Result<Option<Companion>> {
        let Some(map) = self.path else { return Ok(None) };
        let named = |extension: String| match extension.strip_prefix('*') {
            Some(suffix) => OsString::from_iter([map.as_os_str(), suffix.as_ref()]).into(),
            None => map.with_extension(extension),
        };
        let cases = extensions.iter().flat_map(|text| [text.to_lowercase(), text.to_uppercase()]);
        let mut paths = cases.map(named);
        paths.find(|path| path != map && path.is_file()).map(|path| self.open(path)).transpose()
    }

    fn open(&mut self, path: PathBuf) -> Result<Companion> {
        let bytes = self.budget.read_file(&path)?;
        self.companions.push(path.clone());
        Ok(Companion { path, bytes })
    }
}
