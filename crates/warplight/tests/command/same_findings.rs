//! A file has the same findings alone, in a tree and in the editor. Python's tests do the same.

#![cfg(unix)]

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const SOURCES: [&str; 4] = ["a.cu", "src/b.cu", "src/c.cpp", "vendor/d.cu"];
const HEADERS: [&str; 2] = ["include/compat.h", "src/local.cuh"];
const INCLUDES: [&str; 3] =
    ["#include <cuda_runtime.h>", "#include \"compat.h\"", "#include \"local.cuh\""];
const SETTINGS: [&str; 5] = [
    "cuda = '12.4..13.0'",
    "arch = ['sm_75']",
    "define = ['WITH_GPU']",
    "compile-commands = '.'",
    "rules.removed-name = 'warning'",
];
const LINES: [&str; 8] = [
    "void f() { cudaThreadExit(); }",
    "/* größe */ void g() { cudaThreadSynchronize(); }",
    "texture<float> image;",
    "#define cudaThreadExit cudaDeviceReset",
    "#if CUDART_VERSION < 12000\nvoid h() { cudaThreadExit(); }\n#endif",
    "#ifdef WITH_GPU\nvoid i() { cudaThreadSynchronize(); }\n#endif",
    "#if LEVEL > 1\nvoid j() { cudaThreadSynchronize(); }\n#endif",
    "__device__ int k() { return __reduce_add_sync(1, 1); }",
];

/// A finding as `line:column: severity: message [rule]`, by file.
type Findings = BTreeMap<&'static str, Vec<String>>;

fn names() -> impl Iterator<Item = &'static str> {
    SOURCES.into_iter().chain(HEADERS)
}

/// Sources and headers, a baseline of their findings, and then more code in each.
fn project(random: &mut Rng) -> Sandbox {
    let some = |random: &mut Rng, lines: &[&str]| -> String {
        lines.iter().filter(|_| random.bool()).map(|line| format!("{line}\n")).collect()
    };
    let code = |random: &mut Rng| -> String {
        (0..2).map(|_| format!("{}\n", random.choice(LINES).unwrap())).collect()
    };
    let compile = |file| json!({ "directory": ".", "file": file, "command": format!("cc -DLEVEL={}", random.u8(..3)) });
    let database = json!(SOURCES.map(compile)).to_string();
    let config = format!("[check]\nexclude = ['vendor/']\n{}", some(random, &SETTINGS));
    let mut sandbox =
        Sandbox::new().with("warplight.toml", &config).with("compile_commands.json", database);
    for name in names() {
        let includes =
            if SOURCES.contains(&name) { some(random, &INCLUDES) } else { String::new() };
        sandbox = sandbox.with(name, includes + &code(random));
    }
    assert_eq!(sandbox.run("check --write-baseline known.json").status, Some(0));
    for name in names() {
        let longer = format!("\n{}{}", sandbox.read(name), code(random));
        sandbox = sandbox.with(name, longer);
    }
    sandbox.with("warplight.toml", config + "baseline = 'known.json'\n")
}

fn of_command(sandbox: &Sandbox, arguments: &str, name: &str) -> Vec<String> {
    let run = sandbox.run(&format!("check --format short {arguments}"));
    assert!(matches!(run.status, Some(0 | 1)), "{run:?}");
    let prefix = format!("{name}:");
    run.stdout.lines().filter_map(|line| Some(line.strip_prefix(&prefix)?.into())).collect()
}

fn of_editor(sandbox: &Sandbox) -> Findings {
    let mut command = sandbox.command("lsp");
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    let mut send = |message: Value| {
        let body = message.to_string();
        write!(input, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    };
    let mut receive = || -> Value {
        let mut header = String::new();
        output.read_line(&mut header).and_then(|_| output.read_line(&mut header)).unwrap();
        let mut body = vec![0; header["Content-Length: ".len()..].trim().parse().unwrap()];
        output.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    };
    send(json!({ "id": 1, "method": "initialize", "params": {} }));
    let mut findings = Findings::new();
    for name in names() {
        let uri = format!("file://{}", sandbox.path(name).display());
        let item =
            json!({ "uri": uri, "languageId": "", "version": 1, "text": sandbox.read(name) });
        send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": item } }));
        let published =
            std::iter::repeat_with(&mut receive).find(|message| message["params"]["uri"] == uri);
        let diagnostics = published.unwrap()["params"]["diagnostics"].take();
        findings.insert(name, diagnostics.as_array().unwrap().iter().map(as_short).collect());
    }
    drop(input);
    server.wait().unwrap();
    findings
}

fn as_short(diagnostic: &Value) -> String {
    let from_one = |key| diagnostic["range"]["start"][key].as_u64().unwrap() + 1;
    let severity = if diagnostic["severity"] == 1 { "error" } else { "warning" };
    let message = diagnostic["message"].as_str().unwrap().lines().next().unwrap();
    let rule = diagnostic["code"].as_str().unwrap();
    format!("{}:{}: {severity}: {message} [{rule}]", from_one("line"), from_one("character"))
}

#[test]
fn a_file_has_the_same_findings_alone_in_a_tree_and_in_the_editor() {
    let (mut new, mut known) = (0, 0);
    for seed in 0..12 {
        let sandbox = project(&mut Rng::with_seed(seed));
        let in_editor = of_editor(&sandbox);
        for name in names() {
            let in_tree = of_command(&sandbox, ".", name);
            assert_eq!(of_command(&sandbox, name, name), in_tree, "seed {seed}: {name} alone");
            assert_eq!(in_editor[name], in_tree, "seed {seed}: {name} in the editor");
            new += in_tree.len();
            known +=
                of_command(&sandbox, &format!("--no-baseline {name}"), name).len() - in_tree.len();
        }
    }
    assert!(new > 50 && known > 50, "the projects show too little: {new} new, {known} known");
}
