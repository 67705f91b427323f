//! Seeded random control flow, whose branches some or all work-items take, against an interpreter.
//! It has nested loops with several exits and ways back, switches, and now and then a jump into a loop.

use std::fmt::Write;
use std::ops::Range;

use fastrand::Rng;

use crate::assembly::{kernel, link};
use crate::host::{self, HOST};

const SEEDS: Range<u64> = 0..12;
const BLOCKS: usize = 14;
const REGISTERS: usize = 6;
/// The register that counts down the rounds of all loops, so that they end.
const FUEL: usize = REGISTERS;
/// Whole batches, a short one, and a few more.
const ITEMS: u32 = 141;
/// Where the words that no work-item writes start.
const TABLE: u32 = 256;

type State<T> = [T; REGISTERS + 1];

#[derive(Clone, Copy)]
enum Operation {
    /// `to = 5 a + b`
    Mix {
        to: usize,
        a: usize,
        b: usize,
    },
    Set {
        to: usize,
        value: u32,
    },
    Look {
        to: usize,
        index: usize,
    },
    /// Adds a register into the work-item's result.
    Note {
        from: usize,
    },
    Burn,
}

/// Goes to the target that a few bits of `register` choose. For [`FUEL`], to the second once that runs out.
struct Block {
    operations: Vec<Operation>,
    register: usize,
    targets: Vec<usize>,
}

fn nest(rng: &mut Rng, within: Range<usize>, loops: &mut Vec<Range<usize>>) {
    let mut start = within.start + rng.usize(..3);
    while start + 2 <= within.end {
        let blocks = start..rng.usize(start + 2..=within.end);
        loops.push(blocks.clone());
        nest(rng, start + 1..blocks.end, loops);
        start = blocks.end + rng.usize(..3);
    }
}

fn generate(rng: &mut Rng) -> Vec<Block> {
    let mut loops = Vec::new();
    nest(rng, 1..BLOCKS - 1, &mut loops);
    let enters_loops = rng.usize(..8) == 0;
    let block = |place: usize| {
        let is_orderly =
            |&to: &usize| loops.iter().all(|l| l.contains(&place) || !l.contains(&to) || l.start == to);
        let forward = (place + 1..BLOCKS).filter(|to| enters_loops || is_orderly(to));
        let around = || loops.iter().filter(|blocks| blocks.contains(&place));
        let choices: Vec<_> =
            forward.take(4).chain(around().map(|blocks| blocks.start).next_back()).collect();
        let mut operations: Vec<_> = (0..rng.usize(1..5)).map(|_| operation(rng)).collect();
        if let Some(own) = around().find(|blocks| blocks.start == place) {
            operations.push(Operation::Burn);
            return Block { operations, register: FUEL, targets: vec![place + 1, own.end] };
        }
        let usual = around().rfind(|blocks| blocks.end == place + 1).map_or(place + 1, |blocks| blocks.start);
        let count = if place == BLOCKS - 1 { 0 } else { [1, 1, 2, 2, 2, 4][rng.usize(..6)] };
        let targets =
            (0..count).map(|index| if index == 0 { usual } else { choices[rng.usize(..choices.len())] });
        Block { operations, targets: targets.collect(), register: rng.usize(..REGISTERS) }
    };
    let mut blocks: Vec<_> = (0..BLOCKS).map(block).collect();
    blocks[BLOCKS - 1].operations.extend((0..REGISTERS).map(|from| Operation::Note { from }));
    blocks
}

/// A register takes only from those below it, so that low ones tend to stay shared.
fn operation(rng: &mut Rng) -> Operation {
    let to = rng.usize(..REGISTERS);
    match rng.usize(..10) {
        0 => Operation::Set { to, value: rng.u32(..100) },
        1 => Operation::Look { to, index: rng.usize(..=to) },
        2 | 3 => Operation::Note { from: to },
        _ => Operation::Mix { to, a: rng.usize(..=to), b: rng.usize(..=to) },
    }
}

fn table(index: u32) -> u32 {
    index.wrapping_mul(0x9e37_79b9) >> 7
}

fn interpret(blocks: &[Block], x: u32) -> u32 {
    let mut registers: State<u32> = [3, 7, 12, 25, x, x, 20];
    let (mut block, mut result) = (&blocks[0], table(x));
    loop {
        for &operation in &block.operations {
            match operation {
                Operation::Mix { to, a, b } => {
                    registers[to] = registers[a].wrapping_mul(5).wrapping_add(registers[b])
                }
                Operation::Set { to, value } => registers[to] = value,
                Operation::Look { to, index } => registers[to] = table(registers[index] % TABLE + TABLE),
                Operation::Note { from } => result = result.wrapping_mul(31).wrapping_add(registers[from]),
                Operation::Burn => registers[FUEL] = registers[FUEL].wrapping_sub(1),
            }
        }
        let value = registers[block.register];
        let choice = match block.targets.len() {
            0 => return result,
            _ if block.register == FUEL => usize::from(value as i32 <= 0),
            count => value as usize / 2 % count,
        };
        block = &blocks[block.targets[choice]];
    }
}

/// Writes a block's instructions, and leaves in `names` the values that the registers end with.
fn write_block(place: usize, block: &Block, names: &mut State<String>) -> String {
    let mut text = String::new();
    for (index, &operation) in block.operations.iter().enumerate() {
        let v = format!("%v{place}_{index}");
        let (to, code) = match operation {
            Operation::Mix { to, a, b } => {
                (Some(to), format!("{v}a = IMul %u32 {} %#5; {v} = IAdd %u32 {v}a {}", names[a], names[b]))
            }
            Operation::Set { to, value } => (Some(to), format!("{v} = CopyObject %u32 %#{value}")),
            Operation::Burn => (Some(FUEL), format!("{v} = ISub %u32 {} %#1", names[FUEL])),
            Operation::Look { to, index } => (
                Some(to),
                format!(
                    "{v}a = UMod %u32 {} %#{TABLE}; {v}b = IAdd %u32 {v}a %#{TABLE}
                 {v}c = PtrAccessChain %words %memory {v}b; {v} = Load %u32 {v}c",
                    names[index]
                ),
            ),
            Operation::Note { from } => (
                None,
                format!(
                    "{v}a = Load %u32 %own; {v}b = IMul %u32 {v}a %#31
                 {v} = IAdd %u32 {v}b {}; Store %own {v}",
                    names[from]
                ),
            ),
        };
        writeln!(text, "{code}").unwrap();
        to.into_iter().for_each(|to| names[to] = v.clone());
    }
    let (value, c) = (&names[block.register], format!("%c{place}"));
    let last = block.targets.len().saturating_sub(1);
    let bits = format!("{c}a = ShiftRightLogical %u32 {value} %#1; {c}b = BitwiseAnd %u32 {c}a %#{last}");
    text + &match block.targets[..] {
        [only] => format!("Branch %b{only}"),
        [a, b] if block.register == FUEL => {
            format!("{c} = SGreaterThan %bool {value} %#0; BranchConditional {c} %b{a} %b{b}")
        }
        [a, b] => format!("{bits}; {c} = IEqual %bool {c}b %#0; BranchConditional {c} %b{a} %b{b}"),
        [a, b, d, e] => format!("{bits}; Switch {c}b %b{a} 1 %b{b} 2 %b{d} 3 %b{e}"),
        _ => "Branch %end".into(),
    }
}

/// In SSA form, with a phi only where different values meet.
fn write(blocks: &[Block]) -> String {
    let phi = |place: usize, register: usize| format!("%phi{place}_{register}");
    let mut starts: Vec<Option<State<String>>> = vec![None; BLOCKS];
    starts[0] = Some(["%#3", "%#7", "%#12", "%#25", "%x", "%x", "%#20"].map(String::from));
    let end_of = |starts: &[Option<State<String>>], place: usize| {
        let mut names = starts[place].clone()?;
        Some((write_block(place, &blocks[place], &mut names), names))
    };
    let arriving = |starts: &[_], place: usize| -> Vec<_> {
        let sources = (0..BLOCKS).filter(|&from| blocks[from].targets.contains(&place));
        sources.filter_map(|from| Some((from, end_of(starts, from)?.1))).collect()
    };
    for place in (1..BLOCKS).cycle().take(BLOCKS * BLOCKS) {
        let (sources, before) = (arriving(&starts, place), starts[place].take());
        starts[place] = sources.first().map(|(_, first)| {
            std::array::from_fn(|r| {
                let has_phi = before.as_ref().is_some_and(|names| names[r] == phi(place, r));
                if has_phi || sources.iter().any(|(_, names)| names[r] != first[r]) {
                    phi(place, r)
                } else {
                    first[r].clone()
                }
            })
        });
    }

    let mut text = "Branch %b0\n".to_owned();
    for (place, names) in
        starts.iter().enumerate().filter_map(|(place, names)| Some((place, names.as_ref()?)))
    {
        writeln!(text, "%b{place} = Label").unwrap();
        for register in (0..=REGISTERS).filter(|&register| names[register] == phi(place, register)) {
            let pairs: String = arriving(&starts, place)
                .iter()
                .map(|(from, names)| format!(" {} %b{from}", names[register]))
                .collect();
            writeln!(text, "{} = Phi %u32{pairs}", names[register]).unwrap();
        }
        writeln!(text, "{}", end_of(&starts, place).unwrap().0).unwrap();
    }
    text + "%end = Label"
}

pub fn random_kernel(seed: u64) -> String {
    kernel("", &write(&generate(&mut Rng::with_seed(seed))))
}

#[test]
fn random_control_flow_takes_the_interpreters_paths() {
    let mut batched = 0;
    for seed in SEEDS {
        let blocks = generate(&mut Rng::with_seed(seed));
        let program = link(&[&kernel("", &write(&blocks))]).unwrap();
        batched +=
            u64::from(program.translate("main", &HOST).unwrap().source.contains("#define USES_BATCHES"));

        let mut memory: Vec<_> = (0..2 * TABLE).map(table).collect();
        host::run(&program, "main", &host::line(ITEMS.into()), &mut memory);
        let expected = (0..2 * TABLE).map(|x| if x < ITEMS { interpret(&blocks, x) } else { table(x) });
        assert_eq!(memory, expected.collect::<Vec<_>>(), "seed {seed}");
    }
    assert!(batched >= SEEDS.end / 2, "only {batched} kernels ran in batches");
}
