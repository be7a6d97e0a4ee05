//! An autograder for first-year C++. `docs/architecture.md` maps the modules.

mod cli;
mod compile;
mod evidence;
mod export;
mod files;
mod intake;
mod judge;
mod kinds;
mod pack;
mod pipeline;
mod report;
mod results;
mod rules;
mod sandbox;
mod score;
mod sheet;
mod text;

fn main() -> std::process::ExitCode {
    cli::main()
}
