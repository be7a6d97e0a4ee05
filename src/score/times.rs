//! Reads times as people type them and spreadsheets rewrite them, and never guesses.
//!
//! An error completes a sentence that starts with the text that was read.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime;
use jiff::tz::{Offset, TimeZone};
use regex::{Captures, Regex};

use crate::text;

/// The `T` makes a spreadsheet leave it alone.
const ADVICE: &str = "Write it like 2026-02-20T23:59:59.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    /// On the clocks of the pack's zone.
    Local(DateTime),
    At(Timestamp),
}

/// When clocks change, a local time can have two readings. The student gets the better one: the
/// earliest for handing in, and the latest for a deadline.
impl Moment {
    pub fn earliest(self, zone: Option<&TimeZone>) -> Option<Timestamp> {
        match self {
            Self::Local(time) => zone?.to_ambiguous_timestamp(time).earlier().ok(),
            Self::At(time) => Some(time),
        }
    }

    pub fn latest(self, zone: Option<&TimeZone>) -> Option<Timestamp> {
        match self {
            Self::Local(time) => zone?.to_ambiguous_timestamp(time).later().ok(),
            Self::At(time) => Some(time),
        }
    }

    pub fn shown(self, zone: Option<&TimeZone>) -> String {
        match (self, self.earliest(zone)) {
            (Self::At(time), _) | (_, Some(time)) => in_words(time, zone),
            (Self::Local(time), None) => time.strftime("%Y-%m-%d %H:%M:%S").to_string(),
        }
    }
}

pub(super) fn in_words(time: Timestamp, zone: Option<&TimeZone>) -> String {
    let time = time.to_zoned_datetime(zone.cloned().unwrap_or(TimeZone::UTC));
    time.strftime("%Y-%m-%d %H:%M:%S %Z").to_string()
}

/// `24 hours and 1 second`.
pub(super) fn length_in_words(seconds: i64) -> String {
    let parts = [(seconds / 3600, "hour"), (seconds / 60 % 60, "minute"), (seconds % 60, "second")];
    let parts = parts.into_iter().filter(|&(number, _)| number > 0);
    text::list(parts.map(|(number, unit)| text::count(number as usize, unit)))
}

pub(super) fn zone(name: &str) -> Result<TimeZone, String> {
    let refuse = |advice: String| format!("`{name}` is not the name of a time zone. {advice}");
    let by_city = || "Name it by a city, such as \"America/Chicago\".".to_owned();
    let name = name.trim().replace(' ', "_");
    // The database's `EST` has no summer time, which few who write it mean.
    if ["EST", "MST"].iter().any(|fixed| fixed.eq_ignore_ascii_case(&name)) {
        return Err(refuse(by_city()));
    }
    TimeZone::get(&name).map_err(|_| {
        let names: Vec<_> = jiff::tz::db().available().map(|name| name.to_string()).collect();
        let advice = text::suggest(&name, names.iter().map(String::as_str));
        refuse(if name.contains('/') && advice.ends_with('?') { advice } else { by_city() })
    })
}

/// A date with a time of day.
pub(super) fn moment(typed: &str, zone: Option<&TimeZone>) -> Result<Moment, String> {
    read(typed, zone, None)
}

/// As `moment`, but a date alone stands for the end of that day.
pub(super) fn deadline(typed: &str, zone: Option<&TimeZone>) -> Result<Moment, String> {
    read(typed, zone, Some(Time::constant(23, 59, 59, 0)))
}

fn read(typed: &str, zone: Option<&TimeZone>, default: Option<Time>) -> Result<Moment, String> {
    static DATE_AND_TIME: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?x) ^(?<date>.*?) (?:[\s,]+(?:at\s+)?|t)
            (?<hour>[0-9]{1,2}) (?: :(?<minute>[0-9]{2}) (?: :(?<second>[0-9]{2}) (?:[.,][0-9]+)? )? )?
            \s* (?:(?<half>[ap])\.?m\.?)? \s* (?<zone>[a-z]{1,5} | [+-][0-9]{2}(?: :?[0-9]{2})?)? $";
        text::pattern(pattern)
    });
    let typed = typed.trim().to_lowercase();
    let parts = DATE_AND_TIME
        .captures(&typed)
        .filter(|parts| parts.name("minute").or(parts.name("half")).is_some());
    let Some(parts) = parts else {
        let date = date(&typed)?;
        let time = default.ok_or_else(|| format!("has no time of day. {ADVICE}"))?;
        return Ok(Moment::Local(date.to_datetime(time)));
    };
    let time = time(&parts).ok_or_else(|| format!("has an impossible time of day. {ADVICE}"))?;
    let local = date(&parts["date"])?.to_datetime(time);
    let Some(suffix) = parts.name("zone") else {
        return Ok(Moment::Local(local));
    };
    instant(local, suffix.as_str(), zone)
        .map(Moment::At)
        .ok_or_else(|| format!("is not in the pack's zone. Give an offset, as in {local}-06:00."))
}

fn time(parts: &Captures) -> Option<Time> {
    let number = |name| parts.name(name).map_or(Some(0), |part| part.as_str().parse::<i8>().ok());
    let hour = match (number("hour")?, parts.name("half").map(|half| half.as_str())) {
        (hour, None) => hour,
        (hour @ 1..=12, Some(half)) => hour % 12 + if half == "p" { 12 } else { 0 },
        _ => return None,
    };
    Time::new(hour, number("minute")?, number("second")?, 0).ok()
}

/// `suffix` is an offset, UTC, or the pack's zone's own abbreviation, such as `cst`.
fn instant(local: DateTime, suffix: &str, zone: Option<&TimeZone>) -> Option<Timestamp> {
    if ["z", "utc", "gmt"].contains(&suffix) {
        return Offset::UTC.to_timestamp(local).ok();
    }
    if suffix.starts_with(['+', '-']) {
        return format!("{local}{suffix}").parse().ok();
    }
    let readings = [Moment::Local(local).earliest(zone)?, Moment::Local(local).latest(zone)?];
    let ending = format!(" {suffix}");
    readings.into_iter().find(|&time| in_words(time, zone).to_lowercase().ends_with(&ending))
}

/// Tried on a date's words, joined by `/`. Of two that fit, the first has the day first.
const DATE_FORMATS: [&str; 11] = [
    "%Y/%m/%d", "%Y/%b/%d", "%Y/%d/%b", "%d/%b/%Y", "%d/%b/%y", "%b/%d/%Y", "%b/%d/%y", "%d/%m/%Y",
    "%d/%m/%y", "%m/%d/%Y", "%m/%d/%y",
];

fn date(typed: &str) -> Result<Date, String> {
    // The formats have no use for a weekday, the `th` of `20th` or the end of a month's name.
    static EXTRAS: LazyLock<Regex> = LazyLock::new(|| {
        text::pattern(
            r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|([0-9])(?:st|nd|rd|th)\b|([a-z]{3})[a-z]*",
        )
    });
    let bare = EXTRAS.replace_all(typed, "$1$2");
    let words: Vec<_> =
        bare.split(|c: char| !c.is_alphanumeric() && c != ':').filter(|w| !w.is_empty()).collect();
    let fitting =
        DATE_FORMATS.iter().filter_map(|format| strtime::parse(format, words.join("/")).ok());
    let fitting: Vec<_> = fitting
        .filter(|date| date.year().is_some_and(|year| (1970..3000).contains(&year)))
        .collect();
    // With hyphens, 26-02-20 could start with its year.
    if fitting.is_empty() || typed.contains('-') && words.iter().all(|word| word.len() <= 2) {
        return Err(format!("is not a date that gridgrade can read. {ADVICE}"));
    }
    let dates: Vec<_> = fitting.iter().filter_map(|date| date.to_date().ok()).collect();
    match dates[..] {
        [] => Err(format!("is not a day of the calendar. {ADVICE}")),
        [one, other, ..] if one != other && !typed.contains('.') => {
            Err(format!("could have its day or its month first. {ADVICE}"))
        }
        [date, ..] => Ok(date),
    }
}
