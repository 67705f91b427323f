//! Tries every interleaving of the runtime's one protocol that has no lock.

#[path = "../src/runtime/stream/activity.rs"]
mod activity;

use std::sync::Arc;

use activity::Activity;
use shuttle::sync::atomic::{AtomicBool, AtomicU8, Ordering};

#[test]
fn a_context_never_seems_idle_after_a_submission() {
    let model = || {
        let shared = Arc::new((Activity::default(), [AtomicBool::new(false), AtomicBool::new(false)]));
        let submitters = [0, 1].map(|stream| {
            let shared = Arc::clone(&shared);
            shuttle::thread::spawn(move || {
                let (activity, has_work) = &*shared;
                has_work[stream].store(true, Ordering::SeqCst);
                activity.note();
                assert!(!activity.is_idle());
            })
        });
        let (activity, has_work) = &*shared;
        activity.check(|| !has_work.iter().any(|stream| stream.load(Ordering::SeqCst)));
        submitters.into_iter().for_each(|submitter| submitter.join().unwrap());
        assert!(!activity.is_idle());
    };
    shuttle::check_random_with_seed(model, 1, 20_000);
}
