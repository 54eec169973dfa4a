//! Look-up in the table of entries that `build.rs` writes.

use crate::{Api, Entry, Signature};

static ROWS: &str = include_str!(concat!(env!("OUT_DIR"), "/rows.txt"));
static DETAILS: &str = include_str!(concat!(env!("OUT_DIR"), "/details.txt"));
static INDEX: &[Record] =
    include_bytes!(concat!(env!("OUT_DIR"), "/index.bin")).as_chunks().0.as_chunks().0;
/// The places in `INDEX` of the fields of structs.
static FIELDS: &[[u8; 4]] = include_bytes!(concat!(env!("OUT_DIR"), "/fields.bin")).as_chunks().0;

/// The offset of an entry's row in `ROWS`, those of its signatures and summary in `DETAILS`, and
/// its API.
type Record = [[u8; 4]; 4];

/// Every entry, sorted by name, then scope, API and kind.
pub fn entries() -> impl ExactSizeIterator<Item = Entry> {
    INDEX.iter().map(parse)
}

/// The entries called exactly `name`, in any scope and API.
pub fn named(name: &str) -> impl Iterator<Item = Entry> {
    records_named(name).map(parse)
}

/// The handles of the entries called exactly `name`.
pub fn ids_named(name: &str) -> impl Iterator<Item = EntryId> {
    let first = INDEX.len() - from_name(name).len();
    (first..first + records_named(name).count()).map(|index| EntryId(index as u32))
}

/// Whether some entry's name begins with `prefix`.
pub fn has_prefix(prefix: &str) -> bool {
    from_name(prefix).first().is_some_and(|record| name_of(record).starts_with(prefix))
}

/// The entries of one API, without the cost of reading all others.
pub fn entries_of(api: Api) -> impl Iterator<Item = Entry> {
    let is_of = move |&&[.., own]: &&Record| Api::ALL[u32::from_le_bytes(own) as usize] == api;
    INDEX.iter().filter(is_of).map(parse)
}

/// The fields of every struct, without the cost of reading all other entries.
pub fn fields() -> impl Iterator<Item = Entry> {
    FIELDS.iter().map(|&index| EntryId(u32::from_le_bytes(index)).entry())
}

/// Every form that `entry` has had, oldest first.
pub fn signatures(entry: &Entry) -> impl Iterator<Item = Signature> + use<> {
    let rows = record_of(entry).map_or("", |&[_, at, ..]| text_at(DETAILS, at, '\0'));
    let (api, name, scope) = (entry.api, entry.name, entry.scope);
    rows.lines().map(move |row| {
        let mut signature = Signature::parse(api, row).expect("the build script parsed it");
        (signature.name, signature.scope) = (name, scope);
        signature
    })
}

/// One model-written line that says what `entry` is.
pub fn summary(entry: &Entry) -> Option<&'static str> {
    let &[_, _, at, _] = record_of(entry)?;
    Some(text_at(DETAILS, at, '\0')).filter(|summary| !summary.is_empty())
}

/// A small handle on an entry. It means nothing to another build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryId(u32);

impl EntryId {
    /// The handle of the entry at `index` in [`entries`], if there is one.
    #[inline]
    #[doc(hidden)]
    pub fn at(index: u32) -> Option<Self> {
        ((index as usize) < INDEX.len()).then_some(Self(index))
    }

    /// Its index in [`entries`].
    #[inline]
    #[doc(hidden)]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Reads the entry.
    pub fn entry(self) -> Entry {
        parse(&INDEX[self.0 as usize])
    }
}

fn records_named(name: &str) -> impl Iterator<Item = &'static Record> {
    from_name(name).iter().take_while(move |record| name_of(record) == name)
}

/// The records whose names do not sort before `name`.
fn from_name(name: &str) -> &'static [Record] {
    &INDEX[INDEX.partition_point(|record| name_of(record) < name)..]
}

fn name_of(&[at, ..]: &Record) -> &'static str {
    text_at(ROWS, at, '\t')
}

fn record_of(entry: &Entry) -> Option<&'static Record> {
    records_named(entry.name).find(|record| parse(record).key() == entry.key())
}

fn parse(&[at, _, _, api]: &Record) -> Entry {
    Entry::parse(Api::ALL[u32::from_le_bytes(api) as usize], text_at(ROWS, at, '\0'))
        .expect("the build script wrote this row from a parsed entry")
}

fn text_at(pool: &'static str, offset: [u8; 4], terminator: char) -> &'static str {
    let rest = &pool[u32::from_le_bytes(offset) as usize..];
    rest.split_once(terminator).map_or(rest, |(text, _)| text)
}
