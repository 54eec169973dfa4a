//! What a check finds, and the edits that mend it.

use std::ops::Range;

use crate::Rule;

/// One finding.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The rule that found it.
    pub rule: Rule,
    /// How sure it is that the code will not build.
    pub severity: Severity,
    /// The bytes of the file at fault.
    pub span: Range<usize>,
    /// What is wrong, on one line. It may quote the file, so make it inert before printing it.
    pub message: String,
    /// The way forward. It may hold several lines of code.
    pub help: Option<String>,
    /// An edit that mends it in every version that is checked.
    pub fix: Option<Fix>,
}

impl Diagnostic {
    /// This finding as a warning with no fix, which holds only on `condition`.
    pub(crate) fn doubted(self, condition: &str) -> Self {
        let message = format!("{} ({condition})", self.message);
        Self { severity: Severity::Warning, message, fix: None, ..self }
    }
}

warplight_schema::named_enum! {
    /// How sure it is that code will not build.
    pub enum Severity as "severity" {
        /// It is deprecated, or may not build.
        Warning = "warning",
        /// It will not build.
        Error = "error",
    }
}

/// A drop-in replacement.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// The bytes of the file to replace.
    pub span: Range<usize>,
    /// What to put there. It is ASCII, and so the same in every encoding that offsets count.
    pub text: String,
}

/// `source` with the fixes of `diagnostics`, which a check of it gave, or `None` if there are none.
pub fn apply_fixes(source: &[u8], diagnostics: &[Diagnostic]) -> Option<Vec<u8>> {
    let mut fixes = diagnostics.iter().filter_map(|diagnostic| diagnostic.fix.as_ref()).peekable();
    fixes.peek()?;
    let (mut fixed, mut copied) = (Vec::with_capacity(source.len()), 0);
    for Fix { span, text } in fixes {
        if let Some(before) = source.get(copied..span.start) {
            fixed.extend([before, text.as_bytes()].concat());
            copied = span.end;
        }
    }
    fixed.extend(source.get(copied..)?);
    Some(fixed)
}
