//! How a file's settings are put together, and what they make of its findings.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;
use tempfile::TempDir;
use warplight_check::{Define, Headers, Product};
use warplight_project::{Baseline, BaselineChoice, Overrides, Project};
use warplight_syntax::Language;
use warplight_text::Source;

const OLD: &str = "void f() { cudaThreadExit(); }\n";

struct Tree(TempDir);

impl Tree {
    fn new(files: &[(&str, &str)]) -> Self {
        let tree = Self(TempDir::new().unwrap());
        for (name, contents) in files {
            fs::create_dir_all(tree.at(name).parent().unwrap()).unwrap();
            fs::write(tree.at(name), contents).unwrap();
        }
        tree
    }

    fn at(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The number of new findings in `text`, as the file `name`.
    fn check(&self, overrides: Overrides, name: &str, text: &str) -> usize {
        let settings = Project::new(overrides).settings(&self.at(name)).unwrap();
        settings.check_new(text, None, &Headers::none()).diagnostics.len()
    }

    /// Writes `known.json` with the findings of `contents`, as the file `name`.
    fn record(&self, name: &str, contents: &[u8]) {
        let (project, path) = (Project::new(without_baseline()), self.at(name));
        let (source, settings) = (Source::new(contents).unwrap(), project.settings(&path).unwrap());
        let report = settings.check(source.bytes(), None, &Headers::none());
        let mut baseline = Baseline::empty(&self.at("known.json"));
        baseline.record(&path, &source, &report.diagnostics);
        fs::write(self.at("known.json"), baseline.to_json()).unwrap();
    }
}

fn without_baseline() -> Overrides {
    Overrides { baseline: BaselineChoice::None, ..Overrides::default() }
}

fn database(file: &str, command: &str) -> String {
    json!([{ "directory": ".", "file": file, "command": command }]).to_string()
}

#[test]
fn overrides_win_over_the_configuration_and_that_over_the_database() {
    let config = "[check]\ncuda = '12.4'\narch = ['sm_80']\ndefine = ['N=2']\n\
                  compile-commands = '.'\n[languages]\n'*.cu' = 'opencl'";
    let database = database("a.cu", "cc -DN=1 -arch=sm_75");
    let tree = Tree::new(&[
        ("warplight.toml", config),
        ("compile_commands.json", &database),
        ("a.cu", ""),
    ]);
    let configured = Project::default().settings(&tree.at("a.cu")).unwrap();
    assert_eq!(configured.dialect, Some(Language::OpenCl.into()));
    assert!(!configured.fails_on_warnings);

    let dialect = Some(Language::Cuda.into());
    let mut overrides = Overrides { dialect, fail_on_warnings: true, ..Overrides::default() };
    overrides.profile.cuda = Product::Cuda.parse_versions("13.0").ok();
    overrides.profile.defines = vec!["N=3".parse().unwrap()];
    let settings = Project::new(overrides).settings(&tree.at("a.cu")).unwrap();
    let profile = settings.checker.profile();
    assert_eq!(profile.cuda.unwrap().to_string(), "13.0");
    assert_eq!(profile.architectures, ["sm_80".parse().unwrap()]);
    assert_eq!(profile.defines, ["N=1", "N=2", "N=3"].map(|text| text.parse::<Define>().unwrap()));
    assert_eq!((settings.dialect, settings.fails_on_warnings), (dialect, true));
}

#[test]
fn an_excluded_file_has_no_findings() {
    let tree = Tree::new(&[("warplight.toml", "check.exclude = ['vendor/']")]);
    assert_eq!(tree.check(Overrides::default(), "vendor/a.cu", OLD), 0);
    assert_eq!(tree.check(Overrides::default(), "src/a.cu", OLD), 1);
}

#[test]
fn each_record_of_the_baseline_excuses_one_finding_of_its_own_file() {
    let tree = Tree::new(&[("warplight.toml", "check.baseline = 'known.json'")]);
    tree.record("a.cu", OLD.as_bytes());
    assert_eq!(tree.check(Overrides::default(), "a.cu", &format!("\n  {OLD}")), 0);
    assert_eq!(tree.check(Overrides::default(), "a.cu", &OLD.repeat(2)), 1);
    assert_eq!(tree.check(Overrides::default(), "b.cu", OLD), 1);
    assert_eq!(tree.check(without_baseline(), "a.cu", OLD), 1);
}

#[test]
fn a_long_line_that_was_recorded_in_a_code_page_is_known_as_decoded_text() {
    let tree = Tree::new(&[("warplight.toml", "check.baseline = 'known.json'")]);
    for words in [20, 40] {
        let comment = [&b"/* "[..], &b"gr\xf6\xdfe ".repeat(words + 3), b"*/"].concat();
        let file = [&comment, OLD.trim_end().as_bytes(), &comment, b"\n"].concat();
        tree.record("a.cu", &file);
        let text = Source::new(&file).unwrap().text().into_owned();
        assert_eq!(tree.check(Overrides::default(), "a.cu", &text), 0, "{text}");
    }
}

#[test]
fn broken_files_fail_the_settings_or_are_left_out_on_request() {
    let config = "[check]\ncuda = '12.4'\ncompile-commands = 'build'\nbaseline = 'known.json'";
    let (tree, project) = (Tree::new(&[("warplight.toml", config)]), Project::default());
    let path = tree.at("a.cu");
    let error = project.settings(&path).err().unwrap();
    assert_eq!((error.path, &*error.message), (tree.at("build"), "entity not found"));

    let (settings, errors) = project.settings_under(project.config(&path).unwrap(), &path);
    assert_eq!(settings.checker.profile().cuda.unwrap().to_string(), "12.4");
    let broken = Vec::from_iter(errors.into_iter().map(|error| error.path));
    assert_eq!(broken, [tree.at("build"), tree.at("known.json")]);
}

#[test]
fn configurations_that_name_one_database_share_it_and_their_checker() {
    let config = "check.compile-commands = '..'";
    let entry = |file| json!({ "directory": ".", "file": file, "command": "cc -DN" });
    let tree = Tree::new(&[
        ("compile_commands.json", &json!([entry("a/k.cu"), entry("b/k.cu")]).to_string()),
        ("a/warplight.toml", config),
        ("a/k.cu", ""),
        ("b/warplight.toml", config),
        ("b/k.cu", ""),
        ("c/warplight.toml", config),
    ]);
    let project = Project::default();
    let first = project.settings(&tree.at("a/k.cu")).unwrap();
    fs::remove_file(tree.at("compile_commands.json")).unwrap();
    assert!(Arc::ptr_eq(&first.checker, &project.settings(&tree.at("b/k.cu")).unwrap().checker));
    let stranger = project.settings(&tree.at("c/k.cu")).err().unwrap();
    assert!(stranger.message.contains("matches no file"), "{stranger}");
}
