//! Sharing an iterator among threads, so that none waits while another lists a directory.

use std::collections::VecDeque;
use std::iter::Fuse;
use std::sync::Mutex;

use super::lock;

/// How many items are found before they are asked for.
const STOCK: usize = 16;

/// Gives out each item once, in order.
pub struct Supply<I: Iterator> {
    source: Mutex<Fuse<I>>,
    stock: Mutex<VecDeque<I::Item>>,
}

impl<I: Iterator> Supply<I> {
    pub fn new(source: I) -> Self {
        Self { source: Mutex::new(source.fuse()), stock: Mutex::default() }
    }

    pub fn take(&self) -> Option<I::Item> {
        let is_low = lock(&self.stock).len() < STOCK;
        if is_low && let Ok(mut source) = self.source.try_lock() {
            source.by_ref().take(STOCK).for_each(|item| lock(&self.stock).push_back(item));
        }
        let stocked = || lock(&self.stock).pop_front();
        stocked().or_else(|| {
            // The thread that has the source may be about to stock earlier items.
            let mut source = lock(&self.source);
            stocked().or_else(|| source.next())
        })
    }
}

#[cfg(test)]
mod tests {
    use std::{iter, thread};

    use super::*;

    #[test]
    fn each_item_goes_to_one_thread_in_order() {
        let supply = Supply::new((0..20_000).inspect(|_| thread::yield_now()));
        let shares = thread::scope(|scope| {
            let take_all = || Vec::from_iter(iter::from_fn(|| supply.take()));
            [(); 4].map(|()| scope.spawn(take_all)).map(|thread| thread.join().unwrap())
        });
        assert!(shares.iter().all(|share| share.is_sorted()));
        let mut all = shares.concat();
        all.sort();
        assert!(all.into_iter().eq(0..20_000));
    }
}
