//! `mkdir`, `rm` and `cp` with their usual options. Builds often use them, and Windows has none.

use std::path::{Component, Path};
use std::{fs, io};

use walkdir::WalkDir;

/// The letters of the options in lower case, and the paths after them.
fn split<'a>(arguments: &'a [String], known: &str) -> io::Result<(String, &'a [String])> {
    let (options, paths) =
        arguments.split_at(arguments.iter().take_while(|it| it.starts_with('-')).count());
    let letters = String::from_iter(options.iter().map(|it| it[1..].replace('R', "r")));
    match letters.chars().find(|letter| !known.contains(*letter)) {
        Some(other) => Err(io::Error::other(format!("the option -{other} needs `sh`"))),
        None => Ok((letters, paths)),
    }
}

fn about(name: &str) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::other(format!("{name}: {error}"))
}

pub fn make_folders(arguments: &[String], folder: &Path) -> io::Result<()> {
    let (options, names) = split(arguments, "p")?;
    let mut builder = fs::DirBuilder::new();
    builder.recursive(options.contains('p'));
    names.iter().try_for_each(|name| builder.create(folder.join(name)).map_err(about(name)))
}

pub fn remove(arguments: &[String], folder: &Path) -> io::Result<()> {
    let (options, names) = split(arguments, "rf")?;
    let remove = |name: &str| {
        let path = folder.join(name);
        // An empty variable in a path must not cost the whole folder or disk.
        let has_name =
            matches!(Path::new(name).components().next_back(), Some(Component::Normal(_)));
        match path.symlink_metadata() {
            Err(_) if options.contains('f') => Ok(()),
            _ if !has_name => Err(io::Error::other("it is no name of a file")),
            Ok(found) if found.is_dir() && options.contains('r') => fs::remove_dir_all(path),
            _ => fs::remove_file(path),
        }
    };
    names.iter().try_for_each(|name| remove(name).map_err(about(name)))
}

pub fn copy(arguments: &[String], folder: &Path) -> io::Result<()> {
    let (options, names) = split(arguments, "rf")?;
    let target = folder.join(names.last().map_or("", String::as_str));
    let sources = &names[..names.len().saturating_sub(1)];
    let is_into_folder = target.is_dir();
    if sources.is_empty() || (sources.len() > 1 && !is_into_folder) {
        return Err(io::Error::other("give a file and its new name, or files and a folder"));
    }
    let copy = |name: &str| {
        let source = folder.join(name);
        let last = crate::team::files::name(name.trim_end_matches('/'));
        let top = if is_into_folder { target.join(last) } else { target.clone() };
        if !source.is_dir() {
            return fs::copy(source, top).map(drop);
        }
        if !options.contains('r') {
            return Err(io::Error::other("it is a folder; use -r"));
        }
        // Listed first, because the copy may lie inside the original.
        for entry in Vec::from_iter(WalkDir::new(&source)) {
            let from = entry?.into_path();
            let to = top.join(from.strip_prefix(&source).map_err(io::Error::other)?);
            if from.is_dir() { fs::create_dir_all(to)? } else { fs::copy(from, to).map(drop)? }
        }
        Ok(())
    };
    sources.iter().try_for_each(|name| copy(name).map_err(about(name)))
}
