//! An open document, and what is worked out from it on demand and forgotten at each edit.

use std::cell::OnceCell;
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;
use std::time::Instant;

use gen_lsp_types::{
    DocumentChange, Edit, Location, OptionalVersionedTextDocumentIdentifier,
    TextDocumentContentChangeEvent as Change, TextDocumentEdit, TextDocumentIdentifier,
    TextDocumentItem, TextEdit, Uri, WorkspaceEdit,
};
use warplight_check::{Headers, Profile, Report};
use warplight_ptx::Index;
use warplight_syntax::{Dialect, Language, Token};

use crate::client::Client;
use crate::code::Code;
use crate::files::Includes;
use crate::project::DocumentSettings;
use crate::target::Target;
use crate::text::Text;
use crate::uri;

pub struct Document {
    pub uri: Uri,
    pub path: Option<PathBuf>,
    pub version: i32,
    pub text: Text,
    /// When it was opened or last edited.
    pub touched: Instant,
    /// The editor's name for its language.
    language_id: String,
    settings: DocumentSettings,
    derived: Derived,
}

#[derive(Default)]
struct Derived {
    dialect: OnceCell<Dialect>,
    tokens: OnceCell<Tokens>,
    index: OnceCell<Index>,
    report: OnceCell<Report>,
}

#[derive(Default)]
struct Tokens {
    all: Vec<Token>,
    /// The indices of those that have their class from the project's own words.
    overlaid: Vec<usize>,
}

impl Document {
    pub fn new(item: TextDocumentItem, settings: DocumentSettings, client: &Client) -> Self {
        Self {
            path: uri::to_path(&item.uri),
            uri: item.uri,
            version: item.version,
            text: Text::new(item.text, client.encoding),
            touched: Instant::now(),
            language_id: item.language_id.to_string(),
            settings,
            derived: Derived::default(),
        }
    }

    pub fn change(&mut self, version: i32, changes: Vec<Change>) {
        for change in changes {
            match change {
                Change::TextDocumentContentChangePartial(change) => {
                    self.text.replace(self.text.span(change.range), &change.text);
                }
                Change::TextDocumentContentChangeWholeDocument(change) => {
                    self.text = Text::new(change.text, self.text.encoding());
                }
            }
        }
        (self.version, self.touched, self.derived) = (version, Instant::now(), Derived::default());
    }

    /// Lets the files that include this one see it as it is now. None includes PTX.
    pub fn share_text(&self, includes: &Includes) {
        if let Some(path) = self.path.as_ref().filter(|_| self.dialect().language != Language::Ptx)
        {
            includes.set_text(path, Some(self.text.shared()));
        }
    }

    pub fn set_settings(&mut self, settings: DocumentSettings) {
        (self.settings, self.derived) = (settings, Derived::default());
    }

    pub fn target(&self) -> &Target {
        &self.settings.target
    }

    pub fn profile(&self) -> &Profile {
        self.settings.check.checker.profile()
    }

    pub fn is_excluded(&self) -> bool {
        self.settings.check.is_excluded
    }

    pub fn bytes(&self) -> &[u8] {
        self.text.as_str().as_bytes()
    }

    /// The project's choice, or else what the command would detect, as far as the editor does not
    /// know better.
    pub fn dialect(&self) -> Dialect {
        *self
            .derived
            .dialect
            .get_or_init(|| self.settings.check.dialect.unwrap_or_else(|| self.detect().into()))
    }

    fn detect(&self) -> Language {
        use Language::{C, Cpp, Cuda, Hip, OpenCl, Ptx, Python, Text};
        let told = match self.language_id.as_str() {
            "cuda-cpp" => Some(Cuda),
            name => name.parse::<Dialect>().ok().map(|dialect| dialect.language),
        };
        let has_extension = self.path.as_ref().is_some_and(|path| path.extension().is_some());
        match (warplight_syntax::detect(self.path.as_deref(), self.bytes()), told) {
            (C | Cpp, Some(told @ (Cuda | Hip | OpenCl))) => told,
            (Text, Some(told)) => told,
            (_, Some(told @ (Cuda | Hip | OpenCl | Ptx | Python))) if !has_extension => told,
            (detected, _) => detected,
        }
    }

    pub fn code(&self) -> Code<'_> {
        let (source, host) = (self.text.as_str(), self.dialect().language);
        Code { source, tokens: &self.tokens().all, host }
    }

    /// Whether the token `index` is one of the project's own words.
    pub fn is_projects_word(&self, index: usize) -> bool {
        self.tokens().overlaid.binary_search(&index).is_ok()
    }

    fn tokens(&self) -> &Tokens {
        self.derived.tokens.get_or_init(|| {
            let Tokens { mut all, mut overlaid } = Tokens::default();
            warplight_syntax::scan(self.bytes(), self.dialect(), |batch| {
                let first = all.len();
                all.extend_from_slice(batch);
                self.settings.words.apply(self.bytes(), &mut all[first..]);
                overlaid.extend((first..all.len()).filter(|&at| all[at] != batch[at - first]));
                ControlFlow::Continue(())
            });
            all.shrink_to_fit();
            Tokens { all, overlaid }
        })
    }

    /// The symbols of a PTX file.
    pub fn index(&self) -> Option<&Index> {
        let is_ptx = self.dialect().language == Language::Ptx;
        is_ptx.then(|| self.derived.index.get_or_init(|| Index::new(self.bytes())))
    }

    /// What the checker finds, and the baseline does not know.
    pub fn report(&self, headers: &Headers) -> &Report {
        self.derived.report.get_or_init(|| {
            let alone = Headers::none();
            let headers = if self.path.is_some() { headers } else { &alone };
            self.settings.check.check_new(self.text.as_str(), Some(self.dialect()), headers)
        })
    }

    /// Frees what is large, and quick to work out again.
    pub fn forget_tokens(&mut self) {
        (self.derived.tokens, self.derived.index) = Default::default();
    }

    pub fn forget_report(&mut self) {
        self.derived.report.take();
    }

    pub fn location(&self, span: Range<usize>) -> Location {
        Location { uri: self.uri.clone(), range: self.text.range(span) }
    }

    /// Replacements in this document. A client that can tell refuses them once they are stale.
    pub fn edit<'a>(
        &self,
        replacements: impl IntoIterator<Item = (Range<usize>, &'a str)>,
        client: &Client,
    ) -> WorkspaceEdit {
        let edits = replacements
            .into_iter()
            .map(|(span, new)| TextEdit { range: self.text.range(span), new_text: new.into() });
        let uri = self.uri.clone();
        if !client.takes_versioned_edits {
            let changes = Some([(uri, edits.collect())].into());
            return WorkspaceEdit { changes, ..WorkspaceEdit::default() };
        }
        let change = DocumentChange::TextDocumentEdit(TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier {
                version: Some(self.version),
                text_document_identifier: TextDocumentIdentifier { uri },
            },
            edits: edits.map(Edit::TextEdit).collect(),
        });
        WorkspaceEdit { document_changes: Some(vec![change]), ..WorkspaceEdit::default() }
    }
}

#[cfg(test)]
impl Document {
    /// The file `/a.cu` with `text`, in no project.
    pub fn for_test(text: &str, client: &Client) -> Self {
        use crate::project::WatchedProject;
        let item = serde_json::json!({ "uri": "file:///a.cu", "languageId": "cuda", "version": 1, "text": text });
        let settings =
            WatchedProject::new(|_| Ok(Default::default()), Profile::default()).settings(None);
        Self::new(serde_json::from_value(item).unwrap(), settings, client)
    }
}
