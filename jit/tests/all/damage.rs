//! Damaged modules are refused or translated. They never cause a panic.

use fastrand::Rng;
use syclone_jit::compiler::Target;
use syclone_jit::{Device, Error, Module, Program};

use crate::assembly::{assemble, kernel};
use crate::compilers::every_feature;
use crate::control_flow::random_kernel;
use crate::host::HOST;
use crate::refusals::translate;

const ROUNDS: u64 = 1000;

#[test]
fn every_truncation_is_refused() {
    let bytes = assemble(&kernel("", "Store %own %x"));
    assert!(translate(&bytes).is_ok());
    assert!((0..bytes.len()).all(|length| translate(&bytes[..length]).is_err()));
}

/// The header, and then each instruction.
fn pieces(module: &[u8]) -> Vec<Vec<u32>> {
    let mut words = module.as_chunks().0.iter().copied().map(u32::from_le_bytes).peekable();
    let mut pieces: Vec<Vec<_>> = vec![words.by_ref().take(5).collect()];
    while let Some(&first) = words.peek() {
        pieces.push(words.by_ref().take(first as usize >> 16).collect());
    }
    pieces
}

/// Mostly keeps the framing whole, so that the damage gets past the parser.
fn damage(pieces: &mut Vec<Vec<u32>>, rng: &mut Rng) {
    let (place, other) = (rng.usize(..pieces.len()), rng.usize(..pieces.len()));
    let borrowed = *rng.choice(&pieces[other]).unwrap();
    let piece = &mut pieces[place];
    let index = rng.usize(..piece.len());
    match rng.usize(..8) {
        0 => piece[index] = [0, u32::MAX, 1 << rng.u32(..32)][rng.usize(..3)],
        1 => piece[index] ^= 1 << rng.u32(..32),
        2 => piece[index] = borrowed,
        3 => piece[index] = piece[index].wrapping_add_signed(rng.i32(-3..4)),
        4 => piece[0] = piece[0] & !0xffff | rng.u32(..400),
        5 => {
            piece.resize(rng.usize(1..piece.len() + 3), borrowed);
            piece[0] = (piece.len() as u32) << 16 | piece[0] & 0xffff;
        }
        6 => pieces.swap(place, other),
        _ => drop(pieces.remove(place)),
    }
}

#[test]
fn damaged_modules_never_panic() {
    let gpu = Device { target: Target::Cubin { sm: 90 }, sub_group_size: 32 };
    for text in [every_feature(), random_kernel(2)] {
        let original = pieces(&assemble(&text));
        let outcome = |seed| -> Result<_, Error> {
            let (mut pieces, mut rng) = (original.clone(), Rng::with_seed(seed));
            (0..rng.usize(1..4)).for_each(|_| damage(&mut pieces, &mut rng));
            let bytes: Vec<_> = pieces.concat().into_iter().flat_map(u32::to_le_bytes).collect();
            Program::link(vec![Module::parse(&bytes)?])?.translate("main", [&HOST, &gpu][rng.usize(..2)])
        };
        let refused = (0..ROUNDS).filter(|&seed| outcome(seed).is_err()).count() as u64;
        assert!((ROUNDS / 2..ROUNDS).contains(&refused), "{refused} were refused");
    }
}
