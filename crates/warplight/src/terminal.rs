//! Standard output, and what the environment says about the terminal behind it.

use std::env;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anstream::AutoStream;
use anyhow::Context;
use clap::ColorChoice;
use warplight::{ColorDepth, Theme};

/// Buffered standard output. Flush it, or a failed write goes unnoticed.
pub fn stdout() -> BufWriter<Box<dyn Write + Send>> {
    // `Stdout` would split every write at its last line feed. Windows consoles need its conversion.
    #[cfg(unix)]
    if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
        return BufWriter::new(Box::new(std::fs::File::from(descriptor)));
    }
    BufWriter::new(Box::new(io::stdout()))
}

/// Standard output for a command that has work or a verdict besides what it prints. Once the reader
/// has gone away, as `head` does, the rest of the output is dropped and the command goes on.
pub fn stdout_while_read() -> impl Write + Send {
    WhileRead { out: stdout(), is_closed: false }
}

/// Takes a write that failed because its reader has gone away for a success.
pub fn ignore_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if is_closed(&error) { Ok(()) } else { Err(error) })
}

fn is_closed(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

struct WhileRead<W> {
    out: W,
    is_closed: bool,
}

impl<W> WhileRead<W> {
    fn attempt(&mut self, write: impl FnOnce(&mut W) -> io::Result<()>) -> io::Result<()> {
        if self.is_closed {
            return Ok(());
        }
        ignore_closed(write(&mut self.out).inspect_err(|error| self.is_closed = is_closed(error)))
    }
}

impl<W: Write> Write for WhileRead<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|out| out.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(W::flush)
    }
}

/// Whether to colour standard output. `auto` honours `NO_COLOR`, `CLICOLOR_FORCE` and `TERM`.
pub fn wants_color(choice: ColorChoice) -> bool {
    let wanted = match choice {
        ColorChoice::Always => true,
        ColorChoice::Never => false,
        ColorChoice::Auto => AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
    };
    if wanted {
        anstyle_query::windows::enable_ansi_colors();
    }
    wanted
}

/// How many colours the terminal says that it has.
pub fn color_depth() -> ColorDepth {
    let term = env::var("TERM").unwrap_or_default();
    let is_windows_terminal = env::var_os("WT_SESSION").is_some();
    if anstyle_query::truecolor() || term.ends_with("-direct") || is_windows_terminal {
        ColorDepth::TrueColor
    } else if term.contains("256color") {
        ColorDepth::Ansi256
    } else {
        ColorDepth::Ansi16
    }
}

/// The theme that `WARPLIGHT_THEME` names, or else the one that suits the terminal's background.
/// The files that it is made of are added to `files`.
pub fn theme(files: &mut Vec<PathBuf>) -> anyhow::Result<Theme> {
    if let Some(name) = env::var_os("WARPLIGHT_THEME").filter(|name| !name.is_empty()) {
        return crate::theme::load_noting_files(name.as_ref(), files).context("WARPLIGHT_THEME");
    }
    // `COLORFGBG` ends with the background's place among the sixteen colours.
    let colors = env::var("COLORFGBG").unwrap_or_default();
    let is_light = matches!(colors.rsplit(';').next(), Some("7" | "15"));
    Ok(if is_light { Theme::light() } else { Theme::dark() })
}
