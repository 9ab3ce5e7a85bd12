fn main() {
    // The folder is embedded, and cargo would not notice a file added to it.
    println!("cargo::rerun-if-changed=../student-template");
}
