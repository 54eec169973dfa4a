//! Running jobs in parallel, with their output in order and memory bounded.
//!
//! The oldest unfinished job has the turn, and writes straight through. The others collect their
//! output. One that finishes early leaves it to be written when its turn comes; once they hold
//! too much, they wait. There is no thread but the workers, and the caller is one of them.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::Result;

use super::supply::Supply;
use super::{lock, spread};
use crate::report::{self, Status};
use crate::terminal;

/// How much input and output the jobs that run ahead may hold. A larger file is not read until its
/// turn, so only one is ever in memory.
const BUDGET: usize = 8 << 20;
/// About how much memory a finished job takes besides its output.
const JOB_COST: usize = 256;

/// Runs `work` on each item, reports its errors in order, and flushes `out`. It stops early
/// only if `out` fails, which is an error unless its reader has gone away.
pub fn run<T: Send>(
    items: impl Iterator<Item = T> + Send,
    threads: usize,
    out: &mut (dyn Write + Send),
    work: impl Fn(T, &mut Turn) -> Result<()> + Sync,
) -> io::Result<Status> {
    let items = Supply::new(items.enumerate());
    let state = State {
        out,
        turn: 0,
        finished: BTreeMap::new(),
        held: 0,
        waiting: 0,
        status: Status::Success,
        outcome: Ok(()),
    };
    let queue = Queue { state: Mutex::new(state), changed: Condvar::new() };
    let worker = || {
        while let Some((index, item)) = items.take() {
            let mut turn = Turn { queue: &queue, index, reserved: 0, held: Vec::new() };
            let result = work(item, &mut turn);
            if !turn.finish(result) {
                break;
            }
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system refuses a thread, the others do its share.
            spread::try_spawn(scope, worker);
        }
        worker();
    });
    let state = queue.state.into_inner().unwrap_or_else(PoisonError::into_inner);
    terminal::ignore_closed(state.outcome.and_then(|()| state.out.flush())).map(|()| state.status)
}

/// One job's place in the output.
pub struct Turn<'q, 'o> {
    queue: &'q Queue<'o>,
    index: usize,
    reserved: usize,
    held: Vec<u8>,
}

impl<'q, 'o> Turn<'q, 'o> {
    /// Blocks until the job may hold `len` bytes of input. Of an unknown length, that is in its turn.
    pub fn reserve(&mut self, len: Option<u64>) {
        let len = len.and_then(|len| len.try_into().ok()).unwrap_or(usize::MAX);
        let mut state = self.wait_for_room(len);
        if state.turn != self.index && state.has_room(len) {
            state.held += len;
            self.reserved += len;
        }
    }

    /// Blocks until it has the turn, or `len` more bytes may be held.
    fn wait_for_room(&self, len: usize) -> MutexGuard<'q, State<'o>> {
        self.queue.wait_until(|state| state.turn == self.index || state.has_room(len))
    }

    /// Hands in the job, and returns whether to go on with another.
    fn finish(&mut self, result: Result<()>) -> bool {
        let job = Finished { output: std::mem::take(&mut self.held), result };
        let mut state = self.wait_for_room(JOB_COST);
        state.held = state.held + JOB_COST - self.reserved;
        state.finished.insert(self.index, job);
        state.write_finished();
        self.queue.wake(&state);
        state.outcome.is_ok()
    }
}

impl Write for Turn<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut state = self.wait_for_room(bytes.len());
        if state.turn == self.index {
            if self.reserved > 0 || !self.held.is_empty() {
                state.held -= std::mem::take(&mut self.reserved);
                state.release(std::mem::take(&mut self.held));
                self.queue.wake(&state);
            }
            state.write(bytes);
        }
        if let Err(error) = &state.outcome {
            return Err(error.kind().into());
        }
        if state.turn != self.index {
            state.held += bytes.len();
            drop(state);
            self.held.extend_from_slice(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Without this, a job that panicked would leave the others waiting for ever.
impl Drop for Turn<'_, '_> {
    fn drop(&mut self) {
        if thread::panicking() {
            lock(&self.queue.state).outcome = Err(io::ErrorKind::Other.into());
            self.queue.changed.notify_all();
        }
    }
}

struct Queue<'o> {
    state: Mutex<State<'o>>,
    changed: Condvar,
}

impl<'o> Queue<'o> {
    /// Blocks until `ready` holds or the output has failed.
    fn wait_until(&self, ready: impl Fn(&State) -> bool) -> MutexGuard<'_, State<'o>> {
        let mut state = lock(&self.state);
        state.waiting += 1;
        let woken = self.changed.wait_while(state, |state| state.outcome.is_ok() && !ready(state));
        let mut state = woken.unwrap_or_else(PoisonError::into_inner);
        state.waiting -= 1;
        state
    }

    fn wake(&self, state: &State) {
        // Waking nobody would still cost a system call for each file.
        if state.waiting > 0 {
            self.changed.notify_all();
        }
    }
}

struct State<'o> {
    out: &'o mut (dyn Write + Send),
    /// The index of the oldest job whose output is not all written.
    turn: usize,
    finished: BTreeMap<usize, Finished>,
    /// How much of the [`BUDGET`] is taken.
    held: usize,
    /// How many jobs wait for a change.
    waiting: usize,
    status: Status,
    /// What became of the output.
    outcome: io::Result<()>,
}

impl State<'_> {
    fn has_room(&self, len: usize) -> bool {
        self.held.saturating_add(len) <= BUDGET
    }

    fn write_finished(&mut self) {
        while let Some(job) = self.finished.remove(&self.turn) {
            self.turn += 1;
            self.held -= JOB_COST;
            self.release(job.output);
            if let (Err(error), Ok(())) = (job.result, &self.outcome) {
                // In a terminal, the message belongs after the output of the files before it.
                self.outcome = self.out.flush();
                self.status = self.status.max(report::failure(&error));
            }
        }
    }

    /// Writes `output`, which was held.
    fn release(&mut self, output: Vec<u8>) {
        self.held -= output.len();
        self.write(&output);
    }

    fn write(&mut self, bytes: &[u8]) {
        if self.outcome.is_ok()
            && let Err(error) = self.out.write_all(bytes)
        {
            self.outcome = Err(error);
        }
    }
}

struct Finished {
    output: Vec<u8>,
    result: Result<()>,
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;

    #[test]
    fn output_is_in_order_whatever_its_size() {
        let output = |job: u8| vec![job; [0, 10, 70_000, BUDGET + 1][usize::from(job % 7 % 4)]];
        let mut out = Vec::new();
        let status = run(0..30, 4, &mut out, |job, turn| {
            turn.reserve(Some(u64::from(job) * 300_000));
            Ok(output(job).chunks(50_000).try_for_each(|chunk| turn.write_all(chunk))?)
        });
        assert_eq!(status.unwrap(), Status::Success);
        assert!(out == (0..30).map(output).collect::<Vec<_>>().concat());
    }

    #[test]
    fn jobs_cannot_run_far_ahead_of_a_slow_one() {
        let started = AtomicUsize::new(0);
        let status = run(0..100, 2, &mut io::sink(), |job, turn| {
            started.fetch_add(1, Ordering::Relaxed);
            if job == 0 {
                thread::sleep(Duration::from_millis(100));
                assert!(started.load(Ordering::Relaxed) <= 6);
            }
            Ok(turn.write_all(&vec![0; BUDGET / 4])?)
        });
        assert_eq!((status.unwrap(), started.into_inner()), (Status::Success, 100));
    }

    #[test]
    fn only_input_that_fits_is_read_before_its_turn() {
        for (len, runs_ahead) in [(Some(0), true), (Some(BUDGET as u64 + 1), false), (None, false)]
        {
            let (has_read, told) = mpsc::channel();
            let told = Mutex::new(told);
            let status = run(0..2, 2, &mut io::sink(), |job, turn| {
                if job == 0 {
                    let patience = Duration::from_millis(if runs_ahead { 60_000 } else { 100 });
                    assert_eq!(lock(&told).recv_timeout(patience).is_ok(), runs_ahead, "{len:?}");
                } else {
                    turn.reserve(len);
                    has_read.send(())?;
                }
                Ok(())
            });
            assert_eq!(status.unwrap(), Status::Success);
        }
    }

    #[test]
    fn a_full_output_ends_even_endless_work() {
        let mut out = &mut [0; 100][..];
        let result = run(0_u64.., 3, &mut out, |_, turn| Ok(turn.write_all(b"line\n")?));
        assert_eq!(result.unwrap_err().kind(), io::ErrorKind::WriteZero);
    }
}
