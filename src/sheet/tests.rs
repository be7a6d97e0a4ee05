use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn parse(content: impl AsRef<[u8]>) -> Result<Sheet> {
    let is_header = |row: &Row| row.find("id").is_some();
    Sheet::parse(Path::new("marks.csv"), content.as_ref(), "the heading `id`", is_header)
}

fn error(content: impl AsRef<[u8]>) -> String {
    parse(content).unwrap_err().to_string()
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn every_ordinary_way_of_saving_reads_alike_and_is_written_back_as_it_came() {
    for saved in [
        "id,full name,mark\n7,José,8.5\n".into(),
        "\u{feff}ID, Full_Name ,Mark\r\n7,José,\"8,5\"\r\n".into(),
        "sep=;\nid;full name;mark\n7;José;8,5\n".into(),
        "Marks, term 1;;\n;;\nid;full name;mark\n;;\n7;José;8,5\n".into(),
        "\"id\",\"full name\",\"mark\"\n\"7\",\"José\",\"8.5\"\n".into(),
        b"id;full name;mark\n7;Jos\xe9;8,5\n".to_vec(),
        utf16("\u{feff}id\tfull name\tmark\r\n7\tJosé\t8.5\r\n"),
    ] {
        let sheet = parse(&saved).unwrap();
        let row = sheet.rows.iter().find(|row| !row.is_blank()).unwrap();
        assert_eq!(row.get(sheet.column("full name").unwrap().unwrap()), "José");
        assert_eq!(sheet.number(row, 2).unwrap(), Some(8.5));
        assert_eq!(sheet.to_bytes().unwrap(), saved);
    }
}

#[test]
fn an_error_names_the_line_that_an_editor_shows() {
    let sheet = parse("sep=,\nTitle\n\nid,note,mark\n1,\"a\nb\"\n\n2,,eight").unwrap();
    assert_eq!(sheet.number(&sheet.rows[0], 2).unwrap(), None);
    assert_eq!(
        sheet.number(&sheet.rows[2], 2).unwrap_err().to_string(),
        "marks.csv, line 8: under `mark`, `eight` is not a number. Write one such as 8 or 8.5."
    );
}

#[test]
fn a_sheet_that_could_be_misread_is_refused() {
    assert!(error("id,mark\n1,8,5\n").contains("line 2: `5` stands beyond"));
    assert!(error("id,note\n1,\"good\n2,\"fine\"\n").contains("line 2: a quote"));
    assert!(error("id,note\n1,\"good\n2,fine").contains("line 2: a quote"));
    assert!(error("PK\x03\x04").contains("save it as CSV"));
    assert!(error("").contains("no row has the heading `id`"));
    assert!(parse("id,Mark,mark\n").unwrap().column("mark").is_err());
}

#[test]
fn a_name_that_latin_1_cannot_hold_is_not_lost() {
    let mut sheet = parse(b"id,name\n1,Jos\xe9\n").unwrap();
    sheet.rows.push(Row::new(["2", "学生"]));
    let again = parse(sheet.to_bytes().unwrap()).unwrap();
    assert_eq!([again.rows[0].get(1), again.rows[1].get(1)], ["José", "学生"]);
}

#[test]
fn a_number_is_read_only_where_it_has_one_meaning() {
    for (cell, value) in
        [("8,5", 8.5), ("−2", -2.0), ("0,125", 0.125), ("8.125", 8.125), ("1.000,5", 1000.5)]
    {
        assert_eq!(number(cell, false), Ok(value));
    }
    for cell in ["1,000", "nan", "inf", "1e3", "8 5", "50%", "1,2,3", "-", ""] {
        assert!(number(cell, false).is_err(), "{cell}");
    }
    assert!(number("1.000", true).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn inert_text_starts_no_formula_and_reads_back(text in "['=+@ \ta1-]{0,5}") {
        let cell = inert(&text);
        prop_assert!(!cell.trim_start().starts_with(['=', '+', '-', '@']));
        prop_assert_eq!(from_inert(&cell), text);
    }

    #[test]
    fn any_cells_survive_writing_and_reading(cells in prop::array::uniform3("[a\"\n,;\té ]{0,6}")) {
        let mut sheet = Sheet::new(Path::new("marks.csv"), Row::new(["id", "a", "b"]));
        sheet.rows.push(Row::new(cells.clone()));
        prop_assert_eq!(&parse(sheet.to_bytes().unwrap()).unwrap().rows[0].cells, &cells);
    }

    #[test]
    fn no_text_makes_the_reader_panic(text in "(sep=.\n)?(id|[\"\n\r,;\té\u{feff}]){0,20}") {
        let _ = parse(text).map(|sheet| sheet.to_bytes());
    }
}
