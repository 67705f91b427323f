//! Orders a function's blocks so that each loop is in one piece, and every other branch goes forward.
//!
//! Any order would be right, since branches become `goto`. This one lets a loop carry an unrolling
//! hint, and tells the host in which order divergent work-items must run in order to meet again.

use std::collections::{HashMap, HashSet};

use rspirv::spirv::Op;

use crate::error::{Result, bail, ensure, invalid};
use crate::spirv::{Id, Instruction, Scalar, Specialized};

/// Deeper loops stay as plain branches, which bounds the work and the recursion.
const DEEPEST_LOOP: usize = 32;

pub struct Block<'m> {
    pub label: Id,
    /// Without the label and the terminator.
    pub instructions: Vec<Instruction<'m>>,
    pub terminator: Instruction<'m>,
    pub successors: Vec<usize>,
}

pub enum Node {
    Block(usize),
    Loop { header: usize, body: Vec<Node> },
}

pub struct Flow<'m> {
    pub blocks: Vec<Block<'m>>,
    /// Only the blocks that can be reached.
    pub order: Vec<Node>,
}

/// The values of an `OpSwitch`, each with its label.
pub fn cases(module: &Specialized, switch: &Instruction) -> Result<Vec<(u64, Id)>> {
    let selector = module.type_of(switch.operand(0)?)?;
    let (words, mask) = (if selector.size == 8 { 3 } else { 2 }, selector.scalar().map_or(0, Scalar::mask));
    let cases = switch.operands_from(2).chunks(words).map(|case| match *case {
        [value, label] if words == 2 => Ok((u64::from(value) & mask, label)),
        [low, high, label] => Ok(((u64::from(high) << 32 | u64::from(low)) & mask, label)),
        _ => Err(invalid!("a case is cut short")),
    });
    let cases = cases.collect::<Result<Vec<_>>>()?;
    let values: HashSet<_> = cases.iter().map(|&(value, _)| value).collect();
    ensure!(values.len() == cases.len(), "two cases have the same value");
    Ok(cases)
}

/// Where `instruction` may go, if it ends a block.
fn targets(module: &Specialized, instruction: &Instruction) -> Result<Option<Vec<Id>>> {
    Ok(Some(match instruction.op {
        Op::Branch => vec![instruction.operand(0)?],
        Op::BranchConditional => instruction.leading::<3>()?[1..].to_vec(),
        Op::Switch => {
            let labels = cases(module, instruction)?.into_iter().map(|(_, label)| label);
            labels.chain([instruction.operand(1)?]).collect()
        }
        Op::Return | Op::ReturnValue | Op::Unreachable => Vec::new(),
        _ => return Ok(None),
    }))
}

impl<'m> Flow<'m> {
    pub fn new(module: &Specialized, instructions: &[Instruction<'m>]) -> Result<Self> {
        let pieces: Vec<_> = instructions.chunk_by(|_, next| next.op != Op::Label).collect();
        let numbers: HashMap<_, _> =
            pieces.iter().enumerate().map(|(index, piece)| (piece[0].result, index)).collect();
        let mut blocks = Vec::new();
        for piece in pieces {
            let [label, instructions @ .., terminator] = piece else {
                bail!("{} starts an empty block", piece[0])
            };
            ensure!(label.op == Op::Label, "{label} is outside any block");
            let labels = targets(module, terminator).map_err(|error| error.within(terminator))?;
            let labels =
                labels.ok_or_else(|| invalid!("{terminator} is not supported as the end of a block"))?;
            let successors =
                labels.iter().map(|label| numbers.get(label).copied().filter(|&index| index != 0));
            let successors =
                successors.collect::<Option<_>>().ok_or_else(|| invalid!("{terminator} has a bad target"))?;
            blocks.push(Block {
                label: label.result,
                instructions: instructions.to_vec(),
                terminator: *terminator,
                successors,
            });
        }
        ensure!(!blocks.is_empty(), "it has no body");
        let order = reverse_postorder(&blocks);
        let order = Nester::new(&blocks, &order).nest(&order, 0);
        Ok(Self { blocks, order })
    }
}

fn reverse_postorder(blocks: &[Block]) -> Vec<usize> {
    let mut seen = vec![false; blocks.len()];
    let mut path = vec![(0, blocks[0].successors.iter().rev())];
    let mut order = Vec::new();
    while let Some((block, successors)) = path.last_mut() {
        match successors.find(|&&next| !std::mem::replace(&mut seen[next], true)) {
            Some(&next) => path.push((next, blocks[next].successors.iter().rev())),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

struct Nester {
    /// Each block's place in reverse postorder.
    rank: Vec<usize>,
    predecessors: Vec<Vec<usize>>,
    placed: Vec<bool>,
    /// Steps left for finding loops. Only irreducible tangles use them up.
    budget: usize,
}

impl Nester {
    fn new(blocks: &[Block], order: &[usize]) -> Self {
        let (mut rank, mut predecessors) = (vec![0; blocks.len()], vec![Vec::new(); blocks.len()]);
        for (place, &block) in order.iter().enumerate() {
            rank[block] = place;
            blocks[block].successors.iter().for_each(|&next| predecessors[next].push(block));
        }
        let edges: usize = predecessors.iter().map(Vec::len).sum();
        Self { rank, predecessors, placed: vec![false; blocks.len()], budget: 2 * DEEPEST_LOOP * edges }
    }

    fn nest(&mut self, blocks: &[usize], depth: usize) -> Vec<Node> {
        let mut nodes = Vec::new();
        for &block in blocks {
            if std::mem::replace(&mut self.placed[block], true) {
                continue;
            }
            nodes.push(match (depth < DEEPEST_LOOP).then(|| self.loop_at(block)).flatten() {
                Some(rest) => {
                    let body = [Node::Block(block)].into_iter().chain(self.nest(&rest, depth + 1)).collect();
                    Node::Loop { header: block, body }
                }
                None => Node::Block(block),
            });
        }
        nodes
    }

    /// The other blocks of the loop that is entered only through `header`, if there is one.
    fn loop_at(&mut self, header: usize) -> Option<Vec<usize>> {
        let latches =
            self.predecessors[header].iter().filter(|&&block| self.rank[block] >= self.rank[header]);
        let mut waiting: Vec<_> = latches.copied().collect();
        waiting.first()?;
        let mut members = HashSet::new();
        while let Some(block) = waiting.pop() {
            if self.rank[block] < self.rank[header] {
                return None;
            } else if block != header && members.insert(block) {
                self.budget = self.budget.checked_sub(self.predecessors[block].len())?;
                waiting.extend(&self.predecessors[block]);
            }
        }
        let mut members: Vec<_> = members.into_iter().collect();
        members.sort_by_key(|&block| self.rank[block]);
        Some(members)
    }
}
