//! The system's own paths, and the file modes that agents and builds need.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::disk::entries;

const SYSTEM: &str = "
    /usr /bin /sbin /lib /lib32 /lib64 /nix/store /dev/zero /dev/random /dev/urandom
    /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu /sys/kernel/mm/transparent_hugepage";

/// The starts of names in `/etc`. The rest of it may hold keys, which root could read.
const SETTINGS: &str = "
    ld.so alternatives java python perl php mono R locale localtime timezone os-release hosts
    host.conf gai.conf nsswitch.conf mime.types fonts crypto-policies";
const SETTINGS_FILES: &str = "passwd group ssl/openssl.cnf ssl/certs pki/tls/openssl.cnf";

const SHIM: &str = "move_by_copy";

/// What every agent may read.
pub fn system_paths() -> Vec<PathBuf> {
    let etc = Path::new("/etc");
    let is_setting = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        SETTINGS.split_whitespace().any(|start| name.starts_with(start))
    };
    let files = SETTINGS_FILES.split_whitespace().map(|name| etc.join(name));
    SYSTEM
        .split_whitespace()
        .map(PathBuf::from)
        .chain(entries(etc).filter(is_setting))
        .chain(files)
        .collect()
}

/// Its owner may enter it and add to it, but not list it.
pub fn make_unlistable(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o300))
}

/// The copy may be written, even if the original may not.
pub fn copy_for_build(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to)?;
    let mode = from.metadata()?.permissions().mode();
    fs::set_permissions(to, Permissions::from_mode(mode & 0o777 | 0o600))
}

/// The sandbox only pretends to change modes, and linkers rely on that to make a program runnable.
pub fn restore_run_bits(folder: &Path) -> io::Result<()> {
    let all = WalkDir::new(folder).into_iter().flatten();
    for entry in all.filter(|entry| entry.file_type().is_file()) {
        let mut magic = [0; 4];
        let read = File::open(entry.path()).and_then(|mut file| file.read_exact(&mut magic));
        if read.is_ok() && (magic == *b"\x7fELF" || magic.starts_with(b"#!")) {
            fs::set_permissions(entry.path(), Permissions::from_mode(0o755))?;
        }
    }
    Ok(())
}

/// `script`, with what rustc needs in order to work in the sandbox.
pub fn rust_build_script(script: &str, build_dir: &Path) -> io::Result<String> {
    if !cfg!(target_os = "linux") {
        return Ok(script.to_owned());
    }
    // Version 1 of Landlock lets no file be moved or linked to another folder, and rustc moves each
    // library that it writes. Where a trial link fails, the build's programs move by copying.
    fs::write(build_dir.join(SHIM).with_extension("c"), include_str!("move_by_copy.c"))?;
    // One line, so that the shell's errors name the script's own lines. A bare name in LD_PRELOAD,
    // which cannot hold a path with spaces.
    Ok(format!(
        "if {{ ln ../{SHIM}.c .{SHIM} && rm .{SHIM}; }} 2>/dev/null; then :; \
         elif cc -shared -fPIC -o ../{SHIM}.so ../{SHIM}.c 2>/dev/null; then export \
         LD_PRELOAD={SHIM}.so LD_LIBRARY_PATH=\"${{LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}}${{PWD%/*}}\"; \
         fi; {script}"
    ))
}
