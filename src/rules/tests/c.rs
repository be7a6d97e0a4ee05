use super::*;

const RULES: &str = "no-globals = true\nno-containers = true\nno-exit = true\nno-goto = true";

#[test]
fn c_is_read_as_c() {
    assert_table(
        RULES,
        "a.c",
        &[
            ("int main(void) { int class = 1, new = 2, *this = &new; return class * *this; }", ""),
            ("struct list; int f(struct list *template, struct stack s);", ""),
            ("main() { int local; return 0; }\nhelper(a) { int b; }", ""),
            ("int add(a, b) int a; int b; { return a + b; }", ""),
            ("int f(void) { struct p { int x; } v = { .x = 1 }; return (struct p){2}.x; }", ""),
            ("#ifdef __cplusplus\nint total;\n#endif\nvoid f(void);", ""),
            ("#ifndef __cplusplus\nint new;\n#endif", "no-globals"),
            ("#include <stdlib.h>\nmain() { end: exit(1); goto end; }", "no-exit no-goto"),
        ],
    );
}

#[test]
fn a_c_signature_may_be_spelt_with_a_tag_or_a_typedef() {
    let node = "typedef struct node { int n; } Node;";
    assert_table(
        "signature = [\"Node *push(Node *list, int new)\", \"bool empty(struct node *)\"]",
        "a.c",
        &[
            (&format!("{node} Node *push(Node *l, int n); _Bool empty(Node *l);"), ""),
            (&format!("{node} Node *push(Node l, int n); bool empty(Node *l);"), "signature"),
            (&format!("{node} Node *push(Node *l, int n); bool empty(struct tm *l);"), "signature"),
        ],
    );
}

#[test]
fn a_call_stays_a_call_where_the_library_makes_it_a_macro() {
    let source = "#include <assert.h>\n#include <ctype.h>\n#include <stdio.h>\n#ifdef EOF\nint f(int c) { @; }\n#endif";
    let with = |call: &str| source.replace('@', call);
    assert_table(
        "no-calls = [\"isdigit\", \"assert\"]",
        "a.c",
        &[
            (&with("isdigit(c)"), "no-calls"),
            (&with("assert(c)"), "no-calls"),
            (&with("isalpha(c)"), ""),
        ],
    );
}
