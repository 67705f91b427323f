//! The SYCL runtime's own variables, which can hide Syclone's devices.

use std::env;

use super::Report;
use crate::pi;
use crate::plugin::{Device, SPIRV, Survey};
use crate::toolkit::Toolkit;

const SELECTOR: &str = "ONEAPI_DEVICE_SELECTOR";

/// `targets` are the program's, if they are known. `installed` is the toolkit that has the plugin.
pub fn check(survey: &Survey, targets: &[&str], installed: Option<&Toolkit>, report: &mut Report) {
    let text = |name| env::var(name).ok().filter(|value| !value.is_empty());
    if text("SYCL_DEVICE_ALLOWLIST").is_some_and(|list| !list.contains("Syclone")) {
        let advice = "unset it, or append `|PlatformVersion:{{.*Syclone.*}}`";
        report.note("selector", format_args!("SYCL_DEVICE_ALLOWLIST may hide Syclone's devices: {advice}"));
    }
    if installed.is_some_and(|toolkit| !toolkit.speaks_pi()) && text("UR_ADAPTERS_FORCE_LOAD").is_some() {
        let advice = "unset it, or start programs with `syclone run --`";
        report.note("selector", format_args!("UR_ADAPTERS_FORCE_LOAD ends the search for plugins: {advice}"));
    }

    let Some(selector) = text(SELECTOR) else { return };
    if selector.split(';').any(|term| !term.is_empty() && !term.contains(':')) {
        let advice = "write terms such as '*:gpu' or 'cuda:0', with `;` between them";
        return report.fail("selector", format_args!("{SELECTOR}={selector} is malformed: {advice}"));
    }
    let mut wanted: Vec<_> = survey.devices.iter().flat_map(|device| labels(device, targets)).collect();
    wanted.sort_unstable();
    wanted.dedup();
    let Some((label, kind)) = wanted.first() else { return };
    let opens_plugin = |toolkit: &Toolkit| {
        if toolkit.speaks_pi() {
            return pi::opening_plugin(&selector).is_none();
        }
        let by_name = [("cuda", "gpu"), ("hip", "gpu"), ("native_cpu", "cpu")];
        text("UR_LOADER_PRELOAD_FILTER").is_some_and(|filter| filter == "0")
            || by_name.iter().any(|(label, kind)| admits(&selector, label, kind))
    };
    if !wanted.iter().any(|(label, kind)| admits(&selector, label, kind)) {
        let advice = format!("unset it, or set it to '{label}:{kind}'");
        report.fail(
            "selector",
            format_args!("{SELECTOR}={selector} hides every device that would do: {advice}"),
        );
    } else if !installed.is_none_or(opens_plugin) {
        let advice = "start programs with `syclone run --`, or write `*` for the backend";
        report
            .fail("selector", format_args!("{SELECTOR}={selector} keeps the plugin from loading: {advice}"));
    } else {
        report.pass("selector", format_args!("{SELECTOR}={selector}"));
    }
}

/// The label and the type under which a device runs each of the targets.
fn labels<'a>(device: &'a Device, targets: &[&str]) -> impl Iterator<Item = (&'a str, &'a str)> {
    let kind = if device.is_cpu() { "cpu" } else { "gpu" };
    let usable =
        device.kernels.iter().filter(|target| targets.is_empty() || targets.contains(&target.as_str()));
    usable.map(move |target| (if target == SPIRV { "opencl" } else { &device.backend }, kind))
}

/// Whether a selector can leave a device of this label and type. A number may mean any device.
fn admits(selector: &str, label: &str, kind: &str) -> bool {
    let selector = selector.to_lowercase();
    let terms = selector.split(';').filter_map(|term| term.trim().split_once(':'));
    let (discarding, accepting): (Vec<_>, Vec<_>) = terms.partition(|(backend, _)| backend.starts_with('!'));
    let names = |&(backend, devices): &(&str, &str), by_number: bool| {
        let is_ours =
            |device: &str| ["*", kind].contains(&device) || by_number && device.parse::<u32>().is_ok();
        ["*", label].contains(&backend.trim_start_matches('!'))
            && devices.split(',').map(str::trim).any(is_ours)
    };
    (accepting.is_empty() || accepting.iter().any(|term| names(term, true)))
        && !discarding.iter().any(|term| names(term, false))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_selector_is_read_as_the_runtime_reads_it() {
        for selector in ["*:*", "opencl:gpu", "cuda:*;OpenCL:cpu,gpu", "*:1", "!cuda:*", "*:*;!opencl:0"] {
            assert!(admits(selector, "opencl", "gpu"), "{selector}");
        }
        for selector in ["cuda:*", "level_zero:gpu", "*:cpu", "!opencl:*", "*:*;!*:gpu"] {
            assert!(!admits(selector, "opencl", "gpu"), "{selector}");
        }
    }
}
