//! The command as a user runs it. This is one test program, because each takes long to link.

mod advice;
mod batch;
mod cases;
#[cfg(target_os = "linux")]
mod faults;
mod gis;
mod pictures;
mod real_maps;
mod round_trip;
mod support;
#[cfg(unix)]
mod transcripts;
