//! A case: what the program is given, and what it should print.

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use super::comparison::Options;
use crate::engine::solution::expected_run;
use crate::engine::{Ending, Input, Runner, remembered};
use crate::files::Files;
use crate::pack::{CaseFile, Pack};
use crate::results::CheckId;
use crate::text;

pub struct Case {
    pub stem: String,
    pub id: CheckId,
    pub hidden: bool,
    pub input: Input,
    pub expected: Vec<u8>,
    /// Of the input and the expected output.
    pub hash: String,
}

/// Where a pack without a solution keeps a case's output.
pub fn expected_path(stem: &str) -> String {
    format!("expected/{stem}.out")
}

pub fn read_all(pack: &Pack, solution: Option<&dyn Runner>, options: Options) -> Result<Vec<Case>> {
    let files = pack.cases("in")?;
    refuse_strays(pack, &files)?;
    let read = |file: &CaseFile| {
        let input = input(pack, file)?;
        let expected = match solution {
            Some(solution) => solved(solution, &input, &pack.shown_path(file.path), options)?,
            None => stored(pack, file)?,
        };
        let mut hasher = blake3::Hasher::new();
        serde_json::to_writer(&mut hasher, &input)?;
        let hash = hasher.update(&expected).finalize().to_string();
        let (stem, id) = (file.stem.to_owned(), file.check_id());
        Ok(Case { stem, id, hidden: file.hidden, input, expected, hash })
    };
    // Gathered first, so that the error is always that of the first bad case.
    files.par_iter().map(read).collect::<Vec<_>>().into_iter().collect()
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

fn find<'a>(pack: &'a Pack, wanted: &str) -> Option<(&'a String, &'a Vec<u8>)> {
    pack.files.iter().find(|(path, _)| path.eq_ignore_ascii_case(wanted))
}

/// Arguments or files that belong to no case would otherwise be left out in silence.
fn refuse_strays(pack: &Pack, cases: &[CaseFile]) -> Result<()> {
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
    let arguments = match find(pack, &beside(case, "args")) {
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

fn solved(solution: &dyn Runner, input: &Input, name: &str, options: Options) -> Result<Vec<u8>> {
    let (ending, output) = remembered(solution, &("program solution", input), |solution| {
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

fn stored(pack: &Pack, case: &CaseFile) -> Result<Vec<u8>> {
    // `export kit` writes these, byte for byte as the solution printed them.
    if let Some((_, content)) = find(pack, &expected_path(case.stem)) {
        return Ok(content.clone());
    }
    let typed = beside(case, "out");
    let (_, content) = find(pack, &typed).with_context(|| {
        format!(
            "{} has no expected output. Name a `solution` in assignment.toml, or add {}.",
            pack.shown_path(case.path),
            pack.shown_path(&typed)
        )
    })?;
    Ok(as_plain_text(content))
}
