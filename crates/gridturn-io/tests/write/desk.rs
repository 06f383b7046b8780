use std::fs;
use std::path::PathBuf;
use std::process::Command;

use gridturn_io::{Answer, Map, ReadOptions, SaveOptions, load, save, save_with};
use serde_json::Value;
use tempfile::TempDir;

/// A folder to save into and to run the tools in.
pub struct Desk(pub TempDir);

impl Desk {
    pub fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn load(&self, name: &str) -> Map {
        load(self.path(name), &ReadOptions::new()).unwrap()
    }

    /// Saves GeoJSON, and gives it back.
    pub fn plot(&self, name: &str, map: &Map, answer: &Answer, options: SaveOptions) -> Value {
        save_with(self.path(name), map, answer, &options).unwrap();
        serde_json::from_slice(&fs::read(self.path(name)).unwrap()).unwrap()
    }

    pub fn save(&self, name: &str, map: &Map, answer: &Answer) {
        save(self.0.path().join(name), map, answer).unwrap();
    }

    /// A warning counts as a failure.
    pub fn run(&self, program: &str, arguments: &[&str]) -> String {
        let output = Command::new(program).args(arguments).current_dir(&self.0).output().unwrap();
        let complaints = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && complaints.is_empty(), "{arguments:?}: {complaints}");
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    pub fn info(&self, name: &str) -> Value {
        serde_json::from_str(&self.run("gdalinfo", &["-json", name])).unwrap()
    }

    pub fn values_at(&self, name: &str, (x, y): (f64, f64)) -> Vec<f64> {
        let (x, y) = (x.to_string(), y.to_string());
        let text = self.run("gdallocationinfo", &["-valonly", "-geoloc", name, &x, &y]);
        text.lines().map(|line| line.parse().unwrap()).collect()
    }

    pub fn crs(&self, name: &str) -> String {
        self.run("gdalsrsinfo", &["-o", "proj4", name])
    }
}

/// Numbers from 0 to 1 that are the same on every run.
pub fn dice(mut seed: u64) -> impl FnMut() -> f64 {
    move || {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 11) as f64 / (1_u64 << 53) as f64
    }
}
