//! What a file's name may have been before a disk, a zip or an editor encoded it another way.

use std::collections::BTreeSet;

use encoding_rs::{BIG5, EUC_KR, GBK, IBM866, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;

/// The bytes from 128 up, as they are read in a zip that does not say its encoding.
const CP437: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
    └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";

/// In lower case and with accents composed. Two names are the same if they share a spelling.
pub fn spellings(name: &str) -> BTreeSet<String> {
    let plain = |name: &str| name.to_lowercase().nfc().collect::<String>();
    if name.is_ascii() {
        return BTreeSet::from([plain(name)]);
    }
    let in_cp437 = |letter: char| match letter.is_ascii() {
        true => Some(letter as u8),
        false => CP437.chars().position(|other| other == letter).map(|at| 128 + at as u8),
    };
    let (in_1252, _, is_lossy) = WINDOWS_1252.encode(name);
    let saved = [name.chars().map(in_cp437).collect(), (!is_lossy).then(|| in_1252.into_owned())];
    let mut all = BTreeSet::from([plain(name)]);
    for bytes in saved.iter().flatten() {
        for encoding in [UTF_8, SHIFT_JIS, GBK, BIG5, EUC_KR, IBM866, WINDOWS_1251] {
            let decoded = encoding.decode_without_bom_handling_and_without_replacement(bytes);
            all.extend(decoded.as_deref().map(plain));
        }
    }
    all
}
