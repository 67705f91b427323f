//! Results, as text and as JUnit XML.

use std::time::Duration;
use std::{fmt, io};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

/// A traced case writes thousands of lines, and the cause of a failure is at the end.
const LINES_SHOWN: usize = 20;

pub enum Verdict {
    Passed,
    Skipped(String),
    Failed { cause: String, output: String },
}

pub struct Record {
    pub name: &'static str,
    pub verdict: Verdict,
    pub time: Duration,
}

fn last_lines(output: &str) -> Vec<&str> {
    let mut lines: Vec<_> = output.lines().filter(|line| !line.is_empty()).collect();
    lines.split_off(lines.len().saturating_sub(LINES_SHOWN))
}

impl fmt::Display for Record {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.verdict {
            Verdict::Passed => write!(formatter, "pass {} ({:.2} s)", self.name, self.time.as_secs_f64()),
            Verdict::Skipped(reason) => write!(formatter, "skip {}: {reason}", self.name),
            Verdict::Failed { cause, output } => {
                write!(formatter, "FAIL {}: {cause}", self.name)?;
                last_lines(output).iter().try_for_each(|line| write!(formatter, "\n     {line}"))
            }
        }
    }
}

#[derive(Default)]
pub struct Totals {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
}

impl Totals {
    pub fn of<'a>(records: impl IntoIterator<Item = &'a Record>) -> Self {
        let mut totals = Self::default();
        for record in records {
            match record.verdict {
                Verdict::Passed => totals.passed += 1,
                Verdict::Failed { .. } => totals.failed += 1,
                Verdict::Skipped(_) => totals.skipped += 1,
            }
        }
        totals
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} passed, {} failed, {} skipped", self.passed, self.failed, self.skipped)
    }
}

/// XML has no way to write most control characters.
fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', " ")
}

/// One `testsuite` for each device.
pub fn write_junit(file: impl io::Write, suites: &[(String, Vec<Record>)]) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(file, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").write_inner_content(|xml| {
        suites.iter().try_for_each(|(device, records)| {
            let totals = Totals::of(records);
            xml.create_element("testsuite")
                .with_attribute(("name", &*printable(device)))
                .with_attribute(("tests", &*records.len().to_string()))
                .with_attribute(("failures", &*totals.failed.to_string()))
                .with_attribute(("skipped", &*totals.skipped.to_string()))
                .write_inner_content(|xml| records.iter().try_for_each(|record| write_case(xml, record)))
                .map(drop)
        })
    })?;
    Ok(())
}

fn write_case(xml: &mut Writer<impl io::Write>, record: &Record) -> io::Result<()> {
    let (class, name) = record.name.split_once("::").unwrap_or_default();
    let time = format!("{:.3}", record.time.as_secs_f64());
    let case = xml.create_element("testcase").with_attributes([
        ("classname", class),
        ("name", name),
        ("time", &time),
    ]);
    let (tag, message, text) = match &record.verdict {
        Verdict::Passed => return case.write_empty().map(drop),
        Verdict::Skipped(reason) => ("skipped", reason, String::new()),
        Verdict::Failed { cause, output } => ("failure", cause, last_lines(output).join("\n")),
    };
    case.write_inner_content(|xml| {
        let detail = xml.create_element(tag).with_attribute(("message", &*printable(message)));
        detail.write_text_content(BytesText::new(&printable(&text))).map(drop)
    })
    .map(drop)
}
