//! `install` and `uninstall`, in a scratch home.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::sandbox::{Run, Sandbox};

const NANO: &str = ".local/share/warplight/nano";
const PTX: &str = ".local/share/warplight/nano/ptx.nanorc";
const RECORD: &str = ".local/share/warplight/installed/nano.json";

/// A record as version 1 writes it. Never change it: users have such files.
const FROZEN_RECORD: &str = r#"{
  "version": 1,
  "files": {
    "HOME/.local/share/warplight/nano/ptx.nanorc": [
      "cba06b5736faf67e54b07b561eae94395e774c517a7d910a54369e1263ccfbd4"
    ],
    "HOME/retired/gone.nanorc": [
      "0000000000000000000000000000000000000000000000000000000000000000",
      "cba06b5736faf67e54b07b561eae94395e774c517a7d910a54369e1263ccfbd4"
    ]
  },
  "directories": [
    "HOME/retired"
  ]
}
"#;

/// A home in which an earlier release installed two files, each holding `old`.
fn home_with_old_pack() -> Sandbox {
    let home = Sandbox::new().with(PTX, "old").with("retired/gone.nanorc", "old");
    let record = FROZEN_RECORD.replace("HOME/", &home.path("").to_string_lossy());
    home.with(RECORD, record)
}

fn is_empty(home: &Sandbox) -> bool {
    fs::read_dir(home.path("")).unwrap().next().is_none()
}

#[test]
fn uninstalling_leaves_the_home_as_it_was() {
    for (editor, file) in [
        ("vim", ".vim/pack/warplight/start/warplight/syntax/ptx.vim"),
        ("neovim", ".local/share/nvim/site/pack/warplight/start/warplight/syntax/ptx.vim"),
        ("vscode", ".local/share/warplight/vscode/warplight.vsix"),
        ("sublime", ".config/sublime-text/Packages/warplight/ptx.sublime-syntax"),
        ("bat", ".config/bat/syntaxes/warplight/ptx.sublime-syntax"),
        ("emacs", ".local/share/warplight/emacs/warplight.el"),
        ("kate", ".local/share/org.kde.syntax-highlighting/syntax/warplight-ptx.xml"),
        ("nano", PTX),
        ("neovim", ".local/share/nvim/site/plugin/warplight.lua"),
        ("helix", ".config/helix/languages.toml"),
        ("kate", ".config/kate/lspclient/settings.json"),
    ] {
        let home = Sandbox::new();
        let run = |arguments: String| Run::of(home.command(&arguments).env("PATH", home.path("")));
        let path = home.path(file).display().to_string();
        assert!(run(format!("install {editor}")).success().contains(&format!("wrote {path}\n")));
        assert!(home.path(file).is_file());
        assert!(
            run(format!("uninstall {editor}")).success().contains(&format!("removed {path}\n"))
        );
        assert!(is_empty(&home), "{editor}");
    }
}

#[test]
fn the_users_own_languages_for_helix_are_left_to_them() {
    let (theirs, ours) =
        (".config/helix/languages.toml", ".local/share/warplight/helix/languages.toml");
    let home = Sandbox::new();
    home.run("install helix").success();
    assert!(!home.run("install helix").success().contains("merge"));
    let home = home.with(theirs, "# mine");
    let said = home.run("install helix").success();
    assert!(said.ends_with(&format!("the tables of:\n    {}\n", home.path(ours).display())));
    assert!(home.read(ours).contains("[language-server.warplight]"));
    assert!(home.run("uninstall helix").success().contains("take warplight's tables out of"));
    assert_eq!(home.read(theirs), "# mine");
}

#[test]
fn helix_keeps_the_languages_that_have_grammars_of_their_own() {
    let home = Sandbox::new();
    home.run("install helix").success();
    for language in ["opencl", "ptx"] {
        assert!(!home.path(".config/helix/runtime/queries").join(language).exists());
        let table = format!("name = \"{language}\"");
        assert!(!home.read(".config/helix/languages.toml").contains(&table));
    }
}

#[test]
fn a_file_of_the_users_among_the_editors_own_is_neither_overwritten_nor_removed() {
    for (editor, theirs, said) in [
        ("neovim", ".local/share/nvim/site/plugin/warplight.lua", "is not warplight's"),
        ("helix", ".config/helix/runtime/queries/cuda/tags.scm", "is not warplight's"),
        ("kate", ".config/kate/lspclient/settings.json", "is yours, so merge"),
    ] {
        let home = Sandbox::new().with(theirs, "mine");
        let run = home.run(&format!("install {editor}"));
        assert!(run.stdout.contains(said) || run.stderr.contains(said), "{run:?}");
        home.run(&format!("uninstall {editor}")).success();
        assert_eq!(home.read(theirs), "mine");
    }
}

#[test]
fn the_plugin_that_release_0_1_put_in_neovims_package_is_moved_or_removed() {
    let old = ".local/share/nvim/site/pack/warplight/start/warplight/plugin/warplight.lua";
    for arguments in ["install neovim", "uninstall neovim"] {
        let home = Sandbox::new().with(old, "old");
        let record =
            FROZEN_RECORD.replace(PTX, old).replace("HOME/", &home.path("").to_string_lossy());
        let home = home.with(RECORD.replace("nano", "neovim"), record);
        home.run(arguments).success();
        assert!(!home.path(old).exists(), "{arguments}");
    }
}

#[test]
fn a_dry_run_changes_nothing() {
    let home = Sandbox::new();
    let said = home.run("install nano --dry-run").success();
    assert!(said.starts_with("would write "));
    assert!(said.ends_with(&format!("    include \"{}/*.nanorc\"\n", home.path(NANO).display())));
    assert!(is_empty(&home));

    let home = home_with_old_pack();
    assert!(home.run("uninstall nano --dry-run").success().starts_with("would remove "));
    assert_eq!(home.read(PTX), "old");
}

#[test]
fn an_earlier_release_is_replaced_by_its_record() {
    let home = home_with_old_pack();
    home.run("install nano").success();
    assert!(home.read(PTX).contains("syntax ptx"));
    assert!(!home.path("retired").exists());
    assert!(home.read(RECORD).starts_with("{\n  \"version\": 1,\n  \"files\": {\n"));
    assert!(!home.run("install nano").success().contains("wrote"));
}

#[test]
fn a_file_that_is_not_ours_stops_the_whole_installation() {
    let home = Sandbox::new().with(PTX, "mine");
    assert!(home.run("install nano").failure().contains("ptx.nanorc is not warplight's"));
    assert_eq!(fs::read_dir(home.path(NANO)).unwrap().count(), 1);
    assert_eq!(home.run("uninstall nano").success(), "nothing is installed for nano\n");
    assert_eq!(home.read(PTX), "mine");
}

#[test]
fn an_edited_file_is_neither_overwritten_nor_removed() {
    let home = home_with_old_pack().with(PTX, "edited");
    assert!(home.run("install nano").failure().contains("ptx.nanorc has been edited"));
    assert!(home.run("uninstall nano").success().contains("ptx.nanorc, which has been edited"));
    assert_eq!(home.read(PTX), "edited");
    assert!(!home.path("retired").exists());
}

#[test]
fn a_link_in_place_of_our_file_is_the_users() {
    let home = home_with_old_pack().with("mine", "old");
    fs::remove_file(home.path(PTX))
        .and_then(|()| symlink(home.path("mine"), home.path(PTX)))
        .unwrap();
    home.run("install nano").failure();
    home.run("uninstall nano").success();
    assert_eq!(home.read(PTX), "old");
}

#[test]
fn an_exported_copy_is_not_taken_over() {
    let home = Sandbox::new();
    home.run(&format!("export nano --out {NANO}"));
    home.run("install nano").success();
    home.run("uninstall nano").success();
    assert!(home.path(PTX).exists());
}

#[test]
fn a_folder_that_cannot_be_made_is_named_and_nothing_is_left() {
    let home = Sandbox::new().with(".config/bat", "a file");
    let complaint = home.run("install bat").failure();
    assert!(complaint.contains(&format!("cannot create {}:", home.path(".config/bat").display())));
    assert!(!home.path(".local").exists());
}

#[test]
fn a_record_that_cannot_be_read_is_an_error() {
    let home = Sandbox::new().with(RECORD, r#"{"version": 2, "packs": []}"#);
    assert!(home.run("uninstall nano").failure().contains("version 2, which needs a newer"));
    let home = home.with(RECORD, r#"{"version": 1, "fil"#);
    assert!(home.run("uninstall nano").failure().contains("nano.json, is damaged"));
}

#[test]
fn an_unknown_editor_lists_the_known_ones() {
    assert!(Sandbox::new().run("install ed").failure().contains("vim, neovim, vscode, sublime"));
}

#[test]
fn vs_code_is_asked_to_unpack_its_extension() {
    let home = Sandbox::new().with("bin/code", "#!/bin/sh\necho \"code got $*\"\n");
    fs::set_permissions(home.path("bin/code"), fs::Permissions::from_mode(0o755)).unwrap();
    let run = |arguments| Run::of(home.command(arguments).env("PATH", home.path("bin"))).success();
    let vsix = home.path(".local/share/warplight/vscode/warplight.vsix");
    assert!(run("install vscode").contains(&format!("got --install-extension {}", vsix.display())));
    assert!(run("uninstall vscode").contains("got --uninstall-extension warplight.warplight"));
}

#[test]
fn a_closed_pipe_does_not_keep_vs_code_from_being_asked() {
    let home = Sandbox::new().with("bin/code", "#!/bin/sh\necho \"$1\" > asked\n");
    fs::set_permissions(home.path("bin/code"), fs::Permissions::from_mode(0o755)).unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Run::of(home.command("install vscode").env("PATH", home.path("bin")).stdout(writer)).success();
    assert_eq!(home.read("asked"), "--install-extension\n");
}
