//! Running an editor that draws on a terminal, and reading its screen.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tempfile::TempDir;

use super::home::Home;
use crate::process;

const PATIENCE: Duration = Duration::from_secs(180);

/// A program in a tmux server of its own, which ends with this.
pub struct Window<'a> {
    home: &'a Home,
    socket: TempDir,
}

impl<'a> Window<'a> {
    /// Starts `command` on a screen whose `size` is in columns and rows.
    pub fn open(home: &'a Home, command: &[&str], size: (usize, usize)) -> Result<Self> {
        let window = Self { home, socket: tempfile::tempdir()? };
        let (width, height) = (size.0.to_string(), size.1.to_string());
        window.tmux(&[&["new-session", "-d", "-x", &width, "-y", &height], command].concat())?;
        Ok(window)
    }

    pub fn tmux(&self, arguments: &[&str]) -> Result<String> {
        let socket = self.socket.path().join("s");
        process::stdout(self.home.command("tmux").arg("-S").arg(socket).args(arguments))
    }

    /// The text on the screen.
    pub fn screen(&self) -> Result<String> {
        self.tmux(&["capture-pane", "-p"])
    }

    /// The first `rows` of the screen, with the escapes that colour them.
    pub fn coloured(&self, rows: usize) -> Result<String> {
        self.tmux(&["capture-pane", "-p", "-e", "-E", &(rows - 1).to_string()])
    }

    /// Waits until `is_shown` says that the screen has `what`.
    pub fn wait_for(&self, what: &str, is_shown: impl Fn() -> Result<bool>) -> Result<()> {
        let began = Instant::now();
        while !is_shown()? {
            ensure!(began.elapsed() < PATIENCE, "{what} does not appear in:\n{}", self.screen()?);
            sleep(Duration::from_millis(100));
        }
        Ok(())
    }
}

impl Drop for Window<'_> {
    fn drop(&mut self) {
        let _ = self.tmux(&["kill-server"]);
    }
}

/// The size of a window that shows all of `text`, with room for what an editor draws around it.
pub fn size_for(text: &str) -> (usize, usize) {
    (text.lines().map(str::len).max().unwrap_or(0) + 80, text.lines().count() + 10)
}
