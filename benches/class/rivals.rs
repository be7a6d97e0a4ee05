//! The other ways to grade a class, each with as many jobs as there are cores.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::bench::{BINARY, Bench, Cost, repository};
use crate::students::{NEEDED_HEADERS, OTHER_HEADERS};

const DRIVER: &str = "#include <string>\nvoid defense(std::string, std::string);\nint main(int, char** argv) { defense(argv[1], argv[2]); }\n";

/// Makes what no rival is timed for: the expected output, the driver and a precompiled header.
pub fn prepare(bench: &Bench) -> Result<()> {
    for board in fs::read_dir(bench.path("pack"))? {
        let board = board?.file_name().to_string_lossy().into_owned();
        if board.ends_with(".txt") {
            let game = Command::new(BINARY)
                .args(["play", "castle"])
                .arg(bench.path("pack").join(&board))
                .output()?;
            ensure!(game.status.success(), "cannot play {board}");
            bench.write(&format!("expected/{board}"), game.stdout)?;
        }
    }
    let headers = NEEDED_HEADERS.into_iter().chain(OTHER_HEADERS.map(|(name, _)| name));
    bench.write("all.h", headers.map(|name| format!("#include <{name}>\n")).collect::<String>())?;
    bench.write("driver.cpp", DRIVER)?;
    bench.time(Command::new("g++").args(["-c", "driver.cpp"]))?;
    bench.time(Command::new("g++").args(["-x", "c++-header", "all.h"]))?;
    Ok(())
}

/// `way` is `floor`, `loop` or `check50`.
pub fn cost(bench: &Bench, way: &str, class: &str) -> Result<Cost> {
    bench.time(
        Command::new("bash").arg(repository("benches/class/rivals/grade.sh")).args([way, class]),
    )
}

pub fn has_check50() -> bool {
    Command::new("check50").arg("--version").output().is_ok_and(|output| output.status.success())
}
