//! Spares phis their copies, which in a batch go through memory.
//!
//! A phi's value can stay in the column that its predecessors write, unless a lane still needs the old value
//! then. By the same rule, phis that feed each other can share one column.

use std::collections::{BTreeSet, HashMap};

use super::graph::Graph;
use super::variation::Variations;
use crate::emit::step::{Record, Step, Variable};
use crate::spirv::Id;

/// A predecessor's write to a phi.
struct Feed {
    place: usize,
    phi: Id,
    /// Unless it is a constant.
    source: Option<Id>,
}

pub struct Phis {
    /// For each phi that stays in place, the phi that its column is named after.
    pub columns: HashMap<Id, Id>,
    /// For each block, the phis whose values a lane that waits for it still needs.
    pub awaited: Vec<BTreeSet<Id>>,
}

pub fn share_columns(record: &Record, graph: &Graph, variations: &Variations) -> Phis {
    let feed = |(place, step): (usize, &Step)| match step.writes? {
        (incoming @ Variable::Incoming(phi), _) if !variations.is_shared(Some(incoming)) => {
            Some(Feed { place, phi, source: step.reads.first().map(|read| read.id()) })
        }
        _ => None,
    };
    let feeds: Vec<_> = record.steps().filter_map(feed).collect();
    let phis = feeds.iter().map(|feed| feed.phi).collect();
    let (mut awaited, needed_after) = needed_around_blocks(record, graph, &phis);

    let can_share = |group: &BTreeSet<Id>| {
        let feeds: Vec<_> = feeds.iter().filter(|feed| group.contains(&feed.phi)).collect();
        let changes_nothing = |feed: &&Feed| feed.source.is_some_and(|source| group.contains(&source));
        feeds.chunk_by(|a, b| a.place == b.place).all(|in_block| {
            in_block.iter().all(changes_nothing)
                || (in_block.len() == 1 && needed_after[in_block[0].place].is_disjoint(group))
        })
    };
    let mut columns: HashMap<_, _> =
        phis.iter().filter(|&&phi| can_share(&[phi].into())).map(|&phi| (phi, phi)).collect();
    for feed in &feeds {
        let (Some(&a), Some(&b)) =
            (columns.get(&feed.phi), feed.source.and_then(|source| columns.get(&source)))
        else {
            continue;
        };
        let group =
            columns.iter().filter(|&(_, column)| [a, b].contains(column)).map(|(&phi, _)| phi).collect();
        if can_share(&group) {
            columns.extend(group.into_iter().map(|phi| (phi, a)));
        }
    }
    record.steps().for_each(|(place, step)| awaited[place].extend(step.phi()));
    Phis { columns, awaited }
}

/// For each block, those of `phis` whose values may still be read before it, and after it.
fn needed_around_blocks(
    record: &Record,
    graph: &Graph,
    phis: &BTreeSet<Id>,
) -> (Vec<BTreeSet<Id>>, Vec<BTreeSet<Id>>) {
    let mut needed_before = vec![BTreeSet::new(); record.blocks.len()];
    let mut needed_after = needed_before.clone();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (place, block) in record.blocks.iter().enumerate().rev() {
            needed_after[place] =
                graph.successors(place).iter().flat_map(|&next| &needed_before[next]).copied().collect();
            let reads = block.steps.iter().flat_map(|step| &step.reads).chain(&block.selector);
            let mut needed = needed_after[place].clone();
            needed.extend(reads.map(|read| read.id()).filter(|id| phis.contains(id)));
            block.steps.iter().filter_map(Step::phi).for_each(|phi| _ = needed.remove(&phi));
            changed |= needed != needed_before[place];
            needed_before[place] = needed;
        }
    }
    (needed_before, needed_after)
}
