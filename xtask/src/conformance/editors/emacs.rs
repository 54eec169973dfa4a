//! The Emacs pack, installed in a scratch home.

use std::path::Path;

use anyhow::{Result, ensure};

use super::cases::Reach;
use super::home::Home;
use super::palette::Palette;
use super::spans;
use crate::{process, tools};

const PALETTE: Palette = Palette {
    client: "Emacs",
    reach: Reach::Hosts,
    styles: &[
        ("font-lock-string-face", "string"),
        ("font-lock-type-face", "type"),
        ("warplight-keyword", "keyword"),
        ("warplight-type", "type"),
        ("warplight-qualifier", "qualifier"),
        ("warplight-function", "function"),
        ("warplight-constant", "constant"),
        ("warplight-namespace", "namespace"),
        ("warplight-builtin", "builtin"),
        ("warplight-launch", "launch"),
        ("warplight-instruction", "instruction"),
        ("warplight-modifier", "modifier"),
        ("warplight-directive", "directive"),
        ("warplight-register", "register"),
        ("warplight-label", "label"),
        ("warplight-swizzle", "swizzle"),
    ],
    deprecated: Some("warplight-deprecated "),
};

pub fn run(warplight: &Path) -> Result<()> {
    tools::debian(&["emacs-nox"])?;
    let home = Home::with_pack(warplight, "emacs")?;
    let init = home.write("init.el", home.advice()?)?;
    let driver = home.write("driver.el", include_str!("emacs.el"))?;
    let own = r#"(add-to-list 'auto-mode-alist '("\\.\\(cu\\|cl\\)\\'" . c++-mode))"#;
    for (before, name, text, wanted) in [
        ("nil", "lisp.cl", "\n;; kernel void\n(defun f ())\n", "lisp-mode"),
        ("nil", "a.cl", "kernel void f();\n", "warplight-opencl-mode"),
        (own, "a.cl", "kernel void f();\n", "c++-mode"),
        (own, "a.cu", "int n;\n", "c++-mode"),
    ] {
        let mut emacs = home.command("emacs");
        emacs.args(["-Q", "--batch", "--eval", before, "--load"]).arg(&init);
        emacs.arg(home.write(name, text)?).args(["--eval", "(princ major-mode)"]);
        let mode = process::stdout(&mut emacs)?;
        ensure!(mode == wanted, "after `{before}`, Emacs opens {name} in {mode}");
    }
    PALETTE.judge(warplight, |samples| {
        let mut emacs = home.command("emacs");
        emacs.args(["-Q", "--batch", "--load"]).arg(init).arg("--load").arg(driver);
        for sample in samples {
            // An OpenCL host program stays in C mode, where the pack colours API names too.
            let mode = match sample.language {
                id @ ("openshmem" | "nvshmem") => format!("warplight-{id}-mode"),
                _ => String::new(),
            };
            emacs.arg(&sample.path).arg(mode);
        }
        spans::from_table(&process::stdout(&mut emacs)?, samples.len())
    })
}
