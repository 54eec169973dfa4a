//! How long other people's syntax files take to read.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::measure::{self, Job};
use super::table::{self, Target};
use crate::conformance::readers::collections;

const MAX_MILLISECONDS: Target = Target::AtMost(100.0);

pub fn run(warplight: &Path) -> Result<()> {
    for (name, files) in collections::all()? {
        table::heading(&format!("Syntax files: {name}, {} files (CPU time)", files.len()));
        let mut times = [Vec::new(), Vec::new()];
        for file in &files {
            let audit = |flags: &[&str]| -> Result<Job> {
                let mut command = Command::new(warplight);
                command.arg("audit").arg(file).args(flags);
                Job::with_any_findings(command)
            };
            let time = |runs| measure::cpu_seconds(runs, [audit(&["--words"])?, audit(&[])?]);
            // Only the slow ones are worth the runs that steady a figure.
            let seconds = time(1).and_then(|it| if it[0] > 0.02 { time(10) } else { Ok(it) })?;
            times.iter_mut().zip(seconds).for_each(|(all, it)| all.push((1e3 * it, file)));
        }
        for (task, mut times) in ["reading", "audit"].into_iter().zip(times) {
            times.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (median, (slowest, file)) = (times[times.len() / 2].0, times[times.len() - 1]);
            let file = file.file_name().unwrap_or_default().display();
            table::figure(&format!("{task}, median"), median, "ms");
            let label = format!("{task}, slowest: {file}");
            match task {
                "reading" => table::judged(&label, slowest, "ms", MAX_MILLISECONDS),
                _ => table::figure(&label, slowest, "ms"),
            }
        }
    }
    Ok(())
}
