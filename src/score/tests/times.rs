use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::assert_holds;
use crate::score::times::{moment, zone};

fn read(typed: &str) -> Result<String, String> {
    let zone = zone("America/Chicago").ok();
    moment(typed, zone.as_ref()).map(|moment| moment.shown(zone.as_ref()))
}

#[test]
fn a_time_reads_alike_however_a_spreadsheet_or_an_lms_spells_it() {
    for typed in [
        "2026-02-20T23:00",
        "2026-02-20 23:00:00.000",
        "2026/2/20 23:00",
        "2026-02-21T05:00:00Z",
        "2026-02-21 06:00 +0100",
        "2/20/2026 23:00",
        "02/20/26 11:00 PM",
        "2/20/2026 11:00\u{202f}p.m.",
        "20/02/2026 23:00",
        "20.02.26 23:00",
        "20-02-2026 23:00",
        "20-Feb-26 23:00",
        "Fri 20 Febr. 2026 23:00",
        "Feb 20th, 2026 at 11pm",
        "Friday, 20 February 2026, 11:00 PM",
        "Friday, February 20, 2026 11:00:00 PM CST",
    ] {
        assert_eq!(read(typed).as_deref(), Ok("2026-02-20 23:00:00 CST"), "{typed}");
    }
    assert_eq!(read("3.2.2026 12:05 am").unwrap(), "2026-02-03 00:05:00 CST");
}

#[test]
fn a_time_that_is_open_to_doubt_is_refused() {
    for (typed, cause) in [
        ("2/3/2026 10:00", "day or its month first"),
        ("26-02-20 10:00", "not a date"),
        ("2026-02-20", "no time of day"),
        ("Feb 20 10:00", "not a date"),
        ("46073.96", "not a date"),
        ("2026-02-30 10:00", "not a day of the calendar"),
        ("2026-02-20 25:00", "impossible time"),
        ("2026-02-20 10:00 PST", "not in the pack's zone"),
    ] {
        assert_holds(read(typed).unwrap_err(), cause);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..ProptestConfig::with_cases(2000) })]

    #[test]
    fn whatever_is_read_as_a_time_reads_back_as_itself(
        typed in "(20[0-9]{2}|[0-9]{1,5}|feb|é)([-/. ]([01]?[0-9]|[0-9]{4})){2}[ T][0-9]{1,2}(:[0-6][0-9]){0,2} ?(pm|z|cdt|[+-][0-9]{2}|)"
    ) {
        if let Ok(shown) = read(&typed) && !shown.starts_with("1969") {
            prop_assert_eq!(read(&shown), Ok(shown));
        }
    }
}
