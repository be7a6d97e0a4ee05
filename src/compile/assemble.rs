//! Finds the set of a student's files that builds, and the standard under which it does.
//!
//! A root is a file that gives the program its start. Each root is tried in turn, under each
//! standard in turn, with just those other files whose definitions it needs.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::sources::Sources;
use super::symbols::Symbols;
use super::toolchain::{ToolOutput, Unit, Variant};
use super::{Artifact, Builder, Failure, Report, leading_includes, messages};
use crate::files::{self, Files};
use crate::results::Verdict;
use crate::text;

// These bound the time that one submission can take.
const MAX_ROOTS: usize = 4;
const MAX_HELPERS: usize = 40;
const MAX_COMPILES_OVER_LIMIT: usize = 2;

const DRIVER_SOURCE: &str = "gridgrade-driver.cpp";

#[derive(Clone, Serialize, Deserialize)]
pub struct Choice {
    root: String,
    pub standard: String,
}

pub fn assemble(
    builder: &Builder,
    sources: &Sources,
    variant: Variant,
    choice: Option<&Choice>,
) -> Result<(Artifact, Report)> {
    let roots = choice.map_or_else(|| sources.roots(), |choice| vec![&choice.root]);
    let standards = choice
        .map_or(&builder.toolchain.standards[..], |choice| std::slice::from_ref(&choice.standard));
    let mut first_failure = None;
    for &root in roots.iter().take(MAX_ROOTS) {
        for standard in standards {
            let mut assembly =
                Assembly { builder, sources, variant, root, standard, broken: Vec::new() };
            match assembly.build()? {
                Ok((executable, objects)) => {
                    return Ok((
                        Ok(executable),
                        assembly.report(&objects, first_failure.map(|(root, _)| root)),
                    ));
                }
                Err(failure) => {
                    let hit_limit = failure.verdict != Verdict::Wrong;
                    first_failure.get_or_insert((root, failure));
                    if hit_limit {
                        break;
                    }
                }
            }
        }
    }
    let failure = first_failure.map_or_else(
        || Failure::new("There are headers but no .cpp file. Hand in the .cpp files as well."),
        |(_, failure)| failure,
    );
    let units = sources
        .likely_units()
        .filter(|&unit| Some(&unit) == roots.first() || !files::looks_like_a_copy(unit));
    Ok((Err(failure), Report { files: program_files(sources, units), ..Report::default() }))
}

struct Assembly<'a> {
    builder: &'a Builder,
    sources: &'a Sources,
    variant: Variant,
    root: &'a str,
    standard: &'a str,
    /// The helpers that did not compile.
    broken: Vec<(&'a str, Failure)>,
}

struct Object<'a> {
    source: &'a str,
    content: Vec<u8>,
    symbols: Symbols,
    warnings: Vec<String>,
}

/// An executable, and what it was made of.
type Linked<'a> = (Vec<u8>, Vec<Object<'a>>);

impl<'a> Assembly<'a> {
    fn build(&mut self) -> Result<Result<Linked<'a>, Failure>> {
        let mut chosen = match self.start()? {
            Ok(objects) => objects,
            Err(failure) => return Ok(Err(failure)),
        };
        let mut helpers = self.sources.helpers(self.root);
        helpers.truncate(MAX_HELPERS);
        // A file with its own `main` is rarely needed, so it is compiled only if the rest fall short.
        let with_main =
            helpers.split_off(helpers.partition_point(|path| !self.sources.defines_main(path)));
        let mut unlinked = self.compile_helpers(&helpers)?;
        let mut linked = self.link(&mut chosen, &mut unlinked)?;
        if linked.is_err() && !with_main.is_empty() {
            unlinked.extend(self.compile_helpers(&with_main)?);
            linked = self.link(&mut chosen, &mut unlinked)?;
        }
        let is_part =
            |path: &str| !files::looks_like_a_copy(path) && !self.sources.defines_main(path);
        let likely_cause =
            self.broken.iter().find(|(path, _)| is_part(path)).map(|(_, failure)| failure.clone());
        Ok(linked
            .map(|executable| (executable, chosen))
            .map_err(|failure| likely_cause.unwrap_or(failure)))
    }

    /// The root's object, and our driver where the recipe has one.
    fn start(&self) -> Result<Result<Vec<Object<'a>>, Failure>> {
        let root = match self.compile(self.root, self.root, Files::new())? {
            Ok(root) => root,
            Err(failure) => return Ok(Err(failure)),
        };
        let (Some(driver), Some(compiled)) =
            (&self.builder.recipe.driver, &self.builder.toolchain.driver)
        else {
            return Ok(Ok(vec![root]));
        };
        let symbols = Symbols::of(compiled);
        if root.symbols.resolves_any_of(&[&symbols])
            && self.sources.has_return_type_of(driver, self.root)
        {
            return Ok(Ok(vec![
                root,
                Object {
                    source: DRIVER_SOURCE,
                    content: compiled.clone(),
                    symbols,
                    warnings: Vec::new(),
                },
            ]));
        }
        // The signature is not the handout's. That costs a code rule, and need not cost the build.
        let includes: Vec<_> =
            driver.declaration.lines().filter(|line| line.starts_with('#')).collect();
        let source = driver.after(&format!("#include \"{}\"\n{}", self.root, includes.join("\n")));
        let joined = self.compile(
            self.root,
            DRIVER_SOURCE,
            Files::from([(DRIVER_SOURCE.to_owned(), source.into())]),
        )?;
        Ok(joined.map(|object| vec![object]).map_err(|_| {
            Failure::new(format!(
                "No file defines the function `{}` in a form that the grader can call. Compare its name and \
                 parameters with the handout's, and check that it is not inside a class or a namespace.",
                driver.function
            ))
        }))
    }

    fn compile_helpers(&mut self, helpers: &[&'a str]) -> Result<Vec<Object<'a>>> {
        let mut objects = Vec::new();
        for &path in helpers {
            if self.broken.iter().filter(|(_, failure)| failure.verdict != Verdict::Wrong).count()
                >= MAX_COMPILES_OVER_LIMIT
            {
                break;
            }
            match self.compile(path, path, Files::new())? {
                Ok(object) => objects.push(object),
                Err(failure) => self.broken.push((path, failure)),
            }
        }
        Ok(objects)
    }

    /// Compiles `path`, which is the student's file `source` or one of `own_files` that includes it.
    fn compile(
        &self,
        source: &'a str,
        path: &str,
        own_files: Files,
    ) -> Result<Result<Object<'a>, Failure>> {
        let Self { builder, sources, variant, standard, .. } = *self;
        let compile = |precompiled| {
            let files = sources.contents().into_iter().chain(own_files.clone()).collect();
            builder.toolchain.compile(Unit { path, files, standard, variant, precompiled })
        };
        let header = builder.headers.best(&leading_includes::of(sources, source), variant);
        let header = header.filter(|_| standard == builder.toolchain.standards[0]);
        let output = match compile(header.as_deref())? {
            // A failure, and its wording, must be the plain compiler's own.
            ToolOutput { artifact: Err(failure), .. }
                if header.is_some() && failure.verdict != Verdict::Timeout =>
            {
                compile(None)?
            }
            output => output,
        };
        let warnings = messages::warnings(&output.stderr);
        Ok(output.artifact.map(|content| Object {
            source,
            symbols: Symbols::of(&content),
            content,
            warnings,
        }))
    }

    /// Moves from `unlinked` to `chosen` what the program needs, and links it.
    fn link(
        &self,
        chosen: &mut Vec<Object<'a>>,
        unlinked: &mut Vec<Object<'a>>,
    ) -> Result<Artifact> {
        loop {
            let have: Vec<_> = chosen.iter().map(|object| &object.symbols).collect();
            let useful =
                (0..unlinked.len()).filter(|&index| unlinked[index].symbols.resolves_any_of(&have));
            // One that clashes is taken if no other has the symbol, so that the linker names the clash.
            let Some(index) =
                useful.min_by_key(|&index| unlinked[index].symbols.clashes_with(&have))
            else {
                break;
            };
            chosen.push(unlinked.remove(index));
        }
        let objects =
            chosen.iter().map(|object| (format!("{}.o", object.source), object.content.clone()));
        Ok(self.builder.toolchain.link(objects.collect(), self.variant)?.artifact)
    }

    fn report(&self, objects: &[Object], first_failed: Option<&str>) -> Report {
        let files = program_files(self.sources, objects.iter().map(|object| object.source));
        let used: BTreeSet<_> =
            objects.iter().flat_map(|object| self.sources.reach(object.source)).collect();
        let mut notes: Vec<_> = used
            .iter()
            .filter_map(|path| self.sources.get(path))
            .flat_map(|source| source.notes.clone())
            .collect();
        let usual = &self.builder.toolchain.standards[0];
        if self.standard != usual {
            notes.push(format!(
                "The program was built as {}, because it does not build as {usual}.",
                self.standard
            ));
        }
        let left_out =
            self.sources.paths().filter(|path| files::is_cpp(path) && !used.contains(path));
        notes.extend(left_out.take(10).map(|path| {
            text::printable(format!(
                "{path} was left out: {}.",
                self.why_left_out(path, first_failed)
            ))
        }));
        notes.extend(objects.iter().flat_map(|object| object.warnings.clone()));
        let choice =
            Some(Choice { root: self.root.to_owned(), standard: self.standard.to_owned() });
        let is_rival = |path: &&str| {
            self.sources.defines_entry(path)
                && !used.contains(path)
                && !files::looks_like_a_copy(path)
        };
        let rivals: Vec<_> = self.sources.paths().filter(is_rival).collect();
        let doubt = (!rivals.is_empty() && !self.sources.is_expected(self.root)).then(|| {
            format!(
                "{} was graded, but the program may be {}.",
                text::printable(self.root),
                text::some_of(rivals, 3)
            )
        });
        Report { files, notes, doubt, choice }
    }

    fn why_left_out(&self, path: &str, first_failed: Option<&str>) -> String {
        if first_failed == Some(path) {
            format!("it does not build, so {} was graded in its place", self.root)
        } else if self.broken.iter().any(|(broken, _)| *broken == path) {
            "it does not compile, and the program builds without it".to_owned()
        } else if self.sources.defines_entry(path) {
            format!("it is another version of the program, and {} was chosen", self.root)
        } else if self.sources.defines_main(path) {
            "the grader supplies its own main".to_owned()
        } else {
            "the program needs nothing from it".to_owned()
        }
    }
}

/// The units, what they include, and the handout's header even if none includes it.
fn program_files<'a>(sources: &'a Sources, units: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut reached: BTreeSet<_> = units.flat_map(|unit| sources.reach(unit)).collect();
    for header in sources.paths().filter(|path| files::is_header(path) && sources.is_expected(path))
    {
        if !reached
            .iter()
            .any(|path| files::file_name(path).eq_ignore_ascii_case(files::file_name(header)))
        {
            reached.insert(header);
        }
    }
    reached.into_iter().map(str::to_owned).collect()
}
