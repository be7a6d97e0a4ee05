//! One zip of every student's feedback, named as an LMS's bulk upload wants it.

use anyhow::{Result, bail};

use super::archive::{Archive, Format};
use crate::files::{self, Files};
use crate::report;
use crate::results::{CanvasFile, Graded, LmsUpload, Results};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Lms {
    Canvas,
    Moodle,
    Brightspace,
}

#[derive(Default)]
pub struct Bundle {
    pub archive: Archive,
    pub students: usize,
    pub provisional: usize,
    /// Each with the reason.
    pub left_out: Vec<String>,
    /// Students whom Canvas will show text under a name that does not open as text.
    pub must_rename: Vec<String>,
}

/// `files_of` gives a student's files as handed in.
pub fn bundle(
    lms: Lms,
    results: &Results,
    files_of: impl Fn(&Graded) -> Result<Files>,
) -> Result<Bundle> {
    let mut bundle = Bundle::default();
    for graded in &results.submissions {
        let id = &graded.id;
        let code = files_of(graded)?;
        let page = || report::student_page(results, graded, &code);
        let entry = match (lms, results.lms_uploads.get(id)) {
            _ if graded.score.is_none() => Err("a grader error left no score".to_owned()),
            (Lms::Canvas, Some(LmsUpload::Canvas { files })) => match best_for_feedback(files) {
                Some((upload, form)) => {
                    if form == Form::TextToRename {
                        bundle.must_rename.push(format!("{id}: {}", upload.name));
                    }
                    let text = report::feedback::full(results, graded, &code, false);
                    Ok((canvas_name(graded, upload), form.content(text, page()?)?))
                }
                None => Err("uploaded no file, and Canvas needs one to answer".to_owned()),
            },
            (Lms::Moodle, Some(LmsUpload::Moodle)) if id.parse::<u64>().is_ok() => {
                let name = letters(graded, |c| c.is_alphanumeric() || c == ' ');
                Ok((format!("{name}_{id}_assignsubmission_file_/feedback.html"), page()?.into()))
            }
            (Lms::Moodle, Some(LmsUpload::Moodle)) => {
                Err("is in no group, so Moodle has no number for them".to_owned())
            }
            (Lms::Brightspace, Some(LmsUpload::Brightspace { folder })) => {
                Ok((format!("{}/feedback.html", folder.replace(['/', '\\'], "_")), page()?.into()))
            }
            _ => Err(format!("was not graded from a {lms:?} download")),
        };
        match entry {
            Ok((path, content)) => {
                bundle.archive.add(&path, content);
                bundle.students += 1;
                bundle.provisional += usize::from(graded.provisional);
            }
            Err(reason) => bundle.left_out.push(format!("{id}: {reason}")),
        }
    }
    if bundle.students == 0 {
        bail!(
            "nothing was written, because no student's feedback can go to {lms:?} ({}). The names come from the download: grade that into the same results folder, then export again.",
            bundle.left_out.first().map_or("the results are empty", String::as_str)
        );
    }
    Ok(bundle)
}

/// What opens under a file's name, best first. Canvas shows a student our file under the name of
/// their own upload.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Page,
    Packed(Format),
    Text,
    TextToRename,
}

impl Form {
    fn under(name: &str) -> Self {
        let is = |extensions| files::has_extension(name, extensions);
        match Format::named(name) {
            Some(format) => Self::Packed(format),
            None if is(&["html", "htm"]) => Self::Page,
            None if is(&["txt", "text", "md"]) || files::is_cpp(name) || files::is_header(name) => {
                Self::Text
            }
            None => Self::TextToRename,
        }
    }

    fn content(self, text: String, page: String) -> Result<Vec<u8>> {
        match self {
            Self::Page => Ok(page.into()),
            Self::Text | Self::TextToRename => Ok(text.into()),
            Self::Packed(format) => {
                let mut both = Archive::default();
                both.add("feedback.html", page);
                both.add("feedback.txt", text);
                both.to_bytes(format)
            }
        }
    }
}

/// Among equals a document comes first, so that saving the feedback replaces no source file.
fn best_for_feedback(uploads: &[CanvasFile]) -> Option<(&CanvasFile, Form)> {
    let forms = uploads.iter().map(|upload| (upload, Form::under(&upload.name)));
    forms.min_by_key(|(upload, form)| {
        (*form, files::is_header(&upload.name), files::is_cpp(&upload.name))
    })
}

/// Canvas takes the first two pieces that are all digits as the user and the attachment.
fn canvas_name(graded: &Graded, upload: &CanvasFile) -> String {
    let owner = match graded.id.starts_with("anon_") {
        true => graded.id.clone(),
        false => format!("{}_{}", letters(graded, char::is_alphabetic), graded.id),
    };
    let extension = upload.name.rsplit_once('.').map_or("txt", |(_, extension)| extension);
    let extension = extension.replace(|c: char| !c.is_ascii_alphanumeric(), "");
    format!("{owner}_{}_feedback.{extension}", upload.attachment)
}

/// The student's name as a help to whoever looks into the zip. No LMS reads it.
fn letters(graded: &Graded, keep: impl Fn(char) -> bool) -> String {
    let name = graded.name.as_deref().unwrap_or("");
    let kept: String = name.chars().filter(|&c| keep(c)).take(50).collect();
    match kept.trim() {
        "" | "anon" => "student".to_owned(),
        name => name.to_owned(),
    }
}
