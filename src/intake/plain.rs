//! A class that is a folder, archive, source file or program for each student.

use std::collections::{BTreeMap, BTreeSet};

use super::item::Item;
use super::upload::Batch;
use super::{Class, HandedIn, Submission, archive, names};
use crate::{files, text};

pub fn id_of(item: &Item) -> String {
    if item.is_folder() { item.name.clone() } else { names::stem(&item.name).to_owned() }
}

fn is_expected(item: &Item, expected_files: &[&str]) -> bool {
    expected_files.iter().any(|expected| expected.eq_ignore_ascii_case(&item.name))
}

/// Whether this could be one student's whole submission.
pub fn is_work(item: &Item, expected_files: &[&str]) -> bool {
    let name = &item.name;
    if name.starts_with('.') || name.contains('/') || item.is_special() {
        return false;
    }
    if item.is_folder() || files::is_cpp(name) || names::is_named_as_archive(name) {
        return true;
    }
    if files::is_header(name) {
        return !is_expected(item, expected_files);
    }
    match item.head() {
        Ok(head) if archive::is_archive(&head) => !archive::is_office_file(item),
        Ok(head) => names::is_program(name, &head) || head.starts_with(b"MZ\x90"),
        // It may be a student's, who then gets a grader error and does not vanish.
        Err(_) => !names::is_document(name),
    }
}

fn looks_like_one_student(items: &[Item], expected_files: &[&str]) -> bool {
    let project_parts = ["src", "source", "include", "main.cpp", "cmakelists.txt"];
    let is_sign = |item: &Item| {
        is_expected(item, expected_files) || project_parts.contains(&&*item.name.to_lowercase())
    };
    // A starter file beside many students' folders is no sign.
    let packed =
        items.iter().filter(|item| item.is_folder() || names::is_named_as_archive(&item.name));
    let students = packed.filter(|item| !is_sign(item) && !names::is_clutter(&item.name)).count();
    items.iter().any(is_sign) && students < 3
}

pub fn looks_like_a_class(items: &[Item], expected_files: &[&str]) -> bool {
    let work =
        items.iter().filter(|item| !names::is_clutter(&item.name) && is_work(item, expected_files));
    let ids: BTreeSet<_> = work.map(id_of).collect();
    let has_header = items.iter().any(|item| files::is_header(&item.name));
    ids.len() > 1
        && !looks_like_one_student(items, expected_files)
        && (!has_header || ids.len() > 9)
}

pub fn read(items: Vec<Item>, expected_files: &[&str]) -> Class {
    let mut class = Class::default();
    if looks_like_one_student(&items, expected_files) {
        class.notices.push(
            "The class looks like one student's files, so each was taken for a student. Give the folder that holds all the students, or use `gridgrade check` for one.".into(),
        );
    }
    let mut by_id = BTreeMap::<_, Vec<_>>::new();
    for item in items {
        by_id.entry(id_of(&item)).or_default().push(item);
    }
    let mut taken: BTreeSet<_> = by_id.keys().cloned().collect();
    for (id, items) in by_id {
        let (mut work, mut rest): (Vec<_>, Vec<_>) =
            items.into_iter().partition(|item| is_work(item, expected_files));
        let is_header = |item: &Item| files::is_header(&item.name) && !item.is_folder();
        if !work.iter().all(is_header) {
            rest.extend(work.extract_if(.., |item| is_header(item)));
        }
        if work.len() == 1 {
            // `ann.h` and `ann.pdf` go with `ann.cpp`.
            work.extend(
                rest.extract_if(.., |item| is_header(item) || names::is_document(&item.name)),
            );
            class.submissions.push(submission(id, work));
        } else if !work.is_empty() {
            keep_apart(&id, work, &mut taken, &mut class);
        }
        class.unclaimed.extend(rest.iter().map(Item::shown_name));
    }
    class
}

fn submission(id: String, items: Vec<Item>) -> Submission {
    let link = items.iter().filter(|item| item.is_link()).find_map(Item::real_path);
    let attention = link.map(|to| format!("This submission is a link to {}.", to.display()));
    let submission = Submission::new(id, [(HandedIn::Unknown, Batch::of(items))]);
    Submission { attention: attention.into_iter().collect(), ..submission }
}

/// Grades each of several submissions with one id under its whole name.
fn keep_apart(id: &str, twins: Vec<Item>, taken: &mut BTreeSet<String>, class: &mut Class) {
    let warning = format!(
        "{} come to the same id, `{id}`, so each is graded under its whole name. Remove or rename those that should not count.",
        text::list(twins.iter().map(|twin| format!("`{}`", twin.shown_name())))
    );
    taken.remove(id);
    for twin in twins {
        let mut own_id = twin.name.clone();
        while !taken.insert(own_id.clone()) {
            own_id.push('+');
        }
        let mut submission = submission(own_id, vec![twin]);
        submission.attention.push(warning.clone());
        class.submissions.push(submission);
    }
    class.notices.push(warning);
}
