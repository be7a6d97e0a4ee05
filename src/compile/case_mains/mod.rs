//! Cases with a `main` of their own, which calls the student's functions.
//!
//! The student's units are compiled once. Each such case is then linked into a program of its own,
//! when it is first run, so that what one case lacks cannot spoil another.

mod conflicts;
mod messages;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use super::assemble::{Choice, assemble};
use super::link::take_needed;
use super::objects::Compiled;
use super::recipe::names_in;
use super::report::Selection;
use super::sources::Sources;
use super::toolchain::Variant;
use super::{Artifact, Builder, Failure, Program, Report};
use crate::cache::Key;
use crate::files;
use crate::sandbox::{CaseMain, Ending, Input, Run};
use conflicts::Conflict;
use messages::Unbuilt;

/// The name under which a hidden `main` is compiled, which tells nothing of its case.
const HIDDEN_MAIN: &str = "gridgrade-hidden-case";

/// The name under which a case's `main` is compiled.
fn unit_name(main: &CaseMain) -> String {
    let name = files::file_name(&main.path);
    match name.rsplit_once('.') {
        Some((_, extension)) if main.hidden => format!("{HIDDEN_MAIN}.{extension}"),
        _ => name.to_owned(),
    }
}

/// The student's sources with a case's `main` among them, and that unit's name.
pub fn with_main(sources: &Sources, main: &CaseMain) -> (Sources, String) {
    let unit = unit_name(main);
    (sources.with_unit(&unit, &main.source), unit)
}

/// The student's units and the provided ones, compiled.
struct Library<'a> {
    builder: &'a Builder,
    /// Without the `conflicts`.
    sources: Sources,
    conflicts: Vec<Conflict>,
    standards: Vec<&'a String>,
    variant: Variant,
    /// The provided units are the used ones.
    units: Selection,
}

/// The executable is the student's own program, for the cases without a `main`. Its failure is the
/// whole build's only if the report does not say that the other cases are served.
pub fn assemble_with_case_mains(
    builder: &Builder,
    sources: &Sources,
    variant: Variant,
    choice: Option<&Choice>,
) -> Result<(Artifact, Report)> {
    let has_main = sources.paths().any(|path| sources.defines_main(path));
    let (executable, program) = if has_main && !builder.recipe.only_case_mains {
        assemble(builder, sources, variant, choice)?
    } else {
        let message = "This case runs your whole program, but none of your files has a `main`.";
        (Err(Failure::new(message)), Report::default())
    };
    let library = Library::compile(builder, sources, variant)?;
    let mut report = library.report(&program);
    let failure = if executable.is_ok() { None } else { library.failure()? };
    report.serves_case_mains = failure.is_none();
    report.choice = program.choice;
    if let Some(failure) = &failure {
        report.notes = sources.replaced.clone();
        report.doubt = failure.doubt();
    } else if executable.is_ok() {
        report.doubt = program.doubt;
        report.contested = program.contested.into_iter().chain(report.contested).collect();
    }
    Ok((failure.map_or(executable, Err), report))
}

impl<'a> Library<'a> {
    fn compile(builder: &'a Builder, sources: &Sources, variant: Variant) -> Result<Self> {
        let mut standards = builder.standards_to_try(sources);
        let mut units = Self::compile_units(builder, sources, &standards, variant)?;
        // C links only with C, so once a `.c` file has fallen back to it, every other one must.
        let is_fallback = |standard: &String| builder.toolchain.c_fallback.contains(standard);
        if units.unused.iter().any(|object| is_fallback(&object.standard)) {
            standards.sort_by_key(|standard| !is_fallback(standard));
            units = Self::compile_units(builder, sources, &standards, variant)?;
        }
        let (mut sources, mut conflicts) = (sources.clone(), Vec::new());
        for (unit, _) in units.broken.iter().filter(|(unit, _)| !files::looks_like_a_copy(unit)) {
            if let Some((rest, found)) = conflicts::take_out(builder, &sources, unit, variant)? {
                sources = rest;
                conflicts.extend(found);
            }
        }
        if !conflicts.is_empty() {
            units = Self::compile_units(builder, &sources, &standards, variant)?;
        }
        Ok(Self { builder, sources, conflicts, standards, variant, units })
    }

    fn compile_units(
        builder: &Builder,
        sources: &Sources,
        standards: &[&String],
        variant: Variant,
    ) -> Result<Selection> {
        let compile = |path: &str| {
            builder.compile_under_any(sources, path, standards.iter().copied(), variant)
        };
        let mut units = Selection::default();
        units.compile_each(&sources.provided_units(""), compile)?;
        units.used = std::mem::take(&mut units.unused);
        units.compile_each(&sources.helpers(""), compile)?;
        Ok(units)
    }

    /// The student's compile error, if that leaves no case that can be built. A function that is
    /// only missing fails its cases and not the build.
    fn failure(&self) -> Result<Option<Failure>> {
        let (mut first, mut broken_headers) = (None, BTreeSet::new());
        for main in &self.builder.recipe.case_mains {
            let (sources, unit) = with_main(&self.sources, main);
            if sources.reach(&unit).iter().any(|path| broken_headers.contains(*path)) {
                continue;
            }
            let Err(unbuilt) = self.link(main)? else { return Ok(None) };
            broken_headers.extend(unbuilt.broken_header);
            first = first.or(unbuilt.compile_error);
        }
        Ok(first)
    }

    fn link(&self, main: &CaseMain) -> Result<Result<Vec<u8>, Unbuilt>> {
        let (sources, unit) = with_main(&self.sources, main);
        let case = messages::Case { sources: &sources, unit: &unit, hidden: main.hidden };
        let mut chosen = match self.compile_main(&sources, &unit)? {
            Ok(object) => vec![object],
            Err(failure) => return Ok(Err(case.does_not_compile(&failure))),
        };
        let included = sources.reach(&unit);
        let [provided, mut own] = [&self.units.used, &self.units.unused].map(|objects| {
            Vec::from_iter(
                objects.iter().filter(|object| !included.contains(&*object.source)).cloned(),
            )
        });
        chosen.extend(provided);
        take_needed(&mut chosen, &mut own);
        Ok(self.builder.link(&sources, &chosen, self.variant)?.map_err(|failure| {
            match self.units.likely_cause(&sources, &unit, &failure) {
                Some(cause) => Unbuilt::for_compile_error(cause.clone()),
                None => case.does_not_link(&failure, &self.conflicts),
            }
        }))
    }

    /// The student's header may need any standard. The `main` itself may need only a newer one.
    fn compile_main(&self, sources: &Sources, unit: &str) -> Result<Compiled> {
        let (first, standards) = (self.standards[0], &self.builder.toolchain.standards);
        let usual = self.builder.compile(sources, unit, first, self.variant)?;
        let Err(failure) = &usual else { return Ok(usual) };
        let chain = super::messages::first_error(&failure.stderr);
        let is_in_main = chain.first().is_some_and(|error| error.file == unit);
        let others = standards.iter().skip(if is_in_main { standards.len() - 1 } else { 1 });
        self.builder.compile_under_any(
            sources,
            unit,
            [first].into_iter().chain(others),
            self.variant,
        )
    }

    /// A unit counts as part of the submission if the student's own `program` uses it, or if it is
    /// neither a second version of another nor just a test of the student's own.
    fn report(&self, program: &Report) -> Report {
        let (sources, recipe) = (&self.sources, &self.builder.recipe);
        let mut included = BTreeSet::new();
        let mut called: BTreeSet<_> =
            recipe.provided.values().flat_map(|file| names_in(file)).collect();
        for main in &recipe.case_mains {
            let (with_main, unit) = with_main(sources, main);
            let reached = with_main.reach(&unit);
            included.extend(sources.own_paths().filter(|path| reached.contains(path)));
            called.extend(names_in(&main.source));
        }
        called.remove("main");
        let is_part = |path: &str| {
            let is_called = called.iter().any(|name| sources.defines(path, name));
            let is_plain = !sources.defines_main(path) && !files::looks_like_a_copy(path);
            is_called || is_plain && sources.has_includes(path) || sources.is_only_unit(path)
        };
        let mut units = Selection { broken: self.units.broken.clone(), ..Selection::default() };
        for object in &self.units.unused {
            let earlier: Vec<_> = units.used.iter().map(|used| &used.symbols).collect();
            let is_used = program.files.contains(&object.source)
                || is_part(&object.source) && !object.symbols.clashes_with(&earlier);
            if is_used { &mut units.used } else { &mut units.unused }.push(Arc::clone(object));
        }
        take_needed(&mut units.used, &mut units.unused);
        let is_version_of_used = |path: &str| {
            let mut used = units.used.iter().map(|object| &object.source);
            used.any(|used| {
                called.iter().any(|name| sources.defines(path, name) && sources.defines(used, name))
            })
        };
        let broken = units.broken.iter().map(|(path, _)| &**path);
        included.extend(broken.filter(|path| is_part(path) && !is_version_of_used(path)));
        included.extend(program.files.iter().map(String::as_str));
        let mut report = units.report(self.builder, sources, &Vec::from_iter(included), |_| None);
        report.notes.extend(self.conflicts.iter().map(Conflict::note));
        report
    }
}

/// The programs of one submission's cases, each linked when it is first run.
pub struct CasePrograms {
    builder: Builder,
    sources: Sources,
    variant: Variant,
    /// Why the cases that have no `main` of their own cannot run, if so.
    no_program: Option<String>,
    linked: Mutex<BTreeMap<(String, bool), Slot>>,
}

/// Locked while its case is being linked.
type Slot = Arc<Mutex<Option<Linked>>>;
/// An error is the message for the case.
type Linked = Result<Arc<Program>, String>;

impl CasePrograms {
    pub(super) fn new(
        builder: &Builder,
        sources: Sources,
        variant: Variant,
        no_program: Option<String>,
    ) -> Self {
        Self { builder: builder.clone(), sources, variant, no_program, linked: Mutex::default() }
    }

    /// `None` where the student's own program is to run this input.
    pub(super) fn run(&self, input: &Input, forked: bool) -> Result<Option<Run>> {
        let Some(main) = &input.main else {
            return Ok(self.no_program.as_deref().map(not_built));
        };
        let mut run = match self.program(main)? {
            Ok(program) => program.run_on(&Input { main: None, ..input.clone() }, forked)?,
            Err(message) => not_built(&message),
        };
        // A failed `assert` prints its own source, after the name of its file.
        if main.hidden && matches!(run.ending, Ending::Signalled(_)) {
            let quoted = memchr::memmem::find(&run.stderr, HIDDEN_MAIN.as_bytes());
            run.stderr.truncate(if quoted.is_some() { 0 } else { run.stderr.len() });
        }
        Ok(Some(run))
    }

    fn program(&self, main: &CaseMain) -> Result<Linked> {
        let mut linked = self.linked.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = Arc::clone(linked.entry((main.path.clone(), main.hidden)).or_default());
        drop(linked);
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = &*slot {
            return Ok(known.clone());
        }
        let Self { builder, sources, variant, .. } = self;
        let program = match Library::compile(builder, sources, *variant)?.link(main)? {
            Ok(executable) => {
                let key = Key::of(&(builder.key(sources, *variant, None)?, main))?;
                Ok(Arc::new(Program::new(builder, &executable, variant.role(), key)?))
            }
            Err(unbuilt) => Err(unbuilt.message),
        };
        Ok(slot.insert(program).clone())
    }
}

fn not_built(message: &str) -> Run {
    Run { ending: Ending::NotBuilt, stderr: message.into(), ..Run::default() }
}
