//! The two ways in which a program is built, and the flags of each.

use serde::Serialize;

use crate::sandbox::Role;

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Variant {
    Plain,
    Sanitized,
}

impl Variant {
    pub fn role(self) -> Role {
        match self {
            Self::Plain => Role::Program,
            Self::Sanitized => Role::Sanitized,
        }
    }

    pub(super) fn flags(self) -> &'static [&'static str] {
        match self {
            // Some libraries check indexes by default and abort, where others read on.
            Self::Plain => &[
                "-D_GLIBCXX_NO_ASSERTIONS",
                "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE",
            ],
            // The full undefined-behaviour set would abort a program that only lacks a `return`.
            // Checks that are calls compile faster than inline ones.
            Self::Sanitized => &[
                "-D_GLIBCXX_ASSERTIONS",
                "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_FAST",
                "-fsanitize=address,bounds",
                "-fno-sanitize-recover=all",
                "-fno-sanitize-address-use-after-scope",
                "--param=asan-instrumentation-with-call-threshold=0",
                "-fno-pie",
                "-g1",
            ],
        }
    }

    pub(super) fn link_flags(self) -> &'static [&'static str] {
        match self {
            Self::Plain => &[],
            // On some kernels AddressSanitizer hangs a position-independent executable.
            Self::Sanitized => &["-no-pie"],
        }
    }
}
