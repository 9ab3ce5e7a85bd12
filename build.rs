fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |variable, value: &str| std::env::var(variable).is_ok_and(|it| it == value);
    // The tests start the program some 20,000 times, and at a fixed address it starts sooner.
    // A release keeps its random address, which makes a fault of memory harder to exploit.
    if is("PROFILE", "debug")
        && is("CARGO_CFG_TARGET_OS", "linux")
        && is("CARGO_CFG_TARGET_ENV", "gnu")
    {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
