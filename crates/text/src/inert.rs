//! Visible stand-ins for the characters that command a terminal or reorder the text around them.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

/// `text` on one line, with a stand-in for every control character, tabs and line ends included.
///
/// ```
/// assert_eq!(warplight_text::inert("a\x1b[2J\n\u{202e}.cu"), "a␛[2J␊<U+202E>.cu");
/// ```
pub fn inert(text: &str) -> Cow<'_, str> {
    replace(text, stand_in)
}

/// Like [`inert`], but tabs and line feeds stay.
///
/// ```
/// assert_eq!(warplight_text::inert_lines("\ta\r\u{9b}\n"), "\ta␍<U+009B>\n");
/// ```
pub fn inert_lines(text: &str) -> Cow<'_, str> {
    replace(text, |character| stand_in(character).filter(|_| !matches!(character, '\t' | '\n')))
}

/// `path` as [`inert`] shows it. Bytes that are not UTF-8 become U+FFFD.
pub fn inert_path(path: &Path) -> String {
    inert(&path.to_string_lossy()).into_owned()
}

/// `json`, which is on one line, with an escape for every character that [`inert`] would replace.
///
/// ```
/// assert_eq!(warplight_text::inert_json("\"\u{202e}\""), r#""\u202e""#);
/// ```
pub fn inert_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match stand_in(character) {
            Some(_) => escaped += &format!("\\u{:04x}", u32::from(character)),
            None => escaped.push(character),
        }
    }
    escaped
}

/// What to show in place of `character`, if it must not be shown itself.
pub fn stand_in(character: char) -> Option<StandIn> {
    let reorders = matches!(
        character,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    (character.is_control() || reorders).then_some(StandIn(character))
}

/// Displays as a control picture such as `␛` where Unicode has one, and otherwise as `<U+202E>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StandIn(char);

impl StandIn {
    /// Its characters.
    pub fn chars(self) -> impl Iterator<Item = char> {
        let code = u32::from(self.0);
        let picture = match code {
            0..0x20 => char::from_u32(u32::from('␀') + code),
            0x7f => Some('␡'),
            _ => None,
        };
        let digit = |shift: u32| char::from(b"0123456789ABCDEF"[(code >> shift & 0xf) as usize]);
        let spelled = ['<', 'U', '+', digit(12), digit(8), digit(4), digit(0), '>'];
        picture.into_iter().chain(spelled.into_iter().filter(move |_| picture.is_none()))
    }
}

impl fmt::Display for StandIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.chars().try_for_each(|character| fmt::Write::write_char(f, character))
    }
}

fn replace(text: &str, stand_in: impl Fn(char) -> Option<StandIn>) -> Cow<'_, str> {
    if text.chars().all(|character| stand_in(character).is_none()) {
        return text.into();
    }
    let mut shown = String::new();
    for character in text.chars() {
        match stand_in(character) {
            Some(stand_in) => shown.extend(stand_in.chars()),
            None => shown.push(character),
        }
    }
    shown.into()
}
