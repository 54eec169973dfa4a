//! The edits that mend a finding.

use std::ops::Range;

/// One way to mend a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// What it does, as an editor's menu would say it: "Use `cudaDeviceReset`".
    pub title: String,
    /// The changes, all in the finding's own file. They do not overlap.
    pub edits: Vec<Edit>,
    /// Whether a person should review it.
    pub safety: Safety,
}

impl Fix {
    /// A fix of `edits`, which are put in the order of the file. Insertions at one place are joined.
    pub fn new(
        title: impl Into<String>,
        safety: Safety,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Self {
        let mut edits = Vec::from_iter(edits);
        edits.sort_by_key(Edit::bounds);
        edits.dedup_by(|later, first| {
            let is_joined = later.span.is_empty() && later.span == first.span;
            if is_joined {
                first.text += &later.text;
            }
            is_joined
        });
        Self { title: title.into(), edits, safety }
    }

    /// A safe fix that puts `text` in place of `span`.
    pub fn replacement(span: Range<usize>, text: impl Into<String>) -> Self {
        let text = text.into();
        let title = match text.as_str() {
            "" => "Remove it".into(),
            text if text.trim().is_empty() => "Use a plain space".into(),
            text => format!("Use `{text}`"),
        };
        Self::new(title, Safety::Safe, [Edit { span, text }])
    }
}

warplight_schema::named_enum! {
    /// Whether a fix may be applied unread. The safer is the lesser.
    pub enum Safety as "safety" {
        /// It keeps the meaning in every build that compiles the place.
        Safe = "safe",
        /// It compiles, but a person should review it.
        Unsafe = "unsafe",
    }
}

/// A change to one stretch of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The bytes to replace. It is empty for an insertion.
    pub span: Range<usize>,
    /// What to put there. It is ASCII, and so the same in every encoding that offsets count.
    pub text: String,
}

impl Edit {
    /// An edit that puts `text` in place of `span`.
    pub fn new(span: Range<usize>, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub(crate) fn bounds(&self) -> (usize, usize) {
        (self.span.start, self.span.end)
    }
}
