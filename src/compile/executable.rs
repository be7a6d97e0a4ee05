//! What can be read from an executable without running it.

use std::sync::LazyLock;

use addr2line::gimli::{self, Dwarf, EndianSlice, LittleEndian};
use object::{
    Object, ObjectSection, ObjectSegment, ObjectSymbol, RelocationFlags, SymbolFlags, elf,
};
use regex::{Captures, Regex};

use crate::text;

/// The memory that its code and its global arrays take before it starts.
pub fn static_bytes(executable: &[u8]) -> u64 {
    let Ok(file) = object::File::parse(executable) else { return 0 };
    // A Mach-O file reserves the first 4 GB of addresses, in a segment at 0 with no content.
    let segments = file.segments().filter(|segment| segment.name() != Ok(Some("__PAGEZERO")));
    segments.map(|segment| segment.size()).fold(0, u64::saturating_add)
}

/// Whether it has an indirect function, whose resolver would run inside the fork server.
pub fn runs_code_while_loading(executable: &[u8]) -> bool {
    let Ok(file) = object::File::parse(executable) else { return true };
    let resolved = [elf::R_X86_64_IRELATIVE, elf::R_AARCH64_IRELATIVE]
        .map(|r_type| RelocationFlags::Elf { r_type });
    let is_indirect = |symbol: object::Symbol| {
        matches!(symbol.flags(), SymbolFlags::Elf { st_info, .. } if st_info & 0xf == elf::STT_GNU_IFUNC)
            && !symbol.is_undefined()
    };
    file.dynamic_relocations()
        .into_iter()
        .flatten()
        .any(|(_, relocation)| resolved.contains(&relocation.flags()))
        || file.dynamic_symbols().any(is_indirect)
}

/// Rewrites each frame of a sanitizer's stack traces as `#0 file:line`, where the executable knows
/// the address. The sanitizers' own way is slow under GCC, and starts another program under Clang.
pub fn with_source_lines(report: &str, executable: &[u8]) -> Option<String> {
    static FRAME: LazyLock<Regex> =
        LazyLock::new(|| text::pattern(r"(?m)^ +(#\d+) 0x([0-9a-f]+).*$"));
    let file = object::File::parse(executable).ok()?;
    let section = |id: gimli::SectionId| {
        let content = file.section_by_name(id.name()).and_then(|section| section.data().ok());
        Ok::<_, gimli::Error>(EndianSlice::new(content.unwrap_or_default(), LittleEndian))
    };
    let lines = addr2line::Context::from_dwarf(Dwarf::load(section).ok()?).ok()?;
    let located = |frame: &Captures| {
        let place = lines.find_location(u64::from_str_radix(&frame[2], 16).ok()?).ok()??;
        Some(format!("    {} {}:{}", &frame[1], place.file?, place.line?))
    };
    let rewritten = |frame: &Captures| located(frame).unwrap_or_else(|| frame[0].to_owned());
    Some(FRAME.replace_all(report, rewritten).into_owned())
}
