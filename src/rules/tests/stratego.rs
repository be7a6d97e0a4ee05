use super::*;

const SOURCE: &str = "homework5.cpp";
const SIZE: &str = "const int SIZE = 5;";
const COLORS: &str = "enum Color { NONE, BLUE, RED };";
const PIECES_ARRAY: &str = "    Piece pieces[SIZE][SIZE];";
const COMMENT: &str = "// Makes every square empty and colorless.\n";

fn stratego() -> Work {
    Work::sample("stratego", "correct")
}

#[test]
fn a_source_under_another_name_loses_only_the_file_name() {
    let renamed = |name: &str| stratego().without(SOURCE).with(name, stratego().text(SOURCE));
    assert_each_loses("file-name", &["hw5.cpp", "Homework5.cpp"], renamed);
    assert_each_loses("", &["src/homework5.cpp"], renamed);
}

#[test]
fn enums_may_be_one_or_two_and_have_any_names() {
    let one = stratego().replacing(COLORS, "typedef Piece Color;");
    assert_eq!(one.clone().replacing("FLAG }", "FLAG, NONE, BLUE, RED }").lost(), "");
    assert_eq!(one.lost(), "enums?");
    assert_eq!(stratego().replacing(COLORS, "typedef enum { NONE, BLUE, RED } Color;").lost(), "");
    let foreign = stratego().replacing("Color", "Bando").replacing("RED", "ROJO");
    assert_eq!(foreign.replacing("BLUE", "AZUL").lost(), "");
}

#[test]
fn numbers_in_place_of_enums_lose_only_the_enums() {
    let numbers = "typedef int Color; const int NONE = 0, BLUE = 1, RED = 2;";
    let work = stratego().replacing(COLORS, numbers);
    assert_eq!(work.lost(), "enums");
    assert_eq!(work.clone().adding(SOURCE, "enum Unused { CRIMSON };").lost(), "enums");
    assert_eq!(
        work.replacing("enum Piece {", "typedef int Piece; const int all[] = {").lost(),
        "enums"
    );
}

#[test]
fn main_itself_declares_both_arrays() {
    let declared = |line: &str| stratego().replacing(PIECES_ARRAY, line);
    let right = [
        "enum Piece pieces[5][5] = {};",
        "using Board = Piece[5][5]; Board pieces;",
        "Piece Piece[5][5];",
    ];
    assert_each_loses("", &right, declared);
    assert_each_loses(
        "arrays-in-main",
        &["", "Piece pieces[6][6];", "Piece pieces[25];"],
        declared,
    );
    assert_each_loses("arrays-in-main", &["int pieces[5][5];"], declared);
    assert_eq!(declared("").adding(SOURCE, PIECES_ARRAY).lost(), "no-globals");
}

#[test]
fn the_size_is_any_kind_of_named_constant() {
    let declared = |line: &str| stratego().replacing(SIZE, line);
    let named = ["#define SIZE 5", "enum { SIZE = 5 };", "static constexpr size_t SIZE{5};"];
    assert_each_loses("", &named, declared);
    assert_each_loses("no-globals", &["int SIZE = 5;"], declared);
    assert_each_loses("arrays-in-main", &["const int SIZE = 6;"], declared);

    // CAPTAIN is 5 too, but is no size.
    let local = |line: &str| {
        declared("").replacing("SIZE", "5").replacing("    srand(", &format!("{line} srand("))
    };
    assert_each_loses("", &["const int boardSize = 5;", "const int N = 5;"], local);
    assert_each_loses("size-constant", &["", "int size = 5;", "const int SIZE = 4;"], local);
    assert_each_loses("size-constant?", &["const int RANKS = 5;"], local);
}

#[test]
fn main_calls_five_functions_and_hands_three_the_arrays_and_the_size() {
    assert_eq!(stratego().replacing("    printIdentity();", "").lost(), "functions");
    let twice = stratego().replacing("    printIdentity();", "printIntroduction();");
    assert_eq!(twice.lost(), "functions");
    let display = "displayBoard(Piece pieces[][SIZE], Color colors[][SIZE], int size)";
    let taking = |list: &str| stratego().replacing(display, &format!("displayBoard({list})"));
    let right = [
        "Piece (*p)[5], const Color (&c)[5][5], const unsigned n",
        "size_t n, Piece p[5][5], Color c[5][5], bool hide = false",
    ];
    assert_each_loses("", &right, taking);
    assert_each_loses(
        "functions",
        &["Piece p[][5], Color c[][5]", "Piece p[][5], int a, int b"],
        taking,
    );
}

#[test]
fn goto_is_told_from_the_word() {
    let in_main = |code: &str| stratego().replacing("    return 0;", code);
    assert_each_loses("no-goto", &["again: goto again;"], in_main);
    assert_each_loses("", &["int gotoRow; // goto", "cout << \"goto end;\";"], in_main);
}

#[test]
fn a_comment_heads_the_file() {
    let text = stratego().text(SOURCE);
    let code = &text[text.find("#include").unwrap()..];
    let headed = |start: &str| stratego().with(SOURCE, format!("{start}{code}"));
    assert_each_loses("", &["\n\n// Sample Student\n", "\u{feff}/* Sample */ "], headed);
    assert_each_loses("header-comment", &["", "/*****/\n", "#include <string> // text\n"], headed);
    assert_each_loses("header-comment?", &["#include <string>\n// a\n// b\n// c\n"], headed);
}

#[test]
fn a_comment_heads_each_function_or_its_prototype() {
    let bare = || stratego().replacing(COMMENT, "");
    let prototype = |line: &str| bare().replacing(COLORS, &format!("{COLORS}\n{line}"));
    let commented = [
        "/** Empties. */\n\nvoid initializeBoard(Piece[][5], Color[][5], int);",
        "void initializeBoard(Piece[][5], Color[][5], int); // empties",
    ];
    assert_each_loses("", &commented, prototype);
    let uncommented = [
        "",
        "// Function prototypes\nvoid initializeBoard(Piece[][5], Color[][5], int);",
        "void other(); // its own\nvoid initializeBoard(Piece[][5], Color[][5], int);",
    ];
    assert_each_loses("function-comments", &uncommented, prototype);
    let added = |function: &str| stratego().adding(SOURCE, function);
    let others =
        ["// Same.\ntemplate <class T>\nT f(T t) { return t; }", "void f() { // Rests.\n}"];
    assert_each_loses("", &others, added);
    assert_each_loses("function-comments?", &["void f() {\n// Rests.\n}"], added);
}

#[test]
fn a_design_document_is_a_document_with_something_in_it() {
    let named = |name: &str| stratego().without("design.txt").with(name, "words");
    assert_each_loses("", &["Plan.DOCX", "docs/hw5.pdf"], named);
    assert_each_loses("design-document", &["CMakeLists.txt", "Makefile"], named);
    assert_each_loses("design-document?", &["design.pages", "game.txt", "My output.pdf"], named);
    let saved = |text: &str| stratego().without("design.txt").with("hw5.txt", text);
    assert_each_loses("", &["Ann Lee\n\nHomework 5: design\n", "ALGORITHM\n1. Fill"], saved);
    let game = "Welcome to Stratego! Plan your attack with care, and capture the flag.\n A B C\n";
    assert_each_loses("design-document?", &[game], saved);
    assert_eq!(stratego().with("design.txt", " \n").lost(), "design-document");
}
