//! The values in a GeoTIFF's directory of keys.
//!
//! After a header of four numbers, each key has four: its id, the tag that holds its value, a
//! count, and the value itself or its place in that tag.

use crate::GeoKeys;

const INLINE: u16 = 0;
const DOUBLES: u16 = 34736;
const ASCII: u16 = 34737;

impl GeoKeys {
    /// The value of a key that is a code.
    pub(crate) fn code(&self, id: u16) -> Option<u16> {
        Some(self.directory()[self.find(id, INLINE)?])
    }

    /// The values of a key that holds real numbers.
    pub(crate) fn reals(&self, id: u16) -> Option<&[f64]> {
        self.doubles().get(self.span(id, DOUBLES)?)
    }

    /// The value of a key that is text.
    pub(crate) fn text(&self, id: u16) -> Option<&str> {
        Some(self.ascii().get(self.span(id, ASCII)?)?.trim_end_matches('|'))
    }

    /// The same keys with another code for one that they have.
    pub(crate) fn with_code(&self, id: u16, code: u16) -> GeoKeys {
        let mut directory = self.directory().to_vec();
        if let Some(at) = self.find(id, INLINE) {
            directory[at] = code;
        }
        GeoKeys::new(directory, self.doubles().to_vec(), self.ascii().to_owned())
    }

    /// Where the last of the key's four numbers is.
    fn find(&self, id: u16, tag: u16) -> Option<usize> {
        let mut keys = self.directory().as_chunks::<4>().0.iter().enumerate().skip(1);
        keys.find(|(_, key)| key[..2] == [id, tag]).map(|(at, _)| 4 * at + 3)
    }

    fn span(&self, id: u16, tag: u16) -> Option<std::ops::Range<usize>> {
        let at = self.find(id, tag)?;
        let [count, start] = [at - 1, at].map(|at| usize::from(self.directory()[at]));
        Some(start..start + count)
    }
}
