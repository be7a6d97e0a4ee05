//! Landlock: which files a confined process can reach.

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, path_beneath_rules,
};

use crate::sandbox::Role;
use crate::sandbox::protocol::{Request, STDERR, STDIN, STDOUT};

/// Older kernels enforce the part of this that they know, and seccomp makes up for the rest.
const RIGHTS: ABI = ABI::V3;

// Not all of /usr: in containers, people keep their own work under /usr/src.
const LIBRARIES: [&str; 8] = [
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/etc/ld.so.cache",
    "/nix/store",
];
const TOOLS: [&str; 7] = [
    "/bin",
    "/usr/bin",
    "/usr/libexec",
    "/usr/include",
    "/usr/local/bin",
    "/usr/local/libexec",
    "/usr/local/include",
];
const RANDOM_DEVICES: [&str; 3] = ["/dev/random", "/dev/urandom", "/dev/zero"];

pub fn is_available() -> bool {
    let required = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    required.handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create).is_ok()
}

pub fn restrict(request: &Request) -> Result<(), RulesetError> {
    let read = AccessFs::from_read(RIGHTS);
    let write = AccessFs::from_all(RIGHTS)
        & !(AccessFs::Execute | AccessFs::MakeChar | AccessFs::MakeBlock);
    let only_if = |wanted: bool, paths: &'static [&'static str]| if wanted { paths } else { &[] };
    // These are where /dev/stdout and its like lead.
    let streams = [STDIN, STDOUT, STDERR].map(|name| format!("../{name}"));
    Ruleset::default()
        .handle_access(AccessFs::from_all(RIGHTS))?
        .create()?
        .add_rules(path_beneath_rules(LIBRARIES, read))?
        .add_rules(path_beneath_rules(only_if(request.role.starts_programs(), &TOOLS), read))?
        .add_rules(path_beneath_rules(
            only_if(request.role != Role::Compiler, &RANDOM_DEVICES),
            read,
        ))?
        .add_rules(path_beneath_rules(
            only_if(request.role == Role::Sanitized, &["/proc/self"]),
            read,
        ))?
        .add_rules(path_beneath_rules(&request.readable, read))?
        .add_rules(path_beneath_rules([".", "/dev/null"], write))?
        .add_rules(path_beneath_rules(streams, write))?
        .restrict_self()?;
    Ok(())
}
