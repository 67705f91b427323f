//! The times of all runs, by row and column.

use std::fmt;

use syclone_conformance::figures::{median, rounded};

use crate::{Column, goals};

#[derive(Default)]
pub struct Table {
    pub rows: Vec<Row>,
}

pub struct Row {
    pub name: String,
    times: [Vec<f64>; 4],
}

impl Row {
    fn time(&self, column: Column) -> Option<f64> {
        median(self.times[column as usize].clone())
    }

    /// The peer's time over ours, with native and with SPIR-V kernels.
    pub fn ratios(&self) -> [Option<f64>; 2] {
        [Column::Native, Column::SpirV].map(|ours| Some(self.time(Column::Peer)? / self.time(ours)?))
    }

    fn meets_goal(&self) -> bool {
        self.ratios().iter().all(|ratio| ratio.is_some_and(|ratio| ratio >= goals::ratio(&self.name)))
    }
}

impl Table {
    /// Takes the benchmark's lines of microseconds, a tab and a name.
    pub fn add_run(&mut self, column: Column, output: &str) {
        for (time, name) in output.lines().filter_map(|line| line.split_once('\t')) {
            let index = self.rows.iter().position(|row| row.name == name).unwrap_or_else(|| {
                self.rows.push(Row { name: name.into(), times: Default::default() });
                self.rows.len() - 1
            });
            self.rows[index].times[column as usize].extend(time.parse::<f64>());
        }
    }

    /// Takes the driver's column from the table that `syclone-bench` prints.
    pub fn add_floors(&mut self, output: &str) {
        for row in &mut self.rows {
            let is_floor = |cells: &Vec<&str>| cells.len() > 3 && Some(cells[1]) == goals::floor(&row.name);
            let cells = output.lines().map(|line| line.split('|').map(str::trim).collect()).find(is_floor);
            row.times[Column::Driver as usize].extend(cells.and_then(|cells| cells[3].parse::<f64>().ok()));
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            out,
            "| work | driver, µs | peer, µs | native, µs | SPIR-V, µs | ratio, native | ratio, SPIR-V | goal |"
        )?;
        writeln!(out, "|---|--:|--:|--:|--:|--:|--:|--:|")?;
        for row in &self.rows {
            let times =
                [Column::Driver, Column::Peer, Column::Native, Column::SpirV].map(|column| row.time(column));
            let cells: Vec<_> = times
                .into_iter()
                .chain(row.ratios())
                .map(|cell| cell.map(rounded).unwrap_or_default())
                .collect();
            let verdict = if row.meets_goal() { "" } else { ", missed" };
            writeln!(out, "| {} | {} | {}{verdict} |", row.name, cells.join(" | "), goals::ratio(&row.name))?;
        }
        let met = self.rows.iter().filter(|row| row.meets_goal()).count();
        writeln!(out, "\n{met} of {} rows meet their goal.", self.rows.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_has_medians_its_floor_and_a_verdict_on_both_ratios() {
        let mut table = Table::default();
        for time in ["9", "5", "4"] {
            table.add_run(Column::Peer, &format!("{time}\tburst, in order\nnoise\n"));
        }
        table.add_run(Column::Native, "2\tburst, in order\n");
        table.add_run(Column::SpirV, "4\tburst, in order\n");
        table.add_floors("H100\n\n| launch with no event | 1.1 | 3.5 | 0.31 |\n");
        let expected =
            "| burst, in order | 3.50 | 5.00 | 2.00 | 4.00 | 2.50 | 1.25 | 2, missed |\n\n0 of 1 rows";
        assert!(table.to_string().contains(expected), "{table}");
    }
}
