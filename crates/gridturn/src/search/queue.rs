//! The tiles that await a visit, least key first.
//!
//! Keys in a window near the least go in buckets, which take no comparisons. The rest wait in a heap,
//! and the window moves when its buckets run out. Keys mostly rise, but the estimate can fall by the
//! price of a turn, so the heap may hold keys on both sides of the window.
//!
//! Of the tiles in one bucket the newest comes first: where the estimate is exact many tiles tie, and
//! that follows one route to the goal and ends the search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::lanes::Lane;
use crate::support::{Lease, Result};

const BUCKETS: usize = 64 * 64;

pub(super) struct Queue<T> {
    /// A key's bucket is its excess over `base`, without this many bits.
    base: T,
    shift: u32,
    /// A bit for each bucket that holds an entry, and one for each of those words that is not zero.
    filled: [u64; 64],
    any_filled: u64,
    /// For each such bucket, its newest entry.
    heads: Box<[u32; BUCKETS]>,
    /// Entry 0 ends every list. Those not in use make a list too.
    entries: Vec<Entry<T>>,
    spare: u32,
    outside: BinaryHeap<Reverse<(T, u32)>>,
    lease: Lease,
}

#[derive(Clone, Copy)]
struct Entry<T> {
    key: T,
    slot: u32,
    next: u32,
}

impl<T: Lane> Queue<T> {
    pub fn new(lease: Lease) -> Self {
        Queue {
            base: 0.into(),
            shift: 0,
            filled: [0; 64],
            any_filled: 0,
            heads: Box::new([0; BUCKETS]),
            entries: Vec::new(),
            spare: 0,
            outside: BinaryHeap::new(),
            lease,
        }
    }

    /// Empties the queue. From now on, keys that are less than `slack` apart may come in either order.
    pub fn clear(&mut self, slack: T) {
        (self.base, self.shift) = (0.into(), slack.ticks().max(1).ilog2());
        (self.filled, self.any_filled, self.spare) = ([0; 64], 0, 0);
        self.entries.clear();
        self.entries.push(Entry { key: T::MAX, slot: 0, next: 0 });
        self.outside.clear();
    }

    #[inline(always)]
    fn bucket(&self, key: T) -> Option<usize> {
        let bucket = (key - self.base) >> self.shift;
        (T::from(0)..T::from(BUCKETS as i32))
            .contains(&bucket)
            .then_some(bucket.ticks() as usize % BUCKETS)
    }

    #[inline(always)]
    pub fn push(&mut self, key: T, slot: u32) -> Result<()> {
        let Some(bucket) = self.bucket(key) else { return self.push_outside(key, slot) };
        if self.spare == 0 {
            self.lease.push(&mut self.entries, Entry { key, slot, next: 0 })?;
            self.spare = self.entries.len() as u32 - 1;
        }
        let (word, bit) = (&mut self.filled[bucket / 64], bucket % 64);
        let next =
            std::mem::replace(&mut self.heads[bucket], self.spare) * (*word >> bit & 1) as u32;
        (*word, self.any_filled) = (*word | 1 << bit, self.any_filled | 1 << (bucket / 64));
        self.spare =
            std::mem::replace(&mut self.entries[self.spare as usize], Entry { key, slot, next })
                .next;
        Ok(())
    }

    fn push_outside(&mut self, key: T, slot: u32) -> Result<()> {
        if self.outside.len() == self.outside.capacity() {
            let more = self.outside.len().max(16);
            self.lease.reserve::<(T, u32)>(more, |more| self.outside.try_reserve_exact(more))?;
        }
        self.outside.push(Reverse((key, slot)));
        Ok(())
    }

    /// The next key and slot, unless every key is above `bound`. This one may be so too, by less than the slack.
    #[inline(always)]
    pub fn pop(&mut self, bound: T) -> Result<Option<(T, usize)>> {
        if let Some(&Reverse((key, slot))) = self.outside.peek()
            && (key < self.base || self.any_filled == 0)
        {
            self.outside.pop();
            if self.any_filled == 0 {
                self.move_window(key)?;
            }
            return Ok((key <= bound).then_some((key, slot as usize)));
        }
        if self.any_filled == 0 {
            return Ok(None);
        }
        let bucket = self.first_bucket();
        let (word, at) = (bucket / 64, self.heads[bucket]);
        let entry = &mut self.entries[at as usize];
        let (Entry { key, slot, next }, spare) = (*entry, std::mem::replace(&mut self.spare, at));
        (entry.next, self.heads[bucket]) = (spare, next);
        self.filled[word] ^= u64::from(next == 0) << (bucket % 64);
        self.any_filled ^= u64::from(self.filled[word] == 0) << word;
        Ok((key <= bound || key - bound < T::from(1) << self.shift).then_some((key, slot as usize)))
    }

    /// The slot that is likely to come next, or 0.
    #[inline(always)]
    pub fn peek(&self) -> usize {
        self.entries
            .get(self.heads[self.first_bucket()] as usize)
            .map_or(0, |entry| entry.slot as usize)
    }

    #[inline(always)]
    fn first_bucket(&self) -> usize {
        let word = self.any_filled.trailing_zeros() as usize % 64;
        64 * word + self.filled[word].trailing_zeros() as usize % 64
    }

    /// Starts the empty buckets at the least key, and fills them from the heap.
    #[inline(never)]
    fn move_window(&mut self, least: T) -> Result<()> {
        self.base = least;
        while let Some(&Reverse((key, slot))) =
            self.outside.peek().filter(|next| self.bucket(next.0.0).is_some())
        {
            self.outside.pop();
            self.push(key, slot)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};

    use super::Queue;
    use crate::support::{Budget, Lease};

    #[test]
    fn every_key_within_the_bound_comes_once_and_in_order_but_for_the_slack() {
        let mut queue = Queue::<i32>::new(Lease::new(&Budget::new(u64::MAX)));
        for seed in 0..300 {
            let mut random = StdRng::seed_from_u64(seed);
            let (slack, spread) = (random.random_range(0..40), 1 << random.random_range(1..19));
            let (bound, mut waiting) = (random.random_range(0..30 * spread), vec![(0, 0)]);
            queue.clear(slack);
            queue.push(0, 0).unwrap();
            let mut slots = 1..500;
            while let Some((key, slot)) = queue.pop(bound).unwrap() {
                let at = waiting.iter().position(|&entry| entry == (key, slot as u32)).unwrap();
                waiting.swap_remove(at);
                assert!(
                    waiting.iter().all(|&(other, _)| key - other < slack.max(1)),
                    "seed {seed}"
                );
                for slot in slots.by_ref().take(random.random_range(1..4)) {
                    let fall = if random.random_bool(0.1) { spread } else { 0 };
                    let key = (key + random.random_range(-fall..spread)).max(0);
                    queue.push(key, slot).unwrap();
                    waiting.push((key, slot));
                }
            }
            assert!(waiting.iter().all(|&(key, _)| key > bound), "seed {seed}");
        }
    }
}
