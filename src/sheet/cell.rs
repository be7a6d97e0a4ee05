//! What one cell holds: a number as people type it, or text that must not run as a formula.

use std::sync::LazyLock;

use regex::Regex;

use crate::text;

/// Reads `8.5`, `8,5`, `1,000.5` or `1.000,5`. `1,000` could be one or a thousand, and so could
/// `1.000` where `decimal_commas` are the custom. The error is a cause and a next step.
pub fn number(cell: &str, decimal_commas: bool) -> Result<f64, String> {
    static FORMS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        [
            r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$",
            r"^[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)$",
            r"^[+-]?[0-9]{1,3}(,[0-9]{3})+\.[0-9]+$",
            r"^[+-]?[0-9]{1,3}(\.[0-9]{3})+,[0-9]+$",
        ]
        .map(crate::text::pattern)
    });
    let typed = cell.trim().trim_start_matches('\'').replace('\u{2212}', "-");
    let [three_decimals, simple, english, continental] =
        FORMS.each_ref().map(|form| form.is_match(&typed));
    if three_decimals && (decimal_commas || typed.contains(',')) {
        let (whole, decimal) = (typed.replace(['.', ','], ""), typed.replace(',', "."));
        return Err(format!(
            "`{typed}` could mean {whole} or {decimal}. Write {whole} or {decimal}0."
        ));
    }
    let plain = match (simple, english, continental) {
        (true, _, _) => typed.replace(',', "."),
        (_, true, _) => typed.replace(',', ""),
        (_, _, true) => typed.replace('.', "").replace(',', "."),
        _ => String::new(),
    };
    plain.parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| {
        format!("`{}` is not a number. Write one such as 8 or 8.5.", text::clip(cell.trim(), 40))
    })
}

/// Text that a spreadsheet shows and does not run: `=1+1` becomes `'=1+1`.
pub fn inert(text: &str) -> String {
    if could_run(text) { format!("'{text}") } else { text.to_owned() }
}

/// Undoes `inert`, whether or not a spreadsheet has dropped the apostrophe since.
pub fn from_inert(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| could_run(rest)).unwrap_or(cell)
}

/// Looks past apostrophes, so that `from_inert` gives back text that began with one.
fn could_run(text: &str) -> bool {
    let start = text.trim_start_matches(|c: char| c == '\'' || c.is_whitespace() || c.is_control());
    start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}
