//! `syclone install` and `uninstall`: links to the plugin in a toolkit, and nothing else.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::plugin::Plugin;
use crate::run::find_plugin;
use crate::toolkit::{Occupant, Toolkit};

#[derive(clap::Args)]
pub struct Place {
    /// The toolkit's folder, its compiler, or a program that uses it [default: the one in this environment]
    toolkit: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    place: Place,
    /// Set other CUDA and HIP plugins aside, until `syclone uninstall` puts them back
    #[arg(long)]
    force: bool,
}

impl Place {
    fn find(&self) -> Result<Toolkit> {
        match &self.toolkit {
            Some(path) => Toolkit::at(path)?.with_context(|| {
                format!("{} is no SYCL toolkit: name the folder that holds libsycl.so", path.display())
            }),
            None => {
                Toolkit::of_environment(&find_plugin()?)?.context("found no SYCL toolkit: name its folder")
            }
        }
    }
}

/// A change to the toolkit. All are planned before any is made, so a refusal leaves it as it was.
enum Change {
    Link { name: PathBuf, target: PathBuf },
    Remove(PathBuf),
    Move { from: PathBuf, to: PathBuf },
}

pub fn install(options: &Options) -> Result<()> {
    let (plugin, toolkit) = (Plugin::open()?, options.place.find()?);
    toolkit.release(&plugin)?;
    let mut changes = Vec::new();
    for slot in toolkit.slots() {
        let (name, aside) = (slot.path.clone(), aside(&slot.path));
        match Occupant::of(&name)? {
            Occupant::Nothing => {}
            Occupant::OurLink(target) if target == plugin.path => continue,
            Occupant::OurLink(_) => changes.push(Change::Remove(name.clone())),
            Occupant::OurFile if name.with_file_name("libsyclone.so") == plugin.path => continue,
            Occupant::Other if slot.is_optional => continue,
            occupant @ (Occupant::OurFile | Occupant::Other) => {
                let what = if occupant == Occupant::Other { "plugin" } else { "copy of Syclone" };
                ensure!(options.force, "{} is another {what}: --force sets it aside", name.display());
                ensure!(!is_there(&aside), "{} is in the way: move or delete it", aside.display());
                changes.push(Change::Move { from: name.clone(), to: aside });
            }
        }
        changes.push(Change::Link { name, target: plugin.path.clone() });
    }
    make(&changes, &toolkit, "already installed")
}

pub fn uninstall(place: &Place) -> Result<()> {
    let toolkit = place.find()?;
    let mut changes = Vec::new();
    for slot in toolkit.slots() {
        let (name, aside) = (slot.path.clone(), aside(&slot.path));
        match Occupant::of(&name)? {
            Occupant::Nothing => {}
            Occupant::OurLink(_) => changes.push(Change::Remove(name.clone())),
            Occupant::OurFile => {
                bail!(
                    "{} is not from `syclone install`: run `pip uninstall syclone`, or delete it",
                    name.display()
                )
            }
            Occupant::Other => continue,
        }
        changes.extend(is_there(&aside).then_some(Change::Move { from: aside, to: name }));
    }
    make(&changes, &toolkit, "not installed")
}

fn make(changes: &[Change], toolkit: &Toolkit, reason_for_none: &str) -> Result<()> {
    let folder = toolkit.folder();
    // A closed pipe must not leave the job half done.
    let say = |text: String| drop(writeln!(io::stdout(), "{text}"));
    if changes.is_empty() {
        say(format!("Syclone is {reason_for_none} in {}", folder.display()));
    }
    for change in changes {
        let (result, text) = match change {
            Change::Link { name, target } => {
                (symlink(target, name), format!("linked {} to {}", name.display(), target.display()))
            }
            Change::Remove(name) => (fs::remove_file(name), format!("removed {}", name.display())),
            Change::Move { from, to } => {
                (fs::rename(from, to), format!("moved {} to {}", from.display(), to.display()))
            }
        };
        result.with_context(|| {
            format!(
                "cannot write {} (ask its owner, or use `syclone run`, which writes nothing there)",
                folder.display()
            )
        })?;
        say(text);
    }
    Ok(())
}

fn aside(name: &Path) -> PathBuf {
    let mut path = name.as_os_str().to_owned();
    path.push(".before-syclone");
    path.into()
}

/// A link counts even if its target is gone.
fn is_there(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
