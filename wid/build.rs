fn main() {
    // These folders are embedded, and cargo would not notice a file added to them.
    println!("cargo::rerun-if-changed=../worlds");
    println!("cargo::rerun-if-changed=../rules");
}
