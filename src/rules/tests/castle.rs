use super::*;
use crate::evidence::Evidence;

const PROTOTYPE: &str = "void defense(string input, string output);";
const GRID: &str = "    string grid[ROWS][COLS];";

#[test]
fn a_breach_is_shown_with_its_file_line_and_source() {
    let work = castle().replacing("const int ROWS", "\tint turns = 0; // so far\nconst int ROWS");
    let finding = work.finding("no-globals");
    assert!(finding.message.ends_with("See castle.cpp, line 9."), "{}", finding.message);
    let source = Evidence::Source {
        file: "castle.cpp".into(),
        line: 9,
        text: "int turns = 0; // so far".into(),
        remark: "`turns` is declared outside every function".into(),
    };
    assert_eq!(finding.evidence, [source]);
}

#[test]
fn comments_strings_and_dead_branches_break_no_rule() {
    const ALL: &str = "struct S {}; int* p; vector<int> v; void f() { exit(1); }";
    let hiding_places = [
        "// @",
        "// goes on \\\n@",
        "/*\n@\n*/",
        "const string a = \"\\\"@\";",
        "const char q = '\"'; const string a = \"@\";",
        "const string a = R\"x(\n)\"\n@\n)x\";",
        "#if 0\n@\nit's not even C++ {\n#endif",
        "#if 0\n#if 1\n@\n#else\n@\n#endif\n#endif",
        "#ifdef DEBUG\n@\n#endif",
        "#ifndef CASTLE_H\n@\n#endif",
        "#define LEVEL 1\n#if LEVEL > 1 || defined(_WIN32)\n@\n#elif defined LEVEL\n#else\n@\n#endif",
        "#define UNUSED @",
        "#define DROP(x)\nDROP(@)",
        "#define QUOTE(x) #x\nconst string a = QUOTE(@);",
    ];
    assert_each_loses("", &hiding_places, |place| at_top_level(&place.replace('@', ALL)));
    let open_places = ["@", "#if 0\n#else\n@\n#endif", "#define USED @\nUSED", "/**/ @ // */"];
    let all = "no-containers no-globals no-classes no-pointers no-exit";
    assert_each_loses(all, &open_places, |place| at_top_level(&place.replace('@', ALL)));
    assert_eq!(castle().with("old.h", ALL).lost(), "");
}

#[test]
fn the_signature_may_be_spelt_in_any_way_that_means_the_same() {
    let same = [
        "void defense(std::string, ::std::string);",
        "extern void\ndefense(const string a, string const b = \"out.txt\");",
        "typedef string Path; using Out = Path; void defense(Path, Out);",
        "#define TEXT std::string\nvoid defense(TEXT a, TEXT b);",
        "auto defense(string a, string b) -> void;",
        "void defense(int); void defense(string, string);",
    ];
    assert_each_loses("", &same, |line| castle().replacing(PROTOTYPE, line));
    let other = [
        "",
        "int defense(string, string);",
        "void defense(const string& a, const string& b);",
        "void defense(string);",
        "void Defense(string, string);",
    ];
    assert_each_loses("signature", &other, |line| castle().replacing(PROTOTYPE, line));
}

#[test]
fn the_header_is_found_however_it_is_reached() {
    let header = castle().text("castle.h");
    assert_eq!(castle().without("castle.h").with("inc/Castle.h", &header).lost(), "");
    assert_eq!(castle().with("all.h", &header).with("castle.h", "#include \"all.h\"").lost(), "");
    assert_eq!(castle().replacing("#include \"castle.h\"", "").lost(), "");
    assert_eq!(castle().without("castle.h").with("game.h", &header).lost(), "signature");
    assert_eq!(castle().replacing("defense", "defence").lost(), "signature");
}

#[test]
fn a_body_in_the_header_loses_only_the_separate_file() {
    let all = castle().text("castle.cpp");
    assert_eq!(castle().with("castle.h", &all).without("castle.cpp").lost(), "separate-file");
    assert_eq!(castle().with("castle.h", &all).with("castle.cpp", "").lost(), "separate-file");
    assert_eq!(castle().adding("castle.h", "#include \"castle.cpp\"").lost(), "");
}

#[test]
fn only_functions_with_a_body_count_as_helpers_and_each_counts_once() {
    let with = |helpers: &str| {
        let source = "#include \"castle.h\"\nvoid defense(string, string) { int g[20][40]; }";
        let two = format!("inline void a() {{}}\ninline void b() {{}}\n{helpers}");
        let other = "#include \"castle.h\"";
        castle().adding("castle.h", &two).with("castle.cpp", source).with("other.cpp", other)
    };
    let third = ["void c() {}", "void a(int) {}", "namespace n { template <class T> T c(T t) {} }"];
    assert_each_loses("", &third, with);
    assert_each_loses("helper-functions", &["", "void c();", "int main() {}", "#define c()"], with);
    assert_each_loses("helper-functions?", &["const auto c = [] {};"], with);
}

#[test]
fn the_grid_may_get_its_sizes_in_any_way() {
    let declared = |line: &str| castle().replacing(GRID, line);
    let right = [
        "char g[20][40];",
        "static int n, g[0x14][40u][2] = {};",
        "int g[2][ROWS][COLS];",
        "int g[COLS][ROWS];",
        "enum { R = 19, H, W = H * 2 }; int g[H][W];",
        "const int R(20), C{R + R}; int g[R][C];",
        "const int R(ROWS); unsigned const C = static_cast<unsigned>(40); int g[R][::C];",
        "int r = 20, c = 40; int g[r][c];",
        "typedef int Row[40]; using Grid = Row[20]; Grid g;",
        "\n#define TWICE(x) (2 * (x))\n#define H TWICE(10)\nint g[H][TWICE(H)];",
        "{ const int ROWS = 3; } int g[ROWS][COLS];",
    ];
    assert_each_loses("", &right, declared);
    let wrong =
        ["", "int g[800];", "int g[ROWS + 1][COLS];", "const int ROWS = 9; int g[ROWS][40];"];
    assert_each_loses("grid-array", &wrong, declared);
    let unknown = ["int g[rows()][40];", "int r = 0; r = 20; int g[r][40];"];
    assert_each_loses("grid-array?", &unknown, declared);
}

#[test]
fn a_grid_of_something_forbidden_loses_one_rule() {
    let declared = |line: &str| castle().replacing(GRID, line);
    let nested = ["vector<vector<int>> g;", "typedef vector<int> Row; std::vector<Row> g(20);"];
    assert_each_loses("no-containers", &nested, declared);
    assert_each_loses("no-pointers", &["int** g = new int*[20];"], declared);
    assert_eq!(declared("").adding("castle.cpp", GRID).lost(), "no-globals");
    let alone = pack_with("grid-array = { rows = 20, columns = 40 }");
    assert_eq!(summary(&declared(nested[0]).findings_by(&alone)), "grid-array");
}

#[test]
fn a_container_is_told_from_a_name_that_looks_like_one() {
    let breaches = [
        "vector<int> v;",
        "std::map<int, int> map;",
        "vector<int> vector;",
        "auto v = std::vector<int>(3);",
        "std::array v{1, 2};",
        "int list = 0; std::list<int> other;",
        "using Queue = deque<int>; Queue q;",
        "a = set<int>{1}.size();",
    ];
    assert_each_loses("no-containers", &breaches, in_a_function);
    let innocent = [
        "int list[3], map = 0; list[0] = map;",
        "int set = 1; if (set < a && b > (a)) a = set < b;",
        "int queue = 1; string s(queue, ' '); int copy(queue);",
        "stringstream s(name); pair<int, int> p; bitset<3> bits; bits.set(1);",
        "enum stack { ONE }; stack s = ONE;",
        "typedef int array[3]; array numbers;",
        "using std::vector;",
        "\n#include <vector>\n",
    ];
    assert_each_loses("", &innocent, in_a_function);
    let own = [
        "bool f(int map) { return map < 3; }",
        "template <class T> void set(T t) { set<int>(1); }",
    ];
    assert_each_loses("", &own, at_top_level);
}

#[test]
fn a_global_is_told_from_a_constant_and_a_prototype() {
    let breaches = [
        "int n;",
        "static string names[2] = {\"a\", \"b\"};",
        "namespace { int n = 0; }",
        "extern \"C\" { int n; }",
        "ofstream log(\"log.txt\");",
        "const string NAME = \"log.txt\"; ofstream log(NAME);",
        "int cells(ROWS * COLS);",
        "int best(INT_MAX);",
        "int f(), n;",
        "enum Side { LEFT } side;",
    ];
    assert_each_loses("no-globals", &breaches, at_top_level);
    let innocent = [
        "int const A = 1; constexpr double B = 2; static const string C[] = {\"c\"};",
        "long const int A = 1; unsigned const B = 2;",
        "typedef const int Fixed; Fixed A = 1;",
        "#define CONSTANT const int\nCONSTANT A = 1;",
        "string title(); int f(string); void g(ofstream&, Unknown); int& h(int (&)[2]);",
        "bool f(string (&grid)[ROWS][COLS]); int g(std::string (&grid)[20][40], Cell (&row)[40]);",
        "bool f(string (name)); bool f(string name) { return true; }",
        "void f(int size); void g(size);",
        "enum Side { LEFT }; const Side Side = LEFT; bool f(Side);",
        "typedef int Count; using Text = string; namespace io = std;",
        "extern const int A; extern int declaredOnly;",
        "int next() { static int n = 0; return n++; }",
        "template <int N> int f() { return N; }",
        "static_assert(ROWS == 20, \"\");",
    ];
    assert_each_loses("", &innocent, at_top_level);
}

#[test]
fn a_class_is_told_from_an_enum_and_a_library_type() {
    let breaches = [
        "struct Soldier { int row, col; };",
        "class A { static int n; int f() { int x = n; return x; } }; int A::n = 0;",
        "typedef struct { int row; } Spot;",
        "void f() { struct { int row; } spot; }",
    ];
    assert_each_loses("no-classes", &breaches, at_top_level);
    let innocent = [
        "enum class Side { LEFT }; enum struct Kind : char { ROCK };",
        "void f() { struct tm now; int classes = 0; }",
        "template <class T> T same(T t) { return t; }",
    ];
    assert_each_loses("", &innocent, at_top_level);
}

#[test]
fn a_pointer_is_told_from_a_product_an_array_and_a_reference() {
    let breaches = [
        "int* p;",
        "int n, *p = &a;",
        "const char* text = name.c_str();",
        "int (*row)[40];",
        "void (*action)(int);",
        "FILE *file = fopen(\"a\", \"r\");",
        "typedef int* Address; Address p;",
        "auto p = &a;",
        "auto p = new int;",
        "unique_ptr<int> p;",
        "for (int* p = &a; p; ) {}",
    ];
    assert_each_loses("no-pointers", &breaches, in_a_function);
    let elsewhere = [
        "void f(int*);",
        "int* f();",
        "bool f(string (*grid)[COLS]);",
        "const char* const A = \"a\";",
        "const char* A = \"a\";",
    ];
    assert_each_loses("no-pointers", &elsewhere, at_top_level);
    let innocent = [
        "a * b;",
        "a *= b; a = (a) * b * -a; attack(a * b);",
        "int area(a * b); double round(M_PI * a); string line(ROWS * a, '*');",
        "int m[2][2], c(m[0][0] * b), d((a) * (b)), e(abs(a) * b); int f(EOF * a);",
        "if (a * b) {} while (a * b == 2) {}",
        "int& same = a; int c = a & b; auto& other = a; int n[2] = {a * b, sizeof(int) * a};",
        "ifstream in(name.c_str()); auto text = \"text\"; srand(time(NULL));",
        "char first = *name.begin();",
    ];
    assert_each_loses("", &innocent, in_a_function);
    let mains = [
        "int main(int argc, char* argv[]) { defense(argv[1], argv[2]); }",
        "int main(int, char**) {}",
    ];
    assert_each_loses("", &mains, at_top_level);
}

#[test]
fn a_call_of_exit_is_told_from_other_uses_of_the_word() {
    let breaches = [
        "exit(1);",
        "if (a) std::exit(EXIT_FAILURE);",
        "::exit(a);",
        "exit(a);",
        "_Exit(0);",
        "\n#define QUIT() exit(0)\nQUIT();",
    ];
    assert_each_loses("no-exit", &breaches, in_a_function);
    let innocent = [
        "bool exit = false; while (!exit) exit = true;",
        "bool exit(false);",
        "door.exit(1); atexit(f); exitGame(1);",
        "goto exit; exit: return;",
    ];
    assert_each_loses("", &innocent, in_a_function);
    assert_eq!(at_top_level("void exit(string why) {} void f() { exit(\"done\"); }").lost(), "");
    let message = in_a_function("exit(1);").finding("no-exit").message;
    assert!(message.starts_with("The handout forbids calling exit()"), "{message}");
}
