//! A case: what the program is given, and what it should print.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::comparison::Options;
use crate::engine::solution::expected_run;
use crate::engine::{Ending, Expected, Input, Subject};
use crate::files::Files;
use crate::pack::{CaseFile, Pack};
use crate::text;

#[derive(Clone)]
pub struct Given {
    pub input: Input,
    pub hidden: bool,
    /// The instructor's own `NAME.out`, or the path at which there is none.
    typed_output: Result<Vec<u8>, String>,
}

#[derive(Clone)]
pub struct Case {
    pub given: Given,
    pub expected: Vec<u8>,
    /// Of the input and the expected output.
    pub hash: String,
}

impl Given {
    pub fn generated(stdin: Vec<u8>) -> Self {
        Self {
            input: Input { stdin, ..Input::default() },
            hidden: false,
            typed_output: Err(String::new()),
        }
    }

    pub fn read(pack: &Pack, file: &CaseFile) -> Result<Self> {
        let typed = beside(file, "out");
        let typed_output = pack.find(&typed).map(|(_, content)| as_plain_text(content));
        let typed_output = typed_output.ok_or_else(|| pack.shown_path(&typed));
        Ok(Self { input: input(pack, file)?, hidden: file.hidden, typed_output })
    }
}

impl Case {
    pub fn of(given: Given, expected: Expected, name: &str, options: Options) -> Result<Self> {
        let expected = match expected {
            Expected::Solution(solution) => solved(solution, &given.input, name, options)?,
            Expected::Stored(output) => output.to_vec(),
            Expected::Missing => given.typed_output.clone().map_err(|path| {
                anyhow!("{name} has no expected output. Name a `solution` in assignment.toml, or add {path}.")
            })?,
        };
        let mut hasher = blake3::Hasher::new();
        serde_json::to_writer(&mut hasher, &given.input)?;
        let hash = hasher.update(&expected).finalize().to_string();
        Ok(Self { given, expected, hash })
    }
}

/// The path of the file beside `case` that ends in `ending` in place of `in`.
fn beside(case: &CaseFile, ending: &str) -> String {
    format!("{}{ending}", &case.path[..case.path.len() - "in".len()])
}

/// What follows `start` in `path`, whatever the letter case.
fn after<'a>(path: &'a str, start: &str) -> Option<&'a str> {
    let (head, rest) = path.split_at_checked(start.len())?;
    head.eq_ignore_ascii_case(start).then_some(rest)
}

/// Arguments or files that belong to no case would otherwise be left out in silence.
pub fn refuse_strays(pack: &Pack, cases: &[CaseFile]) -> Result<()> {
    for path in pack.files.keys() {
        let lower = path.to_ascii_lowercase();
        let Some(dot) = lower.find(".files/").or(lower.strip_suffix(".args").map(str::len)) else {
            continue;
        };
        let owner = format!("{}.in", &path[..dot]);
        ensure!(
            cases.iter().any(|case| case.path.eq_ignore_ascii_case(&owner)),
            "{} belongs to no case. Add {}, which may be empty, or correct the name.",
            pack.shown_path(path),
            pack.shown_path(&owner)
        );
    }
    Ok(())
}

fn input(pack: &Pack, case: &CaseFile) -> Result<Input> {
    let arguments = match pack.find(&beside(case, "args")) {
        None => Vec::new(),
        Some((path, content)) => {
            let typed = text::decode(content).replace(['“', '”'], "\"").replace('\u{a0}', " ");
            let words =
                shlex::split(typed.trim_end_matches('\x1a')).filter(|_| !typed.contains('\0'));
            words.with_context(|| {
                format!(
                    "{} cannot be split into arguments. Close every quote, or put \\ before it.",
                    pack.shown_path(path)
                )
            })?
        }
    };
    let folder = beside(case, "files/");
    let inside = |(path, content): (&String, &Vec<u8>)| {
        Some((after(path, &folder)?.to_owned(), as_plain_text(content)))
    };
    let files: Files = pack.files.iter().filter_map(inside).collect();
    Ok(Input { arguments, stdin: as_plain_text(case.content), files, ..Input::default() })
}

/// Text as UTF-8 with `\n`, however it was saved: a beginner's `getline` would keep a `\r`.
/// Anything else is left as it is.
fn as_plain_text(content: &[u8]) -> Vec<u8> {
    let text = text::decode(content);
    let is_text = text.chars().all(|c| !c.is_control() || c.is_ascii_whitespace());
    if is_text { text.into_bytes() } else { content.to_vec() }
}

fn solved(solution: Subject, input: &Input, name: &str, options: Options) -> Result<Vec<u8>> {
    let (ending, output) = solution.remembered(&("program solution", input), |solution| {
        expected_run(solution, input, name).map(|run| (run.ending, run.stdout))
    })?;
    match ending {
        Ending::Exited(status) if status != 0 && !options.any_exit_status => bail!(
            "the pack's solution fails on {name}: it ends with status {status}. Mend the solution \
             or the case. If that status is meant, set `any_exit_status = true` under [judge]."
        ),
        _ => Ok(output),
    }
}
