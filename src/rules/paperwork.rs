//! The rules about file names, comments and documents.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Rule;
use super::outcome::Outcome;
use crate::cpp::{Code, Comment, Function, Place};
use crate::files::{self, Files};
use crate::text;

/// The source that holds `main`, or every `.cpp` of a program without one.
fn chief_sources(code: &Code) -> Vec<usize> {
    let is_cpp = |file: &usize| files::is_cpp(&code.sources[*file].path);
    let all = || code.files.iter().copied().filter(is_cpp).collect();
    code.main().map_or_else(all, |main| vec![main.at.file])
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileName {
    name: String,
}

impl Rule for FileName {
    fn check(&self, code: &Code, _: &Files) -> Outcome {
        let name_of = |file: &usize| files::file_name(&code.sources[*file].path);
        if code.files.iter().any(|file| name_of(file) == self.name) {
            return Outcome::pass();
        }
        let found = chief_sources(code).first().map(|file| format!(", not {}", name_of(file)));
        Outcome::wrong(format!(
            "The handout asks for the source to be called {}{}.",
            self.name,
            found.unwrap_or_default()
        ))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HeaderComment {}

impl Rule for HeaderComment {
    fn check(&self, code: &Code, _: &Files) -> Outcome {
        let starts = chief_sources(code).into_iter().map(|file| {
            (
                code.opening_comment(file),
                Place { file, line: 1, garbled: false },
                "the file".to_owned(),
            )
        });
        judge_comments(
            starts.collect(),
            "The handout asks for a comment at the top of the file, before any code.",
            "A block of comment follows the #include lines and may be the file's heading",
        )
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FunctionComments {}

impl Rule for FunctionComments {
    fn check(&self, code: &Code, _: &Files) -> Outcome {
        // One comment serves a prototype, its definition and their overloads.
        let mut best = BTreeMap::new();
        for function in &code.functions {
            let comment = best.entry(&function.name).or_insert(function.comment);
            *comment = function.comment.max(*comment);
        }
        let start = |f: &Function| (best[&f.name], f.at, format!("`{}`", f.name));
        judge_comments(
            code.definitions().filter(|function| function.name != "main").map(start).collect(),
            "The handout asks for a comment above each function but `main`, or above its prototype.",
            "A function's only heading may be the first comment inside it",
        )
        .unless_garbled(code.broken_outline)
    }
}

fn judge_comments(starts: Vec<(Comment, Place, String)>, demand: &str, doubt: &str) -> Outcome {
    let worst = starts.iter().map(|start| start.0).min().unwrap_or(Comment::Heading);
    let outcome = match worst {
        Comment::Heading => return Outcome::pass(),
        Comment::Nearby => Outcome::pending(doubt),
        Comment::Absent => Outcome::wrong(demand),
    };
    let lacking = starts.into_iter().filter(|start| start.0 == worst);
    outcome.at(lacking.map(|(_, at, what)| (at, format!("no comment heads {what}"))))
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DesignDocument {
    extensions: Vec<String>,
}

impl Default for DesignDocument {
    fn default() -> Self {
        Self {
            extensions: ["docx", "doc", "odt", "rtf", "pdf", "txt", "md"].map(String::from).into(),
        }
    }
}

impl Rule for DesignDocument {
    fn check(&self, _: &Code, files: &Files) -> Outcome {
        const MADE_BY_TOOLS: [&str; 3] = ["cmakelists.txt", "cmakecache.txt", "license.txt"];
        let endings = self.extensions.iter().map(|e| e.trim_start_matches('.').to_lowercase());
        let endings: Vec<_> = endings.map(|extension| format!(".{extension}")).collect();
        let names: Vec<_> = (files.iter())
            .filter(|(path, content)| !files::is_cpp(path) && !content.trim_ascii().is_empty())
            .map(|(path, _)| files::file_name(path).to_lowercase())
            .filter(|name| !MADE_BY_TOOLS.contains(&name.as_str()))
            .collect();
        if names.iter().any(|name| endings.iter().any(|ending| name.ends_with(ending))) {
            return Outcome::pass();
        }
        match names.iter().find(|name| name.contains("design") || name.contains("readme")) {
            Some(name) => Outcome::pending(&format!("{name} may be the design document")),
            None => Outcome::wrong(format!(
                "No design document came with the source, or it is empty. These kinds of file count: {}.",
                text::list(endings)
            )),
        }
    }

    fn flaw(&self) -> Option<String> {
        let flaw = "`extensions` is empty. Name at least one, such as \"pdf\".";
        self.extensions.is_empty().then(|| flaw.to_owned())
    }

    fn needs_code(&self) -> bool {
        false
    }
}
