//! Reading and finding `warplight.toml`.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use warplight_project::{Config, FILE_NAME, Finder, MAX_LEN};
use warplight_syntax::{Class, Language};

const VERSION_1: &str = include_str!("stored/version-1.toml");

#[track_caller]
fn check_version_1(file: &[u8]) {
    let config = Config::parse(Path::new("app/warplight.toml"), file).unwrap();
    assert_eq!(config.syntax, ["app/tools/acme.vim", "app/tools/legacy.syn"].map(Path::new));
    let words = [("HOST_DEVICE".into(), Class::Qualifier), ("real_t".into(), Class::Type)];
    assert_eq!(config.words, words);
    for (file, language) in [
        ("app/deep/down/a.inc", Some(Language::Cuda)),
        ("./app/src/../kernels/a.h", Some(Language::OpenCl)),
        ("app/kernels/host/a.h", Some(Language::C)),
        ("app/src/kernels/a.h", None),
        ("elsewhere/a.inc", None),
    ] {
        assert_eq!(config.language_of(Path::new(file)), language.map(Into::into), "{file}");
    }
}

#[track_caller]
fn check_error(text: &str, expected: &str) {
    let error = Config::parse(Path::new("w"), text.as_bytes()).unwrap_err().to_string();
    assert!(error.starts_with(expected), "{error}");
}

#[test]
fn a_stored_file_of_version_1_opens_however_it_was_saved() {
    let windows = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    check_version_1(VERSION_1.as_bytes());
    check_version_1(windows.as_bytes());
    check_version_1(VERSION_1.replace('\n', "\r").as_bytes());
    check_version_1(&windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    check_version_1(&[b"# gr\xf6\xdfe\n", VERSION_1.as_bytes()].concat());
}

#[test]
fn an_unknown_key_names_the_nearest() {
    check_error("\nsyntaks = []", "w:2: unknown key `syntaks`; did you mean `syntax`?");
    check_error("[lang]", "w:1: unknown key `lang`; did you mean `languages`?");
    check_error("[words]\ntypes = []", "w:2: unknown key `types` in [words]; did you mean `type`?");
    check_error("[words]\nsyntax = []", "w:2: unknown key `syntax` in [words]; it belongs above");
    check_error("zzz = 1", "w:1: unknown key `zzz`; expected one of version, syntax,");
}

#[test]
fn a_wrong_value_is_shown_with_its_line() {
    check_error("syntax = [\n'a',\n3]", "w:3: `syntax` must be a list of strings; found integer");
    check_error("[words]\ntype = 'a b'", "w:2: `a b` is not a name");
    check_error("[words]\ntype = 'a'\nkeyword = 'a'", "w:3: `a` is already under `type`");
    check_error("[languages]\n'*' = 'cdua'", "w:2: unknown language `cdua`; did you mean `cuda`?");
    check_error("[languages]\ncuda = ['*.h']", "w:2: the glob comes first");
    check_error("[languages]\n'[a' = 'c'", "w:2: `[a` is not a glob");
    check_error("\n\nsyntax = 'a", "w:3: ");
}

#[test]
fn a_newer_format_is_refused_before_its_keys_are() {
    check_error("novelty = 1\nversion = 2", "w:2: this release reads the format up to version 1");
}

#[test]
fn size_and_nesting_are_limited() {
    check_error(&" ".repeat(MAX_LEN + 1), "w: the file is larger than the limit of 4 MiB");
    check_error(&format!("syntax = {}", "[".repeat(100_000)), "w:1: ");
    let nested = format!("{}{}", "{a,".repeat(250), "}".repeat(250));
    check_error(&format!("[languages]\n'{nested}' = 'c'"), "w:2: ");
}

#[test]
fn the_nearest_file_governs_and_is_read_once() {
    let root = tempfile::tempdir().unwrap();
    let inner = root.path().join("inner");
    fs::create_dir(&inner).unwrap();
    fs::write(root.path().join(FILE_NAME), "").unwrap();
    fs::write(inner.join(FILE_NAME), "").unwrap();

    let finder = Finder::default();
    let find = |file: &str| finder.for_file(&inner.join(file)).unwrap().unwrap();
    assert_eq!(find("a/b/c.cu").directory(), inner);
    assert_eq!(find("../c.cu").directory(), root.path());
    assert!(Arc::ptr_eq(&find("a/b/c.cu"), &find("d/e.cu")));
}
