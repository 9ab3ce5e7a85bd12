//! The stacks that a program prints when it gets a signal, or panics with a backtrace.

use regex_lite::Regex;

use super::traceback::{frame, java_frame, node_frame};
use super::{Frame, pattern};

/// The C and Rust SDKs print this, and then a line for each call.
const ADDRESSES_FOLLOW: &str = "The agent's stack, as addresses:";
const RUST_BACKTRACE: &str = "stack backtrace:";
/// What Python, Java, Node and Rust print before their stacks.
const STARTS: [&str; 5] = [
    "Fatal Python error:",
    "Windows fatal exception:",
    "Full thread dump",
    "KEYBOARD_INTERRUPT:",
    RUST_BACKTRACE,
];
/// Java alone goes on running once it has printed its stacks, which end with this.
pub const JAVA_END: &str = "JNI global ref";

/// The calls inside a compiled program, from the innermost.
#[derive(Debug, PartialEq, Eq)]
pub struct Addresses {
    pub program: String,
    pub offsets: Vec<u64>,
}

/// The last stacks in `output`, one for each thread, with the likeliest thread first.
pub fn threads(output: &str) -> Vec<Vec<Frame>> {
    let Some(start) = STARTS.iter().filter_map(|start| output.rfind(start)).max() else {
        return Vec::new();
    };
    let mut threads = Vec::from_iter(output[start..].split("\n\n"));
    threads
        .sort_by_key(|text| !text.starts_with("Current thread") && !text.starts_with("\"main\""));
    threads.iter().map(|text| text.lines().filter_map(any_frame).collect()).collect()
}

fn any_frame(line: &str) -> Option<Frame> {
    let python = pattern!(r#"^  File "(?<file>.*)", line (?<line>\d+) in "#);
    let rust = pattern!(r"^ {5,}at (?<file>.+?):(?<line>\d+)(:\d+)?$");
    let found = python.captures(line).or_else(|| rust.captures(line));
    found.and_then(|found| frame(&found)).or_else(|| java_frame(line)).or_else(|| node_frame(line))
}

/// As glibc writes it: the offset in a program that can be loaded anywhere, or else the address.
fn call() -> &'static Regex {
    pattern!(r"^(?<file>.*?)(\((\+0x(?<offset>[0-9a-f]+)|[^()]*)\))? ?\[0x(?<address>[0-9a-f]+)\]$")
}

impl Addresses {
    pub fn in_output(output: &str) -> Option<Self> {
        let (_, stack) = output.rsplit_once(ADDRESSES_FOLLOW)?;
        let calls = Vec::from_iter(stack.trim_start().lines().map_while(|it| call().captures(it)));
        // The SDK's handler and the system's call of it come first, and then the exact place.
        let program = calls.first()?["file"].to_owned();
        let own = calls.iter().skip(2).enumerate().filter(|(_, call)| call["file"] == program);
        let offsets = own.filter_map(|(depth, call)| {
            let digits = call.name("offset").or(call.name("address"))?.as_str();
            // A return address may already belong to the next line.
            u64::from_str_radix(digits, 16).ok()?.checked_sub((depth > 0).into())
        });
        let offsets = Vec::from_iter(offsets.take(100));
        (!offsets.is_empty()).then_some(Self { program, offsets })
    }
}

/// From what `addr2line` printed.
pub fn looked_up(lines: &str) -> Vec<Frame> {
    let place = pattern!(r"^(?<file>.+):(?<line>\d+)( \(discriminator \d+\))?$");
    lines.lines().filter_map(|line| frame(&place.captures(line)?)).collect()
}

/// Follows an output line by line, to leave out the stacks of compiled programs. They are long,
/// and mostly their libraries' or bare addresses.
#[derive(Default)]
pub struct BacktraceFilter {
    is_inside: bool,
}

impl BacktraceFilter {
    pub fn keeps(&mut self, line: &str) -> bool {
        let part =
            pattern!(r"^ +(\d+: |at |\[\.\.\.)|^note: Some details are omitted|^\d+ +\S+ +0x");
        self.is_inside = line.ends_with(ADDRESSES_FOLLOW)
            || line == RUST_BACKTRACE
            || self.is_inside && (part.is_match(line) || call().is_match(line));
        !self.is_inside
    }
}

pub fn without_backtraces(output: &str) -> String {
    let mut filter = BacktraceFilter::default();
    Vec::from_iter(output.lines().filter(|line| filter.keeps(line))).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_thread(output: &str) -> String {
        let frames = threads(output).into_iter().find(|frames| !frames.is_empty()).unwrap();
        Vec::from_iter(frames.iter().map(|it| format!("{}:{}", it.file, it.line))).join(" ")
    }

    #[test]
    fn each_runtime_gives_its_places() {
        for (output, wanted) in [
            (
                "xFatal Python error: Aborted\n\nThread 0x2 (most recent call first):\n  \
                 File \"t.py\", line 1 in run\n\nCurrent thread 0x1 (most recent call first):\n  \
                 File \"a.py\", line 7 in f\n  File \"a.py\", line 9 in <module>\n",
                "a.py:7 a.py:9",
            ),
            (
                "Full thread dump OpenJDK:\n\n\"other\" #2\n\tat T.run(T.java:1)\n\n\"main\" #1\n   \
                 java.lang.Thread.State: RUNNABLE\n\tat red.Bot.f(Bot.java:4)\n\nJNI global refs: 4",
                "red/Bot.java:4",
            ),
            (
                "KEYBOARD_INTERRUPT: x\n    at f (a.mjs:7:3)\n    at a.mjs:12:3\n",
                "a.mjs:7 a.mjs:12",
            ),
            (
                "stack backtrace:\n   0: agent::f\n             at ./src/main.rs:5:9",
                "./src/main.rs:5",
            ),
        ] {
            assert_eq!(first_thread(output), wanted);
        }
    }

    #[test]
    fn addresses_are_those_of_the_program_below_its_handler() {
        let output = format!(
            "said\n{ADDRESSES_FOLLOW}\n./a(+0x10)[0x510]\n/lib/libc.so.6(+0x3c)[0x73c]\n./a(+0x20)[0x520]\n\
             /lib/libc.so.6(qsort+0x1)[0x701]\n./a[0x431]\nSegmentation fault"
        );
        let wanted = Addresses { program: "./a".to_owned(), offsets: vec![0x20, 0x430] };
        assert_eq!(Addresses::in_output(&output), Some(wanted));
        assert_eq!(without_backtraces(&output), "said\nSegmentation fault");
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn output_with_no_stack_is_kept_whole(text in "(\\PC{1,20}\n| +at a:1:1\n|a\\[0x0\\]\n){0,9}") {
            proptest::prop_assert_eq!(without_backtraces(&text), text.trim_end_matches('\n'));
            let stacks = format!("{RUST_BACKTRACE}\n{ADDRESSES_FOLLOW}\n{text}");
            let _ = (threads(&stacks), Addresses::in_output(&stacks), looked_up(&text));
        }
    }
}
