//! A bar for each ratio, on a logarithmic axis.

use std::fmt::{Error, Write};

use quick_xml::escape::escape;
use syclone_conformance::figures::rounded;

use crate::goals;
use crate::table::Table;

const ROW_HEIGHT: usize = 18;
const TOP: usize = 56;
const SERIES: [(&str, &str); 2] = [("native kernels", "#1f6fb2"), ("SPIR-V kernels", "#e08a1e")];

fn x_of(ratio: f64) -> f64 {
    350.0 + 120.0 * ratio.clamp(0.5, 1e4).log10()
}

pub fn draw(table: &Table) -> Result<String, Error> {
    let (bottom, mut svg) = (TOP + table.rows.len() * ROW_HEIGHT, String::new());
    let size = format!(r#"width="900" height="{}""#, bottom + 10);
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">"#
    )?;
    writeln!(svg, r#"<rect {size} fill="white"/>"#)?;
    writeln!(svg, r#"<text x="10" y="20">The peer's time over Syclone's. A black tick is the goal.</text>"#)?;
    for (x, (name, color)) in [600, 720].into_iter().zip(SERIES) {
        writeln!(svg, r#"<text x="{x}" y="20" fill="{color}">■ {name}</text>"#)?;
    }
    for ratio in [1.0, 2.0, 10.0, 100.0, 1e3, 1e4] {
        let x = x_of(ratio);
        writeln!(svg, r#"<path d="M{x:.0} {TOP}V{bottom}" stroke="silver"/>"#)?;
        writeln!(svg, r#"<text x="{x:.0}" y="{}" text-anchor="middle">{ratio}×</text>"#, TOP - 8)?;
    }
    for (row, y) in table.rows.iter().zip((TOP..).step_by(ROW_HEIGHT)) {
        let (name, baseline, origin) = (escape(&row.name), y + 13, x_of(1.0));
        writeln!(svg, r#"<text x="300" y="{baseline}" text-anchor="end">{name}</text>"#)?;
        for ((ratio, (_, color)), middle) in row.ratios().into_iter().zip(SERIES).zip([y + 5, y + 12]) {
            let x = x_of(ratio.unwrap_or(1.0));
            writeln!(svg, r#"<path d="M{origin} {middle}H{x:.1}" stroke="{color}" stroke-width="6"/>"#)?;
        }
        writeln!(svg, r#"<path d="M{:.1} {}v15" stroke="black"/>"#, x_of(goals::ratio(&row.name)), y + 1)?;
        let ratios = || row.ratios().into_iter().flatten();
        let (x, label) = (
            x_of(ratios().fold(goals::ratio(&row.name).max(1.0), f64::max)) + 6.0,
            ratios().reduce(f64::min),
        );
        writeln!(
            svg,
            r#"<text x="{x:.0}" y="{baseline}">{}</text>"#,
            label.map(rounded).unwrap_or_default()
        )?;
    }
    Ok(svg + "</svg>\n")
}
