//! What a case is, and how one ends.

use std::panic::Location;

use syclone_conformance::client;

use crate::fixture::Test;

pub struct Case {
    pub path: &'static str,
    pub setup: Setup,
    pub run: fn(&Test) -> Outcome,
}

impl Case {
    /// `module::function`.
    pub fn name(&self) -> &'static str {
        self.path.split_once("::cases::").map_or(self.path, |(_, name)| name)
    }
}

/// The environment that a case's process starts with.
#[derive(Clone, Copy, PartialEq)]
pub enum Setup {
    Plain,
    /// `SYCLONE_DEFAULT_STREAM` is `per-thread`; otherwise it is unset.
    PerThread,
    /// Syclone logs every driver call.
    Traced,
    /// The host backend presents a second device.
    TwoDevices,
}

/// Lists a module's cases: `function` or `function: Setup`.
macro_rules! cases {
    (@setup) => { $crate::case::Setup::Plain };
    (@setup $setup:ident) => { $crate::case::Setup::$setup };
    ($($function:ident $(: $setup:ident)?),* $(,)?) => {
        pub const CASES: &[$crate::case::Case] = &[$($crate::case::Case {
            path: concat!(module_path!(), "::", stringify!($function)),
            setup: cases!(@setup $($setup)?),
            run: $function,
        }),*];
    };
}

/// Why a case ended early. A panic is a failure too.
#[derive(Debug)]
pub enum Stop {
    Skip(String),
    Fail(String),
}

pub type Outcome<T = ()> = Result<T, Stop>;

impl<E: Into<anyhow::Error>> From<E> for Stop {
    #[track_caller]
    fn from(error: E) -> Self {
        let error = error.into();
        match error.downcast_ref::<client::Error>() {
            Some(absent) if absent.code == client::ur::ABSENT => {
                Self::Skip(format!("this ABI has no {}", absent.call))
            }
            _ => Self::Fail(format!("{}: {error:#}", Location::caller())),
        }
    }
}

/// Skips the case unless `condition` holds.
pub fn needs(condition: bool, reason: &str) -> Outcome {
    if condition { Ok(()) } else { Err(Stop::Skip(reason.into())) }
}

/// Asserts that a call fails with one of the codes, and gives the error.
macro_rules! assert_fails {
    ($call:expr, $($code:ident)|+) => {
        match $call {
            Err(error) if $(error.is($code))||+ => error,
            Err(error) => panic!("expected {}, but {error}", stringify!($($code)or+)),
            Ok(_) => panic!("expected {}, but {} passed", stringify!($($code)or+), stringify!($call)),
        }
    };
}

/// Asserts that two long lists are equal, showing only the first difference.
macro_rules! assert_same {
    ($actual:expr, $expected:expr) => {
        assert_same!($actual, $expected, "{}", stringify!($actual))
    };
    ($actual:expr, $expected:expr, $($context:tt)+) => {{
        let (actual, expected) = (&$actual[..], &$expected[..]);
        if actual != expected {
            let at = actual.iter().zip(expected).take_while(|(actual, expected)| actual == expected).count();
            let context = format!($($context)+);
            panic!("{context}: element {at} is {:?}, not {:?}", actual.get(at), expected.get(at));
        }
    }};
}
