//! Where work-items that part can meet again. A block is known by its place in the record.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::emit::step::Record;

pub struct Graph {
    successors: Vec<Vec<usize>>,
    loops: Vec<Range<usize>>,
}

impl Graph {
    /// `None` if some branch goes back to anywhere but the start of a loop around it.
    pub fn new(record: &Record) -> Option<Self> {
        let places: HashMap<_, _> = record.blocks.iter().map(|block| block.label).zip(0..).collect();
        let successors =
            record.blocks.iter().map(|block| block.edges.iter().map(|edge| places[&edge.target]).collect());
        let graph = Self { successors: successors.collect(), loops: record.loops.clone() };
        let repeats =
            |from, to| record.loops.iter().any(|blocks| blocks.start == to && blocks.contains(&from));
        let is_orderly = graph.edges(0..record.blocks.len()).all(|(from, to)| to > from || repeats(from, to));
        is_orderly.then_some(graph)
    }

    fn edges(&self, from: Range<usize>) -> impl Iterator<Item = (usize, usize)> {
        from.flat_map(|from| self.successors[from].iter().map(move |&to| (from, to)))
    }

    pub fn innermost_loop(&self, place: usize) -> Option<&Range<usize>> {
        self.loops.iter().find(|blocks| blocks.contains(&place))
    }

    pub fn successors(&self, place: usize) -> &[usize] {
        &self.successors[place]
    }

    /// Where the other lanes may be waiting while some run `place`.
    pub fn waiting_places(&self, place: usize) -> impl Iterator<Item = usize> {
        let waits = move |&(from, to): &(usize, usize)| {
            let is_left = |blocks: &Range<usize>| {
                blocks.contains(&place) && blocks.contains(&from) && !blocks.contains(&to)
            };
            if from < place { to > place || to <= from } else { self.loops.iter().any(is_left) }
        };
        self.edges(0..self.successors.len()).filter(waits).map(|(_, to)| to)
    }

    /// Whether some lanes could start a loop around `place` again while others have yet to reach it.
    pub fn may_overtake_at(&self, place: usize) -> bool {
        self.loops.iter().any(|blocks| blocks.contains(&place) && self.has_several_ways_back(blocks))
    }

    fn has_several_ways_back(&self, blocks: &Range<usize>) -> bool {
        self.edges(blocks.clone()).filter(|&(_, to)| to == blocks.start).count() > 1
    }

    /// Any loop may part work-items: by when and where they leave, and by the way that they repeat it.
    pub fn joins_after_loops(&self) -> HashSet<usize> {
        let mut joins = HashSet::new();
        for blocks in &self.loops {
            let targets = || self.edges(blocks.clone()).map(|(_, to)| to);
            joins.extend(targets().filter(|to| !blocks.contains(to)));
            joins.extend(self.joins(targets().filter(|&to| to >= blocks.end)));
            joins.extend(self.has_several_ways_back(blocks).then_some(blocks.start));
        }
        joins
    }

    pub fn joins_after_branch(&self, place: usize) -> Vec<usize> {
        self.joins(self.later_successors(place))
    }

    fn later_successors(&self, place: usize) -> impl Iterator<Item = usize> {
        self.successors[place].iter().copied().filter(move |&next| next > place)
    }

    /// The blocks that work-items which set out for different `starts` can enter by different edges.
    fn joins(&self, starts: impl Iterator<Item = usize>) -> Vec<usize> {
        // Each path has a colour, and takes a new one where it meets another.
        let count = self.successors.len();
        let mut arriving = vec![HashSet::new(); count];
        starts.zip(count..).for_each(|(start, colour)| _ = arriving[start].insert(colour));
        let mut joins = Vec::new();
        for place in 0..count {
            let Some(mut colour) = arriving[place].iter().next().copied() else { continue };
            if arriving[place].len() > 1 {
                joins.push(place);
                colour = place;
            }
            self.later_successors(place).for_each(|next| _ = arriving[next].insert(colour));
        }
        joins
    }
}
