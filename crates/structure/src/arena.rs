//! The nodes of one parse, each before its descendants.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use rustc_hash::FxBuildHasher;

use crate::Kind;

/// Stands for a token or a node that is not there.
pub const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Data {
    pub kind: Kind,
    pub word: u32,
    /// Its first token, and the one after its last.
    pub start: u32,
    pub end: u32,
    /// The number of nodes in it, itself included.
    pub size: u32,
    pub parent: u32,
}

/// What holds an arena's root.
#[derive(Clone, Copy)]
pub enum Owner {
    Nothing,
    /// The function at this index among the items.
    Function(u32),
    /// Whatever the file's code has at this offset.
    Place(u32),
}

pub struct Arena {
    pub nodes: Box<[Data]>,
    pub owner: Owner,
    /// The nodes that declare a name, by its hash and then in order.
    pub declarations: OnceLock<Box<[(u32, u32)]>>,
}

impl Arena {
    /// Reorders `parsed`, in which each node follows its descendants, as the parser finishes them.
    pub fn new(parsed: &[Data], owner: Owner) -> Self {
        let mut nodes: Box<[Data]> = parsed.into();
        // For each ancestor: the index of its first descendant in `parsed`, and its own in `nodes`.
        let mut ancestors: Vec<(u32, u32)> = Vec::new();
        for (index, data) in (0..parsed.len() as u32).zip(parsed).rev() {
            while ancestors.pop_if(|(first, _)| *first > index).is_some() {}
            let first = index + 1 - data.size;
            let place = first + ancestors.len() as u32;
            let parent = ancestors.last().map_or(NONE, |&(_, place)| place);
            nodes[place as usize] = Data { parent, ..*data };
            if data.size > 1 {
                ancestors.push((first, place));
            }
        }
        Self { nodes, owner, declarations: OnceLock::new() }
    }
}

pub fn hash(word: &[u8]) -> u32 {
    FxBuildHasher.hash_one(word) as u32
}
