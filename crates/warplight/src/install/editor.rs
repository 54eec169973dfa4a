//! Where each editor looks, and what else it needs.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use warplight_packs::Format;

use super::home::{Home, System};
use super::{helix, is_users, server};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Editor {
    Vim,
    #[value(alias = "nvim")]
    Neovim,
    #[value(alias = "code")]
    Vscode,
    Sublime,
    Bat,
    Emacs,
    Kate,
    Nano,
    #[value(alias = "hx")]
    Helix,
}

/// What must happen besides writing or removing files.
#[derive(Debug, PartialEq, Eq)]
pub enum Setup {
    Nothing,
    /// The user adds a line to a file of theirs, or takes it out.
    Line {
        file: &'static str,
        line: String,
    },
    /// The user merges the tables of our file into theirs, or takes them out.
    Tables {
        ours: PathBuf,
        theirs: PathBuf,
    },
    /// The user runs a command.
    Command(&'static str),
    /// VS Code loads only the extensions in its own index, so its command must unpack this one.
    Extension(PathBuf),
}

impl Editor {
    /// The files to install, each with its contents.
    pub fn files(self, home: &Home) -> Vec<(PathBuf, Vec<u8>)> {
        let folder = self.folder(home);
        let Some(format) = self.format() else { return self.helix_files(home) };
        let pack = warplight_packs::export(format, &warplight_packs::catalog());
        let files = pack.files.into_iter().filter_map(|file| {
            let name = match self {
                Self::Bat if !file.path.ends_with(".sublime-syntax") => return None,
                Self::Vscode if file.path != VSIX => return None,
                // Kate has one folder for all, where the user may have a `cuda.xml`.
                Self::Kate => format!("warplight-{}", file.path),
                _ => file.path,
            };
            Some((folder.join(name).components().collect(), file.contents))
        });
        // lazy.nvim drops `site` from the package path, but keeps it in the runtime path.
        let plugin = (self == Self::Neovim).then(|| {
            let path = neovim(home).join("site/plugin/warplight.lua");
            (path.components().collect(), server::neovim_plugin().into())
        });
        files.chain(plugin).chain(self.settings(home)).collect()
    }

    fn helix_files(self, home: &Home) -> Vec<(PathBuf, Vec<u8>)> {
        let folder = self.folder(home);
        let queries =
            helix::queries(&warplight_packs::catalog()).into_iter().map(|(name, text)| {
                (folder.join("runtime/queries").join(name).components().collect(), text.into())
            });
        queries.chain(self.settings(home)).collect()
    }

    /// Our settings for the editor. If the user has that file already, they go beside the records.
    fn settings(self, home: &Home) -> Option<(PathBuf, Vec<u8>)> {
        let text = match self {
            Self::Helix => helix::languages(),
            Self::Kate => KATE_SERVERS.into(),
            _ => return None,
        };
        let path = match self.setup(home) {
            Setup::Tables { ours, .. } => ours,
            _ => self.settings_file(home),
        };
        Some((path, text.into()))
    }

    /// The one file of such settings that Helix or Kate reads. It cannot include another.
    fn settings_file(self, home: &Home) -> PathBuf {
        let folder = match (self, home.system) {
            (Self::Helix, _) => return self.folder(home).join("languages.toml"),
            (_, System::Unix) => home.xdg_config(),
            (_, System::MacOs) => home.root.join("Library/Preferences"),
            (_, System::Windows) => home.native_data(),
        };
        folder.join("kate/lspclient/settings.json").components().collect()
    }

    pub fn setup(self, home: &Home) -> Setup {
        let folder = self.folder(home);
        match self {
            Self::Vim | Self::Neovim | Self::Sublime => Setup::Nothing,
            Self::Helix | Self::Kate => {
                let theirs = self.settings_file(home);
                let name = theirs.file_name().expect("it is the path of a file");
                let ours = home.own_data().join(self.to_string()).join(name);
                if is_users(&theirs, self, home) {
                    Setup::Tables { ours, theirs }
                } else {
                    Setup::Nothing
                }
            }
            Self::Vscode => Setup::Extension(folder.join(VSIX)),
            Self::Bat => Setup::Command("bat cache --build"),
            Self::Emacs => {
                let path = with_slashes(&folder, home).replace('\\', r"\\").replace('"', "\\\"");
                let line = format!(r#"(load "{path}/warplight" t t)"#);
                Setup::Line { file: "your Emacs init file", line }
            }
            Self::Nano => {
                let escape = |c| r"\*?[".contains(c).then_some('\\').into_iter().chain([c]);
                let path: String = with_slashes(&folder, home).chars().flat_map(escape).collect();
                // nano's own C takes `.cu` too, and the later include wins.
                Setup::Line {
                    file: "the end of your nanorc",
                    line: format!(r#"include "{path}/*.nanorc""#),
                }
            }
        }
    }

    fn format(self) -> Option<Format> {
        Some(match self {
            Self::Vim | Self::Neovim => Format::Vim,
            Self::Vscode => Format::VsCode,
            Self::Sublime | Self::Bat => Format::Sublime,
            Self::Emacs => Format::Emacs,
            Self::Kate => Format::Kate,
            Self::Nano => Format::Nano,
            Self::Helix => return None,
        })
    }

    fn folder(self, home: &Home) -> PathBuf {
        const PACKAGE: &str = "pack/warplight/start/warplight";
        match self {
            Self::Vim => vim(home).join(PACKAGE),
            Self::Neovim => neovim(home).join("site").join(PACKAGE),
            Self::Sublime => sublime(home).join("Packages/warplight"),
            Self::Bat => bat(home).join("syntaxes/warplight"),
            Self::Kate => home.native_data().join("org.kde.syntax-highlighting/syntax"),
            Self::Helix if home.system == System::Windows => home.native_config().join("helix"),
            Self::Helix => home.xdg_config().join("helix"),
            // Making `~/.emacs.d` would hide a configuration in `~/.config/emacs`.
            Self::Vscode | Self::Emacs | Self::Nano => home.own_data().join(self.to_string()),
        }
    }
}

const VSIX: &str = "warplight.vsix";

/// Kate picks a language server by the name of the highlighting, and `.cu` files were `C++` before.
const KATE_SERVERS: &str = r#"{
  "servers": {
    "cuda": { "use": "c", "highlightingModeRegex": "^CUDA C\\+\\+$" }
  }
}
"#;

fn vim(home: &Home) -> PathBuf {
    if home.system == System::Windows {
        // An account in a domain may have its home on another drive than its profile.
        let drive = home.variable("HOMEDRIVE").zip(home.variable("HOMEPATH"));
        let drive = drive.map(|(drive, path)| PathBuf::from(OsString::from_iter([drive, path])));
        let root = home.folder("HOME").or(drive.filter(|it| it.is_absolute()));
        return root.as_ref().unwrap_or(&home.root).join("vimfiles");
    }
    // Vim 9.1 moves to the XDG folder when that has the only vimrc.
    let (usual, xdg) = (home.root.join(".vim"), home.xdg_config().join("vim"));
    let has_usual = home.root.join(".vimrc").exists() || usual.join("vimrc").exists();
    if !has_usual && xdg.join("vimrc").exists() { xdg } else { usual }
}

fn neovim(home: &Home) -> PathBuf {
    let mut name = home.variable("NVIM_APPNAME").unwrap_or("nvim".as_ref()).to_owned();
    if home.system != System::Windows {
        return home.xdg_data().join(name);
    }
    name.push("-data");
    home.folder("XDG_DATA_HOME").unwrap_or_else(|| home.native_data()).join(name)
}

fn sublime(home: &Home) -> PathBuf {
    let names = match home.system {
        System::Unix => ["sublime-text", "sublime-text-3"],
        System::MacOs | System::Windows => ["Sublime Text", "Sublime Text 3"],
    };
    // Version 4 goes on using the folder of version 3 while it has none of its own.
    let [current, old] = names.map(|name| home.native_config().join(name));
    if !current.exists() && old.exists() { old } else { current }
}

fn bat(home: &Home) -> PathBuf {
    home.folder("BAT_CONFIG_DIR").unwrap_or_else(|| match home.system {
        System::Windows => home.native_config().join("bat"),
        System::Unix | System::MacOs => home.xdg_config().join("bat"),
    })
}

fn with_slashes(path: &Path, home: &Home) -> String {
    let path = path.to_string_lossy();
    if home.system == System::Windows { path.replace('\\', "/") } else { path.into_owned() }
}

impl fmt::Display for Editor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("no editor is hidden").get_name())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// The folders of Vim, Neovim, Sublime Text, bat and Kate, without what follows on all systems.
    fn check(system: System, variables: &[(&str, &str)]) -> [String; 5] {
        let variables =
            variables.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        let home = Home { system, root: "/~".into(), variables };
        [vim(&home), neovim(&home), sublime(&home), bat(&home), Editor::Kate.folder(&home)].map(
            |folder| folder.to_string_lossy().replace("/org.kde.syntax-highlighting/syntax", ""),
        )
    }

    #[test]
    fn each_system_has_its_folders() {
        assert_eq!(
            check(System::Unix, &[]).join(";"),
            "/~/.vim;/~/.local/share/nvim;/~/.config/sublime-text;/~/.config/bat;/~/.local/share"
        );
        assert_eq!(
            check(System::MacOs, &[]).join(";"),
            "/~/.vim;/~/.local/share/nvim;/~/Library/Application Support/Sublime Text;\
             /~/.config/bat;/~/Library/Application Support"
        );
        assert_eq!(
            check(System::Windows, &[("APPDATA", "/Roaming"), ("LOCALAPPDATA", "/Local")])
                .join(";"),
            "/~/vimfiles;/Local/nvim-data;/Roaming/Sublime Text;/Roaming/bat;/Local"
        );
    }

    #[test]
    fn vim_on_windows_prefers_home_and_then_the_home_drive() {
        let variables = [("HOME", "/home"), ("HOMEDRIVE", "/H:"), ("HOMEPATH", "/me")];
        assert_eq!(check(System::Windows, &variables)[0], "/home/vimfiles");
        assert_eq!(check(System::Windows, &variables[1..])[0], "/H:/me/vimfiles");
    }

    #[test]
    fn variables_move_folders_unless_they_are_relative() {
        let variables = [
            ("XDG_DATA_HOME", "/data"),
            ("XDG_CONFIG_HOME", "relative"),
            ("NVIM_APPNAME", "mine"),
            ("BAT_CONFIG_DIR", "/bat"),
        ];
        assert_eq!(
            check(System::Unix, &variables).join(";"),
            "/~/.vim;/data/mine;/~/.config/sublime-text;/bat;/data"
        );
    }
}
