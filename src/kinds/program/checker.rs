//! Asks the pack's checker whether an output is right, in the convention of Kattis's output
//! validators: `checker INPUT ANSWER FEEDBACK_DIR/ < output`.

use anyhow::{Result, bail};

use super::case::Case;
use super::comparison::Options;
use crate::engine::{Ending, Input, OutputFile, Runner};
use crate::files::Files;
use crate::pack::Pack;
use crate::text;

const ACCEPTED: i32 = 42;
const REJECTED: i32 = 43;
const INPUT: &str = "judge/input";
const ANSWER: &str = "judge/answer";
const FEEDBACK: &str = "judge/feedback/";

/// Why an output was rejected. Either may be empty.
pub struct Rejection {
    pub for_student: String,
    pub for_staff: String,
}

/// The checker's files, under their paths in the pack.
pub fn sources(pack: &Pack) -> Result<Option<Files>> {
    let named = pack.section::<Options>("judge")?.checker;
    named.map(|named| pack.program("judge.checker", &named)).transpose()
}

/// `None` where the checker accepts. It starts among the case's own files, as the program did.
pub fn check(checker: &dyn Runner, case: &Case, output: &[u8]) -> Result<Option<Rejection>> {
    let [team, judge] =
        ["teammessage.txt", "judgemessage.txt"].map(|name| format!("{FEEDBACK}{name}"));
    let mut files = case.given.input.files.clone();
    files.extend([
        (INPUT.to_owned(), case.given.input.stdin.clone()),
        (ANSWER.to_owned(), case.expected.stdout().to_vec()),
        (team.clone(), Vec::new()),
    ]);
    let run = checker.run(&Input {
        arguments: [INPUT, ANSWER, FEEDBACK].map(String::from).into(),
        stdin: output.to_vec(),
        files,
        output_files: vec![team.clone(), judge.clone()],
        long: true,
        ..Input::default()
    })?;
    let message = |name: &str| match run.output_files.get(name) {
        Some(OutputFile::Written(content)) => text::excerpt(content, 5).replace('\n', " "),
        _ => String::new(),
    };
    let ending = match (run.ending, run.failure("")) {
        (Ending::Exited(ACCEPTED), _) => return Ok(None),
        (Ending::Exited(REJECTED), _) => {
            return Ok(Some(Rejection { for_student: message(&team), for_staff: message(&judge) }));
        }
        (Ending::Exited(status), _) => format!("It ended with status {status}."),
        (_, failure) => failure.map(|failure| failure.message).unwrap_or_default(),
    };
    // A student may be shown this error, and a crash's message can quote the input.
    let (name, ending) =
        if case.given.hidden { ("a hidden case", "") } else { (&*case.name, &*ending) };
    bail!(
        "the pack's checker gives no verdict on {name}. {ending} Mend the checker: on any output it \
         must end with status {ACCEPTED} to accept, or {REJECTED} to reject."
    )
}
