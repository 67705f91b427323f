//! What each row should reach, and where its floor is.

/// The peer's time over ours, by the start of a row's name. The first match counts.
const RATIOS: [(&str, f64); 18] = [
    ("burst, in order", 2.0),
    ("burst, out of order", 2.0),
    ("heat equation", 2.0),
    ("conjugate gradients", 2.0),
    ("burst through a buffer", 1.5),
    ("burst, profiling", 1.3),
    ("8 threads", 4.0),
    ("make a queue", 1.5),
    ("make, write and drop a buffer of 4 MiB", 3.0),
    ("allocate and free 4 KiB, device", 5.0),
    ("allocate and free 4 KiB, shared", 20.0),
    ("allocate and free 4 KiB, host", 500.0),
    ("allocate and free 256 MiB, device", 20.0),
    ("allocate and free 256 MiB, host", 100.0),
    ("copy 256 MiB from pageable", 4.0),
    ("copy 256 MiB to pageable", 2.5),
    ("fill 256 MiB with 4 bytes", PARITY),
    ("fill 256 MiB", 180.0),
];

const PARITY: f64 = 0.97;

/// The row of `syclone-bench` in which the bare driver does the same work, or the least that it could.
const FLOORS: [(&str, &str); 10] = [
    ("burst", "launch with no event"),
    ("8 threads", "launch from 8 threads, a queue each"),
    ("launch and wait", "launch and wait"),
    ("make a queue", "launch and wait"),
    ("copy 4 bytes from", "copy 4 bytes from pinned memory, and wait"),
    ("copy 4 bytes to", "copy 4 bytes to pinned memory, and wait"),
    ("copy 256 MiB from", "copy 256 MiB from pinned memory, and wait"),
    ("copy 256 MiB to", "copy 256 MiB to pinned memory, and wait"),
    ("fill 256 MiB", "fill 256 MiB, width 4, aligned"),
    ("100,000 live events", "launch with no event"),
];

fn look_up<T: Copy>(table: &[(&str, T)], row: &str) -> Option<T> {
    table.iter().find(|(start, _)| row.starts_with(start)).map(|&(_, value)| value)
}

pub fn ratio(row: &str) -> f64 {
    look_up(&RATIOS, row).unwrap_or(PARITY)
}

pub fn floor(row: &str) -> Option<&'static str> {
    look_up(&FLOORS, row)
}
