//! How each system names and finds programs. These are plain facts, so that the code which uses them
//! can be tested for every system on any one.

#[derive(Debug)]
pub struct Conventions {
    /// What runs a command line that is not an ordinary one.
    pub shell: Option<&'static str>,
    /// A program's name ends in one of these, which a command leaves out. With none, a run bit marks it.
    pub program_endings: &'static [&'static str],
    /// Where an environment, such as a venv, keeps its programs.
    pub program_folders: &'static [&'static str],
    /// Between the folders of a path, as its users type it.
    pub folder_separator: char,
    /// Between the paths of a list, such as a class path.
    pub list_separator: char,
    /// The names under which a program may be installed, with the best first.
    pub other_names: &'static [(&'static str, &'static [&'static str])],
    /// Where installers put a Python that is not on the `PATH`: a variable, and a pattern below it.
    pub python_places: &'static [(&'static str, &'static str)],
    /// With these, a language reads and writes UTF-8 and not the system's code page.
    pub utf8_variables: &'static [(&'static str, &'static str)],
    pub utf8_java_options: &'static str,
    /// Whether its programs need many of the user's variables, so that agents inherit them all.
    pub needs_all_variables: bool,
    /// These change when a compiler, a header or a library of the system's does.
    pub package_records: &'static [&'static str],
}

impl Conventions {
    pub const HERE: &Self = if cfg!(windows) { &Self::WINDOWS } else { &Self::UNIX };

    pub const UNIX: Self = Self {
        shell: Some("/bin/sh"),
        program_endings: &[],
        program_folders: &["bin"],
        folder_separator: '/',
        list_separator: ':',
        other_names: &[],
        python_places: &[],
        utf8_variables: &[("LANG", "C.UTF-8")],
        utf8_java_options: "",
        needs_all_variables: false,
        package_records: &[
            "/etc/ld.so.cache",
            "/var/lib/dpkg/status",
            "/var/lib/pacman/local",
            "/usr/local/include",
            "/usr/local/lib",
            "/Library/Developer/CommandLineTools/usr/bin",
            "/Library/Java/JavaVirtualMachines",
            "/Applications/Xcode.app/Contents/version.plist",
            "/opt/homebrew/opt",
        ],
    };

    pub const WINDOWS: Self = Self {
        shell: None,
        program_endings: &["exe", "com", "cmd", "bat"],
        program_folders: &["bin", "Scripts"],
        folder_separator: '\\',
        list_separator: ';',
        other_names: &[
            ("python3", &["python3", "python"]),
            ("python", &["python", "python3"]),
            ("pip3", &["pip3", "pip"]),
            ("cc", &["cc", "gcc", "clang", "x86_64-w64-mingw32-gcc"]),
            ("gcc", &["gcc", "x86_64-w64-mingw32-gcc"]),
            ("c++", &["c++", "g++", "clang++", "x86_64-w64-mingw32-g++"]),
            ("g++", &["g++", "x86_64-w64-mingw32-g++"]),
            ("addr2line", &["addr2line", "x86_64-w64-mingw32-addr2line"]),
            ("make", &["make", "mingw32-make"]),
        ],
        python_places: &[
            ("LOCALAPPDATA", "Programs/Python/Python3*/python.exe"),
            ("ProgramFiles", "Python3*/python.exe"),
            ("USERPROFILE", "*conda3/python.exe"),
            ("USERPROFILE", "miniforge3/python.exe"),
        ],
        utf8_variables: &[("PYTHONUTF8", "1")],
        utf8_java_options: " -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8",
        needs_all_variables: true,
        package_records: &[],
    };

    pub fn has_program_endings(&self) -> bool {
        !self.program_endings.is_empty()
    }
}
