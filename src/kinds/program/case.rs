//! A case: what the program is given, and what it should write.

use anyhow::{Context, Result, bail, ensure};

use super::comparison::{Comparison, Options};
use super::method::{Method, Methods};
use super::written::{STDOUT, Written};
use crate::engine::{Expected, Input};
use crate::files::Files;
use crate::pack::{self, CaseFile, Pack};
use crate::sandbox::CaseMain;
use crate::text;

#[derive(Clone)]
pub struct Given {
    pub input: Input,
    pub hidden: bool,
    /// `None` for a generated input.
    stored: Option<Stored>,
}

/// What the pack says of a case's output, for use where it has no solution.
#[derive(Clone)]
struct Stored {
    written: Written,
    /// A kit's, which were chosen with the hidden cases in view.
    methods: Option<Methods>,
    /// Where the instructor would put the output.
    shown_path: String,
}

#[derive(Clone)]
pub struct Case {
    pub given: Given,
    /// What an error calls it.
    pub name: String,
    pub expected: Written,
    pub methods: Methods,
    pub is_from_kit: bool,
    /// Of the input and what is expected.
    pub hash: String,
}

/// Each `NAME.in`, and each `NAME.main.cpp` that has none.
pub fn files(pack: &Pack) -> Result<Vec<CaseFile<'_>>> {
    let mut files = pack.case_files("in")?;
    for main in pack.case_mains() {
        match files.iter().find(|file| file.stem.eq_ignore_ascii_case(main.stem)) {
            None => files.push(main),
            Some(twin) => ensure!(
                start(twin).eq_ignore_ascii_case(start(&main))
                    && twin.path.len() == start(twin).len() + ".in".len(),
                "{} and {} are both the case `{}`. Rename one, or put an input beside its main.",
                pack.shown_path(twin.path),
                pack.shown_path(main.path),
                text::printable(main.stem)
            ),
        }
    }
    if files.is_empty() {
        return pack.cases("in");
    }
    files.sort_by_key(|file| (file.hidden, file.stem.to_lowercase()));
    refuse_strays(pack, &files)?;
    Ok(files)
}

impl Given {
    pub fn read(pack: &Pack, file: &CaseFile, options: &Options) -> Result<Self> {
        let main = pack.case_mains().find(|main| main.stem.eq_ignore_ascii_case(file.stem));
        let is_main = main.as_ref().is_some_and(|main| main.path == file.path);
        let files = files_under(pack, &format!("{}.files/", start(file)));
        let input = Input {
            arguments: arguments(pack, file)?,
            files: files.map(|(name, content)| (name, as_plain_text(content))).collect(),
            main: main.as_ref().map(CaseMain::from),
            ..Self::generated(
                if is_main { Vec::new() } else { as_plain_text(file.content) },
                options,
            )
            .input
        };
        Ok(Self { input, hidden: file.hidden, stored: Some(Stored::read(pack, file)?) })
    }

    pub fn generated(stdin: Vec<u8>, options: &Options) -> Self {
        let output_files = options.output_files.all().to_vec();
        Self {
            input: Input { stdin, output_files, ..Input::default() },
            hidden: false,
            stored: None,
        }
    }

    pub fn is_generated(&self) -> bool {
        self.stored.is_none()
    }

    /// Whether a kit lacks it.
    pub fn is_secret(&self) -> bool {
        self.hidden || self.is_generated()
    }

    /// All that the program can read, as one text.
    pub fn text(&self) -> Vec<u8> {
        let arguments = self.input.arguments.iter().map(String::as_bytes);
        let files = self.input.files.values().map(Vec::as_slice);
        Vec::from_iter(arguments.chain([&self.input.stdin[..]]).chain(files)).join(&b'\n')
    }
}

impl Stored {
    fn read(pack: &Pack, file: &CaseFile) -> Result<Self> {
        let in_kit = kit_start(file.stem);
        let is_kit = pack.find(&format!("{in_kit}.out")).is_some();
        let methods = pack.find(&methods_path(file.stem)).map(|(path, content)| {
            serde_json::from_slice(content).with_context(|| {
                format!("{} is damaged. Unpack the kit again.", pack.shown_path(path))
            })
        });
        Ok(Self {
            written: Written::stored(pack, if is_kit { &in_kit } else { start(file) }, is_kit)?,
            methods: methods.transpose()?,
            shown_path: pack.shown_path(&format!("{}.out", start(file))),
        })
    }
}

impl Case {
    pub fn of(
        mut given: Given,
        expected: Expected,
        name: &str,
        comparison: &Comparison,
    ) -> Result<Self> {
        let options = &comparison.options;
        let (mut written, methods) = match (expected, &mut given.stored) {
            (Expected::Solution(solution), _) => {
                (Written::solved(solution, &given.input, name, options)?, None)
            }
            (_, Some(stored)) => (std::mem::take(&mut stored.written), stored.methods.take()),
            (_, None) => (Written::default(), None),
        };
        if !written.streams.contains_key(STDOUT) {
            // A checker may need no answer to compare with.
            if options.checker.is_none() {
                let path = given.stored.map(|stored| format!(", or add {}", stored.shown_path));
                bail!(
                    "{name} has no expected output. Name a `solution` in assignment.toml{}.",
                    path.unwrap_or_default()
                );
            }
            written.streams.insert(STDOUT.to_owned(), Vec::new());
        }
        written
            .streams
            .retain(|stream, _| stream == STDOUT || given.input.output_files.contains(stream));
        for (stream, method) in methods.iter().flatten() {
            let expected = written
                .streams
                .get(stream)
                .map(|content| comparison.kept(content))
                .unwrap_or_default();
            let spans = method.answers(comparison, &expected).unwrap_or_default();
            ensure!(
                spans.iter().all(|span| expected.get(span.clone()).is_some()),
                "the expected output of {name} has been changed. Unpack the kit again."
            );
        }
        let mut hasher = blake3::Hasher::new();
        serde_json::to_writer(&mut hasher, &(&given.input, &written))?;
        Ok(Self {
            given,
            name: name.to_owned(),
            expected: written,
            is_from_kit: methods.is_some(),
            methods: methods.unwrap_or_default(),
            hash: hasher.finalize().to_string(),
        })
    }

    pub fn method(&self, stream: &str) -> &Method {
        self.methods.get(stream).unwrap_or(&Method::Whole)
    }

    /// What a kit needs besides `expected/STEM.out`.
    pub fn kit_files(&self, stem: &str, options: &Options) -> Files {
        let mut files = self.expected.to_files(&kit_start(stem), options.exit_status);
        if !self.methods.is_empty() {
            files.extend(serde_json::to_vec(&self.methods).map(|json| (methods_path(stem), json)));
        }
        files
    }
}

fn kit_start(stem: &str) -> String {
    format!("expected/{stem}")
}

fn methods_path(stem: &str) -> String {
    format!("{}.answers.json", kit_start(stem))
}

/// The path of a case's file as far as the end of its stem.
fn start<'a>(file: &CaseFile<'a>) -> &'a str {
    let folder = file.path.rfind('/').map_or(0, |slash| slash + 1);
    &file.path[..folder + file.stem.len()]
}

/// The files in a folder of the pack, whatever its letter case, by their paths inside it.
pub fn files_under<'a>(
    pack: &'a Pack,
    folder: &str,
) -> impl Iterator<Item = (String, &'a [u8])> + use<'a> {
    let folder = folder.to_owned();
    pack.files.iter().filter_map(move |(path, content)| {
        let (head, rest) = path.split_at_checked(folder.len())?;
        head.eq_ignore_ascii_case(&folder).then(|| (rest.to_owned(), &content[..]))
    })
}

/// Arguments or files that belong to no case would otherwise be left out in silence.
fn refuse_strays(pack: &Pack, cases: &[CaseFile]) -> Result<()> {
    for path in pack.files.keys().filter(|path| !pack::is_provided(path)) {
        let lower = path.to_ascii_lowercase();
        let Some(dot) = lower.find(".files/").or(lower.strip_suffix(".args").map(str::len)) else {
            continue;
        };
        ensure!(
            cases.iter().any(|case| start(case).eq_ignore_ascii_case(&path[..dot])),
            "{} belongs to no case. Add {}, which may be empty, or correct the name.",
            pack.shown_path(path),
            pack.shown_path(&format!("{}.in", &path[..dot]))
        );
    }
    Ok(())
}

fn arguments(pack: &Pack, case: &CaseFile) -> Result<Vec<String>> {
    let Some((path, content)) = pack.find(&format!("{}.args", start(case))) else {
        return Ok(Vec::new());
    };
    let typed = text::decode(content).replace(['“', '”'], "\"").replace('\u{a0}', " ");
    let words = shlex::split(typed.trim_end_matches('\x1a')).filter(|_| !typed.contains('\0'));
    words.with_context(|| {
        format!(
            "{} cannot be split into arguments. Close every quote, or put \\ before it.",
            pack.shown_path(path)
        )
    })
}

/// Text as UTF-8 with `\n`, however it was saved: a beginner's `getline` would keep a `\r`.
/// Anything else is left as it is.
pub fn as_plain_text(content: &[u8]) -> Vec<u8> {
    let text = text::decode(content);
    let is_text = text.chars().all(|c| !c.is_control() || c.is_ascii_whitespace());
    if is_text { text.into_bytes() } else { content.to_vec() }
}
