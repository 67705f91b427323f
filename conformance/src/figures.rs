//! Arithmetic that the benchmarks share.

pub fn median(mut times: Vec<f64>) -> Option<f64> {
    times.sort_by(f64::total_cmp);
    times.get(times.len() / 2).copied()
}

/// To three significant digits, or to a whole number.
pub fn rounded(figure: f64) -> String {
    format!("{figure:.*}", (2.0 - figure.log10().floor()).clamp(0.0, 3.0) as usize)
}
