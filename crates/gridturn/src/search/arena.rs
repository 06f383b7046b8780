//! Memory for planes, in large blocks.
//!
//! A search hops between tiles that lie far apart. On small pages, faults and address translation
//! take a third of a large search, so large blocks ask the system for huge pages.

use std::marker::PhantomData;
use std::ops::Range;

use memmap2::MmapMut;

use crate::lanes::{Lane, Plane};
use crate::support::{Lease, Result};

const HUGE_PAGE: usize = 2 << 20;
/// A block is under twice this. Only the part in use takes memory, or counts against the budget.
const BLOCK: usize = 8 * HUGE_PAGE;

/// A list of items that each have the same number of planes.
pub(super) struct Arena<T> {
    blocks: Vec<Block>,
    planes: usize,
    /// A block holds two to this power of items, or fewer if there can be no more.
    shift: u32,
    most: usize,
    len: usize,
    lanes: PhantomData<T>,
}

struct Block {
    memory: Memory,
    /// The aligned part of it that holds items so far.
    span: Range<usize>,
}

enum Memory {
    Heap(Vec<u8>),
    Mapped(MmapMut),
}

impl<T: Lane> Arena<T> {
    /// It may grow past the `expected` number of items.
    pub fn new(planes: usize, expected: usize) -> Self {
        let shift =
            expected.min(BLOCK / size_of::<Plane<T>>() / planes).next_power_of_two().ilog2();
        Arena { blocks: Vec::new(), planes, shift, most: 1 << shift, len: 0, lanes: PhantomData }
    }

    /// One that never has more than `most` items, and keeps them together for [`Arena::all`].
    pub fn undivided(planes: usize, most: usize) -> Self {
        Arena { shift: most.next_power_of_two().ilog2(), most, ..Arena::new(planes, 1) }
    }

    /// The planes of every item of an undivided arena that has any.
    #[inline(always)]
    pub fn all(&self) -> &[Plane<T>] {
        self.blocks[0].planes()
    }

    /// Adds an item, whose costs are all zero, and gives its place.
    pub fn push(&mut self, lease: &mut Lease) -> Result<usize> {
        lease.take::<Plane<T>>(self.planes)?;
        let (at, bytes) = (self.len >> self.shift, self.planes * size_of::<Plane<T>>());
        if at == self.blocks.len() {
            let block = bytes.checked_mul(self.most).and_then(|bytes| Block::new(bytes, at == 0));
            self.blocks.push(block.ok_or_else(|| lease.refusal())?);
        }
        let block = &mut self.blocks[at];
        block.span.end += bytes;
        // To clear a whole block beforehand would take a third of a short search.
        if let Memory::Heap(heap) = &mut block.memory {
            heap.resize(block.span.end, 0);
        }
        self.len += 1;
        Ok(self.len - 1)
    }

    /// An item's block, and the place there of its first plane.
    #[inline(always)]
    fn locate(&self, item: usize) -> (usize, usize) {
        (item >> self.shift, (item & ((1 << self.shift) - 1)) * self.planes)
    }

    #[inline(always)]
    pub fn get(&self, item: usize) -> &[Plane<T>] {
        let (block, first) = self.locate(item);
        &self.blocks[block].planes()[first..first + self.planes]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, item: usize) -> &mut [Plane<T>] {
        let (block, first) = self.locate(item);
        &mut self.blocks[block].planes_mut()[first..first + self.planes]
    }

    /// Gives any one plane of any item. For many reads it is quicker than `get`, as most searches fit one block.
    #[inline(always)]
    pub fn reader<'a>(&'a self) -> impl Fn(usize, usize) -> &'a Plane<T> {
        let (first, planes) = (self.blocks[0].planes(), self.planes);
        #[inline(always)]
        move |item, plane| match first.get(item * planes + plane) {
            Some(plane) => plane,
            None => &self.get(item)[plane],
        }
    }
}

impl Block {
    fn new(bytes: usize, is_first: bool) -> Option<Block> {
        if bytes > 2 * HUGE_PAGE
            && let Ok(map) = MmapMut::map_anon(bytes + HUGE_PAGE)
        {
            let start = map.as_ptr().align_offset(HUGE_PAGE);
            // A short search must not pay for clearing a huge page.
            let small = if is_first { HUGE_PAGE } else { 0 };
            prefer_huge_pages(&map, start + small, bytes - small);
            return Some(Block { memory: Memory::Mapped(map), span: start..start });
        }
        let mut heap = Vec::<u8>::new();
        heap.try_reserve_exact(bytes.checked_add(64)?).ok()?;
        let start = heap.as_ptr().align_offset(64);
        Some(Block { memory: Memory::Heap(heap), span: start..start })
    }

    #[inline(always)]
    fn planes<T: Lane>(&self) -> &[Plane<T>] {
        let bytes: &[u8] = match &self.memory {
            Memory::Heap(bytes) => bytes,
            Memory::Mapped(bytes) => bytes,
        };
        bytemuck::cast_slice(&bytes[self.span.clone()])
    }

    #[inline(always)]
    fn planes_mut<T: Lane>(&mut self) -> &mut [Plane<T>] {
        let bytes: &mut [u8] = match &mut self.memory {
            Memory::Heap(bytes) => bytes,
            Memory::Mapped(bytes) => bytes,
        };
        bytemuck::cast_slice_mut(&mut bytes[self.span.clone()])
    }
}

/// It is only advice: without huge pages the memory works all the same.
#[cfg(target_os = "linux")]
fn prefer_huge_pages(map: &MmapMut, start: usize, len: usize) {
    let _ = map.advise_range(memmap2::Advice::HugePage, start, len);
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages(_: &MmapMut, _: usize, _: usize) {}
