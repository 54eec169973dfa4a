//! Reading an editor's colour theme: a `.tmTheme`, or a VS Code theme with those that it includes.

mod ink;
mod scopes;

use std::path::{Path, PathBuf};
use std::{fmt, io};

use ink::Ink;
use scopes::Rule;
use warplight_render::{Color, Theme};

use crate::ImportError;
use crate::import::decode;
use crate::import::tree::{Tree, Value};

/// How many files one theme may be made of.
const MAX_FILES: usize = 16;

/// Why a theme is not read. It displays as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ThemeError {
    /// The file at fault.
    pub file: PathBuf,
    /// The line at fault, unless the whole file is.
    pub line: Option<usize>,
    /// The cause. This may quote the file, so make it inert before printing it.
    pub message: String,
}

impl fmt::Display for ThemeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", self.file.display(), self.message)
    }
}

impl std::error::Error for ThemeError {}

/// Reads the theme in `file`, which was at `path`. `load` gives the files that it includes.
pub fn import_theme(
    path: &Path,
    file: &[u8],
    load: &mut dyn FnMut(&Path) -> io::Result<Vec<u8>>,
) -> Result<Theme, ThemeError> {
    let mut reader = Reader { scheme: Scheme::default(), files: 1, load };
    reader.read(path, file)?;
    Ok(reader.scheme.into_theme())
}

/// What the files say. A later word overrules an earlier.
#[derive(Default)]
struct Scheme {
    foreground: Option<Ink>,
    background: Option<Ink>,
    gutter: Option<Ink>,
    is_dark: Option<bool>,
    rules: Vec<Rule>,
}

struct Reader<'a> {
    scheme: Scheme,
    files: usize,
    load: &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>,
}

impl Reader<'_> {
    fn read(&mut self, path: &Path, file: &[u8]) -> Result<(), ThemeError> {
        let place = |ImportError { line, message }| ThemeError { file: path.into(), line, message };
        let tree = parse(file).map_err(place)?;
        let included = [tree.get("include"), tree.get("tokenColors")].into_iter().flatten();
        for (line, name) in included.filter_map(|it| Some((it.line, it.as_str()?))) {
            let fault = |cause: String| place(ImportError::at(line, cause));
            self.files += 1;
            if self.files > MAX_FILES {
                let cause =
                    format!("the includes go round, or pass the limit of {MAX_FILES} files");
                return Err(fault(cause));
            }
            let beside = path.with_file_name(name.trim_start_matches("./"));
            let contents = (self.load)(&beside)
                .map_err(|error| fault(format!("cannot read {}: {error}", beside.display())))?;
            self.read(&beside, &contents)?;
        }
        self.scheme.add(&tree).map_err(place)
    }
}

fn parse(file: &[u8]) -> Result<Tree, ImportError> {
    if file.starts_with(b"PK\x03\x04") {
        return Err(ImportError::whole("an archive; unzip it and name the theme inside"));
    }
    let text = decode(file)?;
    let tree = match text.trim_start().chars().next() {
        None => return Err(ImportError::whole("the file is empty")),
        Some('<') => Tree::from_plist(&text)?,
        Some('{' | '[' | '/') => Tree::from_json(&text)?,
        _ => return Err(ImportError::at(1, "a theme is XML (.tmTheme) or JSON (VS Code)")),
    };
    if ["settings", "tokenColors", "colors", "include"].iter().any(|key| tree.get(key).is_some()) {
        return Ok(tree);
    }
    let hint = tree.get("contributes").map_or("", |_| "; name a file that this manifest lists");
    let cause = format!("a theme needs `settings` (.tmTheme) or `tokenColors` (VS Code){hint}");
    Err(ImportError::at(tree.line, cause))
}

impl Scheme {
    fn add(&mut self, tree: &Tree) -> Result<(), ImportError> {
        let kind = tree.text("type").map(str::to_ascii_lowercase);
        self.is_dark = kind.map(|kind| !kind.contains("light")).or(self.is_dark);
        if let Some(include) = tree.get("include").filter(|it| it.as_str().is_none()) {
            return Err(ImportError::at(include.line, "`include` must be the name of a file"));
        }
        for key in ["settings", "tokenColors"] {
            match tree.get(key) {
                None => {}
                Some(Tree { value: Value::String(_), .. }) if key == "tokenColors" => {}
                Some(Tree { value: Value::List(rules), .. }) => {
                    rules.iter().try_for_each(|rule| self.add_rule(rule))?;
                }
                Some(other) => {
                    return Err(ImportError::at(other.line, format!("`{key}` must be a list")));
                }
            }
        }
        match table(tree, "colors")? {
            Some(colors) => self.set_surface(
                colors,
                ["editor.foreground", "editor.background", "editorLineNumber.foreground"],
            ),
            None => Ok(()),
        }
    }

    fn add_rule(&mut self, rule: &Tree) -> Result<(), ImportError> {
        if !matches!(rule.value, Value::Map(_)) {
            return Err(ImportError::at(rule.line, "a rule must have a `scope` and `settings`"));
        }
        let Some(settings) = table(rule, "settings")? else { return Ok(()) };
        let Some(scope) = rule.get("scope").filter(|scope| scope.as_str() != Some("")) else {
            return self.set_surface(settings, ["foreground", "background", "gutterForeground"]);
        };
        let selectors = match &scope.value {
            Value::List(items) => items.iter().map(Tree::as_str).collect(),
            _ => scope.as_str().map(|selector| vec![selector]),
        };
        let cause = "`scope` must be a string or a list of strings";
        let selectors = selectors.ok_or_else(|| ImportError::at(scope.line, cause))?;
        let font =
            settings.text("fontStyle").map(|it| (it.contains("bold"), it.contains("italic")));
        let ink = Ink::read(settings, "foreground")?;
        self.rules.push(Rule { selectors: selectors.join(","), ink, font });
        Ok(())
    }

    fn set_surface(&mut self, table: &Tree, keys: [&str; 3]) -> Result<(), ImportError> {
        let inks = [&mut self.foreground, &mut self.background, &mut self.gutter];
        for (ink, key) in inks.into_iter().zip(keys) {
            *ink = Ink::read(table, key)?.or(*ink);
        }
        Ok(())
    }

    fn into_theme(self) -> Theme {
        // Where a theme is silent, so are its colours: these are those of a plain editor.
        const DARK: [Color; 2] = [Color(0xd4, 0xd4, 0xd4), Color(0x1e, 0x1e, 0x1e)];
        const LIGHT: [Color; 2] = [Color(0, 0, 0), Color(0xff, 0xff, 0xff)];
        let is_dark = (self.background.map(|ink| !ink.is_bright()))
            .or(self.is_dark)
            .or(self.foreground.map(Ink::is_bright));
        let [foreground, background] = if is_dark == Some(true) { DARK } else { LIGHT };
        let background = self.background.map_or(background, |ink| ink.over(background));
        let foreground = self.foreground.map_or(foreground, |ink| ink.over(background));
        let mut theme = Theme::new(foreground, background);
        theme.gutter = self.gutter.unwrap_or(Ink::faint(foreground)).over(background);
        scopes::apply(&self.rules, &mut theme);
        theme
    }
}

/// The table under `key`, if anything is there.
fn table<'a>(tree: &'a Tree, key: &str) -> Result<Option<&'a Tree>, ImportError> {
    match tree.get(key) {
        Some(found) if !matches!(found.value, Value::Map(_)) => {
            Err(ImportError::at(found.line, format!("`{key}` must be a table of names and values")))
        }
        found => Ok(found),
    }
}
