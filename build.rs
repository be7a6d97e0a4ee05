//! Links the binary statically on Linux, where the C library allows it. A static binary starts on
//! any distribution, which the Gradescope bundle and the student kit rely on.
//!
//! The usual switch, `-C target-feature=+crt-static`, needs flags that `cargo install` does not take
//! from a package. So the libraries that Rust asks for are answered here with their static forms.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, io};

const STAND_INS: [(&str, &str); 7] = [
    ("c", "GROUP(-l:libc.a -l:libgcc.a -l:libgcc_eh.a)"),
    ("gcc_s", "GROUP(-l:libgcc_eh.a -l:libgcc.a)"),
    ("m", "INPUT(-l:libm.a)"),
    ("dl", "INPUT(-l:libdl.a)"),
    ("pthread", "INPUT(-l:libpthread.a)"),
    ("rt", "INPUT(-l:librt.a)"),
    ("util", "INPUT(-l:libutil.a)"),
];

fn main() -> io::Result<()> {
    // The packs are embedded, so a new or removed case must rebuild the binary.
    println!("cargo::rerun-if-changed=cases");

    let variable = |name| env::var(name).unwrap_or_default();
    if variable("TARGET") != variable("HOST") || !variable("TARGET").ends_with("linux-gnu") {
        return Ok(());
    }
    let folder = PathBuf::from(variable("OUT_DIR"));
    for (library, script) in STAND_INS {
        fs::write(folder.join(format!("lib{library}.so")), script)?;
    }
    let arguments = ["-static-pie".to_owned(), format!("-L{}", folder.display())];

    // Used only if a trial program links this way and runs.
    let (source, trial) = (folder.join("trial.rs"), folder.join("trial"));
    fs::write(&source, "fn main() { std::thread::spawn(|| ()).join().unwrap() }")?;
    let mut rustc = Command::new(variable("RUSTC"));
    rustc
        .arg(&source)
        .arg("-o")
        .arg(&trial)
        .args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    let succeeds =
        |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    if succeeds(&mut rustc) && succeeds(&mut Command::new(&trial)) {
        for argument in arguments {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
    Ok(())
}
