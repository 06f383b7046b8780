//! What stands in for the libraries without the feature `crs`. A map's own codes, keys and text are
//! still passed on.

use super::System;
use super::wkt::Node;
use crate::world::Point;

pub(super) fn definition(_: u32) -> Option<&'static str> {
    None
}

pub(super) fn parse(_: &str) -> Option<Node> {
    None
}

pub(super) enum Projection {}

impl Projection {
    pub fn of(_: &System) -> Result<Projection, &'static str> {
        Err("gridturn-io was built without its feature crs")
    }

    pub fn convert(&self, _: Point, _: &Projection) -> Option<Point> {
        match *self {}
    }

    pub fn caveat(&self) -> Option<&'static str> {
        match *self {}
    }
}
