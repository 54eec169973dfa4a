//! Values that are each made once, while other threads go on reading or making others.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;

pub struct Memo<K, V>(RwLock<FxHashMap<K, Arc<OnceLock<V>>>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// The value of `key`, from `make` if this is the first time that it is asked for.
    pub fn get<Q>(&self, key: &Q, make: impl FnOnce() -> V) -> V
    where
        Q: Eq + Hash + ToOwned<Owned = K> + ?Sized,
        K: Borrow<Q>,
    {
        let cells = self.0.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = cells.get(key).and_then(|cell| cell.get()) {
            return value.clone();
        }
        drop(cells);
        let mut cells = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let cell = cells.entry(key.to_owned()).or_default().clone();
        drop(cells);
        cell.get_or_init(make).clone()
    }

    /// Forgets the values that `keep` refuses. It may also change them.
    pub fn retain(&self, mut keep: impl FnMut(&K, &mut V) -> bool) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).retain(|key, cell| {
            Arc::get_mut(cell).and_then(OnceLock::get_mut).is_some_and(|value| keep(key, value))
        });
    }

    /// Forgets every value, and returns them.
    pub fn take(&self) -> impl Iterator<Item = V> + use<K, V> {
        let cells = std::mem::take(&mut *self.0.write().unwrap_or_else(PoisonError::into_inner));
        cells.into_values().filter_map(|cell| Arc::into_inner(cell)?.into_inner())
    }
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}
