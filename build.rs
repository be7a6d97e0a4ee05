//! The packs are embedded, so a new or removed case must rebuild the binary.

fn main() {
    println!("cargo::rerun-if-changed=cases");
}
