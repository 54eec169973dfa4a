//! How `warplight check` grows with projects of ordinary shapes, and of hostile ones.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;

use super::measure::{self, Job, cpu_seconds};
use super::table::{self, Target};
use crate::product;

const OPTIONS: [&str; 5] = ["--cuda", "12.4..13.0", "--arch", "sm_75", "."];

/// The paths and the texts of a project's files.
type Files = Vec<(String, String)>;

/// A kind of project. One of a given size has that many errors.
struct Shape {
    title: &'static str,
    /// The smaller of the two sizes.
    size: usize,
    files: fn(usize) -> Files,
}

const SHAPES: [Shape; 8] = [
    Shape { title: "sources that include one umbrella header", size: 200, files: umbrella },
    Shape { title: "sources that include one big header", size: 200, files: big_header },
    Shape { title: "folders that each have a config.h", size: 200, files: namesakes },
    Shape { title: "sources that each have their own -D", size: 2000, files: own_defines },
    Shape { title: "headers whose functions one source calls", size: 200, files: library },
    Shape { title: "functions in one chain of calls", size: 2000, files: call_chain },
    Shape { title: "uses of a macro that doubles 40 times", size: 200, files: macro_bomb },
    Shape { title: "changed calls in one file", size: 2000, files: changed_calls },
];

pub fn run(warplight: &Path) -> Result<()> {
    for shape in &SHAPES {
        let sizes = [shape.size, 10 * shape.size];
        table::heading(&format!("Checking {} and {} {}", sizes[0], sizes[1], shape.title));
        let (small, large) = (tempfile::tempdir()?, tempfile::tempdir()?);
        for (root, size) in [small.path(), large.path()].into_iter().zip(sizes) {
            write(root, (shape.files)(size))?;
            let findings = product::check(warplight, root, arguments(root))?;
            let errors = findings.iter().filter(|finding| finding.is_error).count();
            ensure!(errors == size, "{errors} of {size} errors are found");
        }
        let job = |root: &Path| {
            let mut command = Command::new(warplight);
            command.arg("check").args(arguments(root)).current_dir(root);
            Job { command, expected_status: 1 }
        };
        let [one, ten] = cpu_seconds(5, [job(small.path()), job(large.path())])?;
        table::figure("CPU time of the larger", ten * 1e3, "ms");
        table::judged("time against the smaller", ten / one, "times", Target::AtMost(12.0));
        let (one, ten) = (job(small.path()), job(large.path()));
        let (one, ten) = (measure::peak_megabytes(one)?, measure::peak_megabytes(ten)?);
        table::judged("peak memory", ten, "MB", Target::AtMost(200.0));
        table::judged("memory against the smaller", ten / one, "times", Target::AtMost(12.0));
    }
    Ok(())
}

fn write(root: &Path, files: Files) -> Result<()> {
    fs::create_dir(root.join(".git"))?;
    for (name, text) in files {
        let path = root.join(name);
        fs::create_dir_all(path.parent().unwrap_or(root))?;
        fs::write(path, text.replace("ROOT", &root.to_string_lossy()))?;
    }
    Ok(())
}

fn arguments(root: &Path) -> Vec<&'static str> {
    let has_database = root.join("compile_commands.json").exists();
    OPTIONS.into_iter().chain(["-p", "."].into_iter().filter(|_| has_database)).collect()
}

/// A source with one error, which depends on a macro of `header`'s.
fn source(header: &str, index: usize) -> String {
    format!(
        "#include \"{header}\"\n#if FEATURE_{index}\n\
         void stop_{index}() {{ cudaThreadSynchronize(); }}\n#endif\n"
    )
}

fn declarations(index: usize) -> String {
    format!(
        "#ifndef FEATURE_{index}\n#define FEATURE_{index} 1\n#endif\n\
         struct Part{index} {{ int size; }};\nint use_{index}(Part{index} part);\n"
    )
}

fn sources_of(header: &str, size: usize) -> impl Iterator<Item = (String, String)> {
    (0..size).map(move |index| (format!("src/{index}.cu"), source(header, index)))
}

fn umbrella(size: usize) -> Files {
    let part =
        |index| (format!("include/{index}.h"), format!("#pragma once\n{}", declarations(index)));
    let all = (0..size).map(|index| format!("#include \"{index}.h\"\n")).collect();
    (0..size)
        .map(part)
        .chain([("include/all.h".into(), all)])
        .chain(sources_of("all.h", size))
        .collect()
}

fn big_header(size: usize) -> Files {
    let header = ("include/big.h".into(), (0..size).map(declarations).collect());
    sources_of("big.h", size).chain([header]).collect()
}

fn namesakes(size: usize) -> Files {
    let folder = |index| {
        [
            (format!("{index}/include/config.h"), declarations(index)),
            (format!("{index}/src/main.cu"), source("config.h", index)),
        ]
    };
    (0..size).flat_map(folder).collect()
}

fn own_defines(size: usize) -> Files {
    let common: String =
        (0..30).map(|index| format!(" -DCOMMON_{index}=1 -Iinclude/{index}")).collect();
    let entry = |index| {
        let command = format!("nvcc -Iinclude{common} -DFEATURE_{index}=1 -c src/{index}.cu");
        json!({"directory": "ROOT", "file": format!("src/{index}.cu"), "command": command})
            .to_string()
    };
    let database = format!("[{}]", Vec::from_iter((0..size).map(entry)).join(",\n"));
    let header = ("include/common.h".into(), (size..size + 50).map(declarations).collect());
    sources_of("common.h", size)
        .chain([header, ("compile_commands.json".into(), database)])
        .collect()
}

/// A device function that calls `next`, and has an instruction that needs sm_80.
fn device_function(index: usize, next: &str) -> String {
    format!("__device__ void step_{index}() {{ asm volatile(\"cp.async.wait_all;\"); {next} }}\n")
}

fn launched(body: &str) -> String {
    format!("__global__ void kernel() {{\n{body}}}\nint main() {{ kernel<<<1, 1>>>(); }}\n")
}

fn library(size: usize) -> Files {
    let includes: String = (0..size).map(|index| format!("#include \"{index}.cuh\"\n")).collect();
    let calls: String = (0..size).map(|index| format!("step_{index}();\n")).collect();
    let header = |index| (format!("{index}.cuh"), device_function(index, ""));
    (0..size).map(header).chain([("main.cu".into(), includes + &launched(&calls))]).collect()
}

fn call_chain(size: usize) -> Files {
    let before =
        |index: usize| index.checked_sub(1).map_or("".into(), |it| format!("step_{it}();"));
    let chain: String = (0..size).map(|index| device_function(index, &before(index))).collect();
    vec![("chain.cu".into(), chain + &launched(&before(size)))]
}

fn macro_bomb(size: usize) -> Files {
    let level = |level| format!("#define M{}(x) M{level}(x) M{level}(x)\n", level + 1);
    let levels: String = (0..40).map(level).collect();
    let user = |index| format!("void f{index}() {{ M40(Free(0);) cudaThreadExit(); }}\n");
    let users: String = (0..size).map(user).collect();
    vec![("bomb.cu".into(), format!("#define M0(x) cuda##x\n{levels}{users}"))]
}

fn changed_calls(size: usize) -> Files {
    let calls = "cudaMemPrefetchAsync(data, size, device, stream);\n".repeat(size);
    vec![("calls.cu".into(), format!("void f(int device) {{\n{calls}}}\n"))]
}
