//! SARIF's `partialFingerprints`, by which a service knows a finding again after its line has moved.
//!
//! GitHub reads only `primaryLocationLineHash`. Its upload action computes that for a log that lacks
//! it, and warns of any other value, so this is the same number: a hash of the 100 UTF-16 units from
//! the start of the line that are not blanks, and a count of the lines so far that have that hash.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::Finding;

const HASHED_UNITS: usize = 100;
const HASH_BASE: u64 = 37;
const END_OF_FILE: u16 = u16::MAX;

/// The fingerprints of one file's lines.
pub struct Fingerprints(Vec<Line>);

struct Line {
    hash: u64,
    occurrence: usize,
    indentation: usize,
}

impl Fingerprints {
    pub fn new(text: &[u8]) -> Self {
        let text = String::from_utf8_lossy(text).replace("\r\n", "\n");
        let (mut units, mut starts) = (Vec::new(), Vec::new());
        for line in text.split('\n') {
            let code = line.trim_start_matches([' ', '\t']);
            starts.push((units.len(), line.len() - code.len()));
            units.extend(code.replace([' ', '\t'], "").replace('\r', "\n").encode_utf16());
            units.push(b'\n'.into());
        }
        units.pop();
        units.push(END_OF_FILE);
        units.extend([0; HASHED_UNITS]);

        let mut counts = HashMap::<u64, usize>::new();
        let line = |(start, indentation): (usize, usize)| {
            let add =
                |hash: u64, &unit: &u16| hash.wrapping_mul(HASH_BASE).wrapping_add(unit.into());
            let hash = units[start..][..HASHED_UNITS].iter().fold(0, add);
            let count = counts.entry(hash).or_default();
            *count += 1;
            Line { hash, occurrence: *count, indentation }
        };
        Self(starts.into_iter().map(line).collect())
    }

    /// The second fingerprint tells apart the findings of one line.
    pub fn of(&self, finding: &Finding) -> Value {
        let start = finding.place.region.start;
        let Line { hash, occurrence, indentation } = self.0[start.line - 1];
        json!({
            "primaryLocationLineHash": format!("{hash:x}:{occurrence}"),
            "columnAfterIndentation/v1": start.column.saturating_sub(indentation).to_string(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are those that GitHub publishes for its upload action.
    #[test]
    fn hashes_are_those_of_the_upload_action() {
        let check = |text: &str, line: usize| {
            let Line { hash, occurrence, .. } = Fingerprints::new(text.as_bytes()).0[line - 1];
            format!("{hash:x}:{occurrence}")
        };
        assert_eq!(check("", 1), "c129715d7a2bc9a3:1");
        assert_eq!(check(" a\r\nb\n  \t\tc\n d", 2), "54703d4cd895b18:1");
        assert_eq!(check(&"Lorem ipsum dolor sit amet.\n".repeat(10), 6), "a7f2ff13bc495cf2:6");
    }
}
