//! Vim and Neovim find an installed pack with no set-up, keep the user's own choices, and are as
//! before once the pack is removed.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::home::Home;
use super::lazy;
use crate::{process, tools, workspace};

const GROUP: &str = "&filetype . ' ' . synIDattr(synID(1, 1, 1), 'name')";
const KERNEL: &str = "kernel void f();\n";

/// Lines of a vimrc or an ftdetect script, a kernel's name, and the filetype that it must get.
const FILETYPES: [(&str, &str, &str); 7] = [
    ("", "a.cl", "opencl"),
    ("autocmd BufRead *.cu set filetype=cpp", "a.cu", "cpp"),
    ("autocmd BufRead *.cuh set filetype=cuda.doxygen", "a.cuh", "cuda.doxygen"),
    ("autocmd BufRead *.hip set filetype=cpp", "a.hip", "cpp"),
    ("autocmd BufRead *.ptx set filetype=asm", "a.ptx", "asm"),
    ("autocmd BufRead *.cl set filetype=c", "a.cl", "c"),
    ("autocmd BufRead *.cl set filetype=lisp", "a.cl", "lisp"),
];

/// The same for lines of Neovim's `init.lua`.
const LUA_FILETYPES: [(&str, &str, &str); 4] = [
    ("vim.filetype.add({ extension = { cu = 'cpp' } })", "a.cu", "cpp"),
    ("vim.filetype.add({ extension = { cl = 'c' } })", "a.cl", "c"),
    ("vim.filetype.add({ extension = { cl = 'lisp' } })", "a.cl", "lisp"),
    ("vim.filetype.add({ pattern = { ['.*%.cl'] = 'lisp' } })", "a.cl", "lisp"),
];

const OPTIONS: &str = r"setlocal commentstring=#\ %s omnifunc=Mine comments=:# formatoptions=j";

pub fn run(warplight: &Path) -> Result<()> {
    let (vim, neovim) = (tools::vim()?, tools::neovim()?);
    for (name, editor, home, program, start) in [
        (
            "Vim",
            "vim",
            Home::with_pack(warplight, "vim")?,
            &vim,
            "syntax on | filetype plugin on\n",
        ),
        ("Neovim", "neovim", Home::with_pack(warplight, "neovim")?, &neovim, ""),
        ("Neovim with lazy.nvim", "neovim", lazy::home(warplight)?, &neovim, lazy::SET_UP),
    ] {
        let user = User { name, is_vim: editor == "vim", home, program: program.clone(), start };
        user.configure("")?;
        user.expect("a.ptx", "ret;\n", GROUP, "ptx ptxInstruction")?;
        user.expect("a.hip", "hipFree(p);\n", "&filetype . &omnifunc", "hipwarplight#Complete")?;
        user.expect("a.c", "shmem_init();\n", GROUP, "c shmemFunc")?;
        user.keeps_filetypes()?;
        user.keeps_options()?;
        process::stdout(user.home.command(warplight).args(["uninstall", editor]))?;
        user.expect("a.c", "shmem_init();\n", GROUP, "c ")?;
        println!(
            "  {name} finds the pack, keeps the user's filetypes and options, and loses the pack"
        );
    }
    Ok(())
}

struct User {
    name: &'static str,
    is_vim: bool,
    home: Home,
    program: PathBuf,
    /// What their vimrc or `init.lua` always holds.
    start: &'static str,
}

impl User {
    fn keeps_filetypes(&self) -> Result<()> {
        for (line, name, wanted) in FILETYPES {
            self.with_file("ftdetect/mine.vim", line, || {
                self.expect(name, KERNEL, "&filetype", wanted)
            })?;
            self.configure(&if self.is_vim { line.into() } else { format!("vim.cmd('{line}')") })?;
            self.expect(name, KERNEL, "&filetype", wanted)?;
            self.configure("")?;
        }
        for (line, name, wanted) in LUA_FILETYPES.into_iter().filter(|_| !self.is_vim) {
            self.configure(line)?;
            self.expect(name, KERNEL, "&filetype", wanted)?;
        }
        self.configure("")
    }

    fn keeps_options(&self) -> Result<()> {
        let options = "join([&commentstring, &omnifunc, &comments, &formatoptions])";
        for (plugin, name) in [
            ("ftplugin/cuda.vim", "a.cu"),
            ("ftplugin/opencl.vim", "a.cl"),
            ("ftplugin/ptx.vim", "a.ptx"),
            ("after/ftplugin/cuda.vim", "a.cu"),
            ("after/ftplugin/cpp.vim", "a.hip"),
        ] {
            self.with_file(plugin, OPTIONS, || {
                self.expect(name, KERNEL, options, "# %s Mine :# j")
            })?;
        }
        // What their plugin leaves alone still comes from the pack, and what it would undo is undone.
        let plugin = "let b:mine = 1\nlet b:undo_ftplugin = 'unlet b:mine'";
        let undone =
            "&commentstring . execute('setlocal filetype=text', 'silent') . exists('b:mine')";
        self.with_file("ftplugin/cuda.vim", plugin, || self.expect("a.cu", "", undone, "// %s0"))
    }

    /// Gives their vimrc or `init.lua` one more `line`, before all else.
    fn configure(&self, line: &str) -> Result<()> {
        let name = if self.is_vim { ".vimrc" } else { ".config/nvim/init.lua" };
        self.home.write(name, &format!("{line}\n{}", self.start)).map(drop)
    }

    /// Runs `check` while they have a file at `name` in their runtime directory.
    fn with_file(&self, name: &str, text: &str, check: impl Fn() -> Result<()>) -> Result<()> {
        let directory = if self.is_vim { ".vim" } else { ".config/nvim" };
        let file = self.home.write(&format!("{directory}/{name}"), text)?;
        check().map_err(|error| error.context(format!("with `{text}` in {name}")))?;
        Ok(fs::remove_file(file)?)
    }

    /// Opens `text` as the file `name`, in which `expression` must be `wanted`, with no error.
    fn expect(&self, name: &str, text: &str, expression: &str, wanted: &str) -> Result<()> {
        let file = self.home.write(name, text)?;
        let mut editor = self.home.command(&self.program);
        editor.args([if self.is_vim { "--not-a-term" } else { "--headless" }, "-n"]);
        let report = format!("call writefile([({expression}) . v:errmsg], 'seen', 'b')");
        // The server would take the 'omnifunc' of the pack, sooner or later.
        editor.args(["--cmd", "let g:warplight_lsp = 0", "-c", &report, "-c", "qall!"]);
        process::stdout(editor.arg(&file))?;
        let seen = workspace::read(&self.home.path("seen"))?;
        fs::remove_file(self.home.path("seen"))?;
        ensure!(seen == wanted, "{} sees {seen:?} in {name}, not {wanted:?}", self.name);
        Ok(())
    }
}
