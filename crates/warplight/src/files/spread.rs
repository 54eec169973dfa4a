//! Starting a thread on a core of its own.
//!
//! Linux may start a thread on its parent's core although another is idle, and take 10 ms to move
//! it. A tree of 20 MB is done in 50.

use std::thread::{self, Scope};

/// Runs `work` in a new thread, unless the system refuses one.
pub fn try_spawn<'s>(scope: &'s Scope<'s, '_>, work: impl FnOnce() + Send + 's) {
    let leave_parent = way_off_this_core();
    let _ = thread::Builder::new().spawn_scoped(scope, || {
        leave_parent();
        work();
    });
    // If it is queued behind this thread, it must run before it can leave.
    thread::yield_now();
}

/// What moves the thread that calls it off the present core, and leaves it free to come back.
#[cfg(target_os = "linux")]
fn way_off_this_core() -> impl FnOnce() + Send {
    use rustix::thread::{sched_getaffinity, sched_getcpu, sched_setaffinity};

    let taken = sched_getcpu();
    move || {
        let Ok(allowed) = sched_getaffinity(None) else { return };
        let mut others = allowed;
        others.unset(taken);
        let _ = sched_setaffinity(None, &others).and_then(|()| sched_setaffinity(None, &allowed));
    }
}

#[cfg(not(target_os = "linux"))]
fn way_off_this_core() -> impl FnOnce() + Send {
    || ()
}
