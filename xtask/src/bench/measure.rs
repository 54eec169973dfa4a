//! What a command costs: CPU time, peak memory and instructions. Its output is thrown away.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{array, fs};

use anyhow::{Context, Result};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

use crate::{process, tools, workspace};

/// Once a job has had this much CPU time, and two runs, it is not repeated.
const BUDGET: Duration = Duration::from_secs(3);
/// Neighbouring runs share the machine's mood, so a ratio is the median of this many pairs of them.
const PAIRS: usize = 21;

/// A command to measure. A run that ends with another status than expected is an error, since
/// failing is quick.
pub struct Job {
    pub command: Command,
    pub expected_status: i32,
}

impl From<Command> for Job {
    fn from(command: Command) -> Self {
        Self { command, expected_status: 0 }
    }
}

/// The least CPU time in seconds, user and system, of up to `runs` runs of each job.
///
/// The jobs take turns, so that a busy spell on the machine slows them all alike. No other thread
/// may run a program meanwhile, or that is counted too.
pub fn cpu_seconds<const N: usize>(runs: usize, jobs: [impl Into<Job>; N]) -> Result<[f64; N]> {
    let mut jobs = jobs.map(|job| (job.into(), Vec::new()));
    for _ in 0..runs {
        for (job, times) in &mut jobs {
            if times.len() < 2 || times.iter().sum::<Duration>() < BUDGET {
                let before = cpu_time_of_children()?;
                job.run()?;
                times.push(cpu_time_of_children()? - before);
            }
        }
    }
    Ok(jobs.map(|(_, times)| times.iter().min().map_or(f64::NAN, Duration::as_secs_f64)))
}

/// How many times sooner `command` ends on two cores than on one, and the same for two copies of it that
/// share nothing, which is the most that the machine gives. This alone needs an idle machine.
pub fn speed_up_on_two_cores(command: &Command) -> Result<[f64; 2]> {
    let run_on = |cores: &str| {
        let mut pinned = Command::new("taskset");
        pinned.args(["--cpu-list", cores]).arg(command.get_program()).args(command.get_args());
        Job::from(pinned).run()
    };
    let seconds = |work: &dyn Fn() -> Result<()>| {
        let start = Instant::now();
        work().map(|()| start.elapsed().as_secs_f64())
    };
    let both_apart = || {
        let (first, second) = rayon::join(|| run_on("0"), || run_on("1"));
        first.and(second)
    };
    let (mut together, mut apart) = (Vec::new(), Vec::new());
    for _ in 0..PAIRS {
        let alone = seconds(&|| run_on("0"))?;
        together.push(alone / seconds(&|| run_on("0,1"))?);
        apart.push(2.0 * alone / seconds(&both_apart)?);
    }
    Ok([together, apart].map(median))
}

/// The CPU time of the first of `jobs` over that of the second.
pub fn cpu_ratio<J: Into<Job>>(jobs: impl Fn() -> [J; 2]) -> Result<f64> {
    medians(jobs, |[first, second]| [first / second]).map(|[ratio]| ratio)
}

/// The medians of the `figures` that each round of `jobs` gives from their CPU times in seconds.
pub fn medians<J: Into<Job>, const N: usize, const M: usize>(
    jobs: impl Fn() -> [J; N],
    figures: impl Fn([f64; N]) -> [f64; M],
) -> Result<[f64; M]> {
    let rounds = (0..PAIRS).map(|_| cpu_seconds(1, jobs()).map(&figures));
    let rounds = rounds.collect::<Result<Vec<_>>>()?;
    Ok(array::from_fn(|index| median(rounds.iter().map(|round| round[index]).collect())))
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The most memory that the job has resident at once, in MB.
pub fn peak_megabytes(job: impl Into<Job>) -> Result<f64> {
    // A child inherits its parent's peak, so it needs a smaller parent than this program.
    tools::debian(&["time"])?;
    let log = tempfile::NamedTempFile::new()?;
    let output = format!("--output={}", log.path().display());
    job.into().under("time", &["--quiet", "--format=%M", &output]).run()?;
    Ok(workspace::read(log.path())?.trim().parse::<f64>()? * 1024.0 / 1e6)
}

/// The instructions that the job executes, counted by cachegrind.
pub fn instructions(job: impl Into<Job>) -> Result<f64> {
    tools::debian(&["valgrind"])?;
    let log = tempfile::NamedTempFile::new()?;
    let output = format!("--cachegrind-out-file={}", log.path().display());
    job.into().under("valgrind", &["--tool=cachegrind", "--cache-sim=no", &output]).run()?;
    let log = workspace::read(log.path())?;
    let total = log.lines().find_map(|line| line.strip_prefix("summary: "));
    Ok(total.context("cachegrind gave no total")?.trim().parse()?)
}

/// The size of `file` in MB.
pub fn megabytes(file: &Path) -> Result<f64> {
    Ok(fs::metadata(file)?.len() as f64 / 1e6)
}

/// The `N` numbers that a program has `printed`, with white space between them.
pub fn figures<const N: usize>(printed: &str) -> Result<[f64; N]> {
    let numbers: Option<Vec<f64>> = printed.split_whitespace().map(|it| it.parse().ok()).collect();
    let figures = numbers.and_then(|numbers| numbers.try_into().ok());
    figures.with_context(|| format!("expected {N} numbers, and found `{printed}`"))
}

impl Job {
    /// A command that may have findings. It is run once, to learn its status. Whether they are right
    /// is for conformance to judge.
    pub fn with_any_findings(mut command: Command) -> Result<Self> {
        let has_findings = process::output(&mut command)?.status.code() == Some(1);
        Ok(Self { command, expected_status: has_findings.into() })
    }

    fn run(&mut self) -> Result<()> {
        process::ending_with(&[self.expected_status], self.command.stdout(Stdio::null())).map(drop)
    }

    /// This job, run by `program`.
    fn under(self, program: &str, arguments: &[impl AsRef<OsStr>]) -> Self {
        let mut command = Command::new(program);
        command.args(arguments).arg(self.command.get_program()).args(self.command.get_args());
        command.envs(self.command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        if let Some(directory) = self.command.get_current_dir() {
            command.current_dir(directory);
        }
        Self { command, ..self }
    }
}

fn cpu_time_of_children() -> Result<Duration> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let microseconds = (usage.user_time() + usage.system_time()).num_microseconds();
    Ok(Duration::from_micros(microseconds.try_into()?))
}
