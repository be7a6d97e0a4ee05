use super::*;

#[test]
fn only_the_listed_rules_apply() {
    let pack = pack_with("no-goto = true\nno-exit = false\nno-classes = {}");
    let checks = Rules::of(&pack).unwrap().checks();
    assert_eq!(
        Vec::from_iter(checks.into_iter().map(|check| check.id)),
        ["rule/no-classes", "rule/no-goto"]
    );
}

#[test]
fn parameters_change_what_a_rule_allows() {
    for (rule, code, lost) in [
        ("no-globals = { allow_constants = false }", "", "no-globals"),
        ("no-containers = { allow = [\"vector\"] }", "vector<int> v;", ""),
        ("no-containers = { allow = [\"vector\"] }", "vector<set<int>> v;", "no-containers"),
        ("no-pointers = { allow_c_strings = true }", "const char* names[2];", ""),
        ("no-pointers = { allow_c_strings = true }", "char* name;", "no-pointers"),
        ("helper-functions = { at_least = 13 }", "", ""),
        ("helper-functions = { at_least = 14 }", "", "helper-functions"),
        ("grid-array = { rows = 3, columns = 3 }", "char board[3][3];", ""),
        ("enums = true", "", "enums"),
    ] {
        assert_eq!(summary(&in_a_function(code).findings_by(&pack_with(rule))), lost, "{rule}");
    }
}

#[test]
fn a_mistake_in_the_section_is_an_error_with_its_line_and_its_cure() {
    for (line, cure) in [
        ("no_globals = true", "Did you mean `no-globals`?"),
        ("no-globals = { allow_constant = true }", "Did you mean `allow_constants`?"),
        ("grid-array = true", "the key `rows` is missing"),
        ("no-calls = [\"sort, pow\"]", "is not the name of a function"),
        ("no-calls = []", "the list is empty"),
        ("no-headers = true", "either the forbidden headers"),
        ("uses = true", "asks for nothing"),
        ("uses = { recursive = true }", "Did you mean `recursion`?"),
        ("file-name = { name = 3 }", "text in quotes"),
        ("no-goto = \"yes\"", "true, false or the rule's parameters"),
        ("no-containers = { allow = [\"vectr\"] }", "Did you mean `vector`?"),
        ("signature = { header = \"a.h\", declaration = \"area\" }", "must be a C++ prototype"),
    ] {
        let error = Rules::of(&pack_with(line)).err().unwrap().to_string();
        assert!(
            error.starts_with("pack/assignment.toml, line 3:") && error.contains(cure),
            "{error}"
        );
    }
}
