//! `gridgrade doctor`.

use anyhow::Result;

use super::options::MachineArgs;
use super::{Status, print};
use crate::cache::Cache;
use crate::engine::safety;
use crate::pack::Pack;
use crate::pipeline::{Environment, Options};
use crate::sandbox::{LimitTooLow, Sandbox};
use crate::text;

/// Say what compiler and isolation this machine has, and how to mend what is missing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridgrade doctor")]
pub struct Args {}

pub fn run(_args: Args) -> Result<Status> {
    let isolation = Sandbox::start(1, true)?.isolation();
    let environment = Environment::start(
        &Pack::open("castle")?,
        &Options { cache: false, ..MachineArgs::default().options() },
    );
    let environment = match environment {
        Err(error) if error.is::<LimitTooLow>() => return Err(error),
        other => other,
    };
    let has = |present: bool, gives: &str, mend: &str| {
        if present { Ok(gives.to_owned()) } else { Err(mend.to_owned()) }
    };
    let mut rows = Vec::new();
    match &environment {
        Err(error) => rows.push(("Compiler", Err(format!("{error:#}")))),
        Ok(environment) => rows.extend([
            ("Compiler", Ok(environment.builder.compiler_version().to_owned())),
            ("Linker", Ok(environment.builder.linker().to_owned())),
            ("Sanitizers", safety::try_sanitizers(&environment.builder).map(|()| "the safety/ checks can run".to_owned()).map_err(|cause| {
                format!("the safety/ checks are left out. Install the compiler's libasan and libubsan.\n({cause:#})")
            })),
        ]),
    }
    rows.extend([
        ("Landlock", has(isolation.landlock, "programs reach only their scratch folder and system libraries",
            "programs can reach your files. Use Linux 5.13 or later, with `landlock` in the kernel's lsm= list;\non Windows use WSL 2, and on a Mac a Linux virtual machine.")),
        ("seccomp", has(isolation.seccomp, "no network, no signals to others, no new processes",
            "programs can use the network. Use Linux on x86-64 or ARM64, in a container that allows seccomp.")),
        ("Not root", has(isolation.unprivileged, "programs run without privileges",
            "programs would run as root. Start gridgrade as an ordinary user.")),
        ("Addresses", has(isolation.fixed_addresses, "fixed, so a program with uninitialised memory repeats itself",
            "random here, so a program that reads uninitialised memory may vary between runs.")),
        ("Cache", Cache::open(true)?.folder().map(|folder| folder.display().to_string())
            .ok_or_else(|| "every run starts afresh. Set HOME or XDG_CACHE_HOME.".to_owned())),
    ]);
    for (name, row) in rows {
        let (state, said) = row.map_or_else(|mend| ("MISSING", mend), |gives| ("ok", gives));
        let lines: Vec<_> = said.lines().map(text::printable).collect();
        print(format!("{name:<11} {state:<8} {}\n", lines.join(&format!("\n{:21}", ""))))?;
    }
    print(
        match (&environment, isolation.landlock && isolation.seccomp && isolation.unprivileged) {
            (Err(_), _) => "\nNothing can be graded until the compiler works.\n",
            (Ok(_), false) => {
                "\n`check` works here. `grade` refuses unless it is given --no-sandbox.\n"
            }
            (Ok(_), true) => "\nThis machine is ready to grade.\n",
        },
    )?;
    Ok(if environment.is_ok() { Status::Done } else { Status::Fault })
}
