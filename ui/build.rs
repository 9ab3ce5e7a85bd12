fn main() {
    // These folders are embedded, and cargo would not notice a file added to them.
    println!("cargo::rerun-if-changed=web");
    println!("cargo::rerun-if-changed=../docs");
}
