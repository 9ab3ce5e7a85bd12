//! Finds the course from the paths that a command is given, and from the current folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use ares_files::system::{self, RealPath, User};
use ares_files::{disk, load};
use ares_kernel::TeamSpec;
use ares_wid::Problem;
use ares_wid::rules::Rules;
use itertools::Itertools;

use super::folder::{Course, HIDDEN, PRACTICE, shown};

/// The paths that a command was given.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// Files and folders that are made for one course's rules. They need not exist yet.
    made_for_rules: Vec<PathBuf>,
    /// Nothing in here is a course.
    submissions: Option<PathBuf>,
    pub(super) teams: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
    /// Whether some team is a command line, which may read the current folder.
    pub(super) has_command: bool,
}

#[derive(Debug, Default)]
pub struct ChosenCourse {
    pub course: Option<Course>,
    /// Another course with the same rules, that a path leads to.
    pub rival: Option<Course>,
    pub warnings: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum Undecided {
    #[error(transparent)]
    Unreadable(#[from] Problem),
    /// The given paths belong to courses with different rules.
    #[error(transparent)]
    Conflict(Problem),
}

impl Undecided {
    pub(crate) fn with_cure(self, cure: &str) -> Problem {
        match self {
            Self::Unreadable(problem) => problem,
            Self::Conflict(problem) => {
                Problem { cause: format!("{}; {cure}", problem.cause), ..problem }
            }
        }
    }
}

/// The course that a path leads to.
struct FoundCourse {
    path: PathBuf,
    course: Result<Course, Problem>,
}

impl FoundCourse {
    fn agrees_with(&self, other: &Self) -> bool {
        let (Ok(one), Ok(other)) = (&self.course, &other.course) else { return false };
        one.rule_sets.iter().map(|it| &it.rules).eq(other.rule_sets.iter().map(|it| &it.rules))
    }

    fn describe(&self) -> Option<String> {
        let root = shown(&self.course.as_ref().ok()?.root);
        let path = match self.path == Path::new(".") {
            true => "the current folder".to_owned(),
            false => shown(&self.path).display().to_string(),
        };
        Some(format!("{path} belongs to the course in {}", root.display()))
    }

    fn warning(&self) -> Option<String> {
        Some(format!("{}, which has other rules than those in force", self.describe()?))
    }
}

impl Search {
    /// World files and folders of them. The name of a shipped world leads to no course.
    pub fn worlds(mut self, worlds: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        for world in worlds.into_iter().map(|world| world.as_ref().to_owned()) {
            let files = load::world_files(std::slice::from_ref(&world)).unwrap_or(vec![world]);
            self.made_for_rules.extend(files.into_iter().filter(|file| file.exists()));
        }
        self
    }

    /// A world or a handout that is about to be written.
    pub fn new_file(mut self, file: Option<&Path>) -> Self {
        self.made_for_rules.extend(file.map(Path::to_owned));
        self
    }

    /// Any other file or folder that is about to be written.
    pub fn output(mut self, path: Option<&Path>) -> Self {
        self.outputs.extend(path.map(Path::to_owned));
        self
    }

    pub fn teams<'a>(mut self, specs: impl IntoIterator<Item = &'a TeamSpec>) -> Self {
        for spec in specs {
            match spec {
                TeamSpec::Command(_) => self.has_command = true,
                TeamSpec::Path(path) if path.exists() => self.teams.push(path.clone()),
                _ => {}
            }
        }
        self
    }

    pub fn submissions(self, submissions: Option<&Path>) -> Self {
        Self { submissions: submissions.map(Path::to_owned), ..self }
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        let lists = [&self.made_for_rules, &self.teams, &self.outputs].into_iter().flatten();
        lists.chain(&self.submissions)
    }

    /// The current folder's course, unless a world or the submissions belong to one with other
    /// rules. Otherwise the course that all given paths agree on.
    pub fn choose(&self) -> Result<ChosenCourse, Undecided> {
        let mut finder = Finder::new(self.submissions.as_deref());
        let binding = self.made_for_rules.iter().chain(&self.submissions);
        let binding = Vec::from_iter(binding.filter_map(|path| finder.above(path)));
        let teams = Vec::from_iter(self.teams.iter().filter_map(|team| finder.of_team(team)));
        let outputs = self.outputs.iter().filter_map(|path| finder.above(path));
        let loose = Vec::from_iter(teams.into_iter().chain(outputs));
        let here = finder.within(Path::new("."));

        let is_here =
            here.as_ref().is_some_and(|here| binding.iter().all(|it| it.agrees_with(here)));
        let mut given = binding.iter().chain(&loose);
        let first = if is_here { binding.first().or(here.as_ref()) } else { given.next() };
        let Some(first) = first else { return self.without_course(finder) };
        let course = first.course.clone()?;
        if !is_here && let Some(other) = given.find(|other| !other.agrees_with(first)) {
            other.course.as_ref().map_err(Problem::clone)?;
            let [first, other] = [first, other].map(|it| it.describe().unwrap_or_default());
            let cause = format!("{first}, but {other}, which has other rules");
            return Err(Undecided::Conflict(Problem::new("the rules", cause)));
        }

        let (agreeing, others): (Vec<_>, Vec<_>) =
            binding.iter().chain(&loose).chain(&here).partition(|it| it.agrees_with(first));
        let mut agreeing = agreeing.into_iter().filter_map(|it| it.course.as_ref().ok());
        let rival = agreeing.find(|other| !disk::same_file(&other.root, &course.root)).cloned();
        let warnings = Vec::from_iter(others.into_iter().find_map(FoundCourse::warning));
        Ok(ChosenCourse { course: Some(course), rival, warnings })
    }

    /// As [`Self::choose`], for a command that also works with no course.
    pub fn course(&self) -> Option<Course> {
        self.choose().ok()?.course
    }

    /// A student may work in the very folder that was handed out, so a team's own rules file
    /// counts where nothing else does.
    fn without_course(&self, mut finder: Finder) -> Result<ChosenCourse, Undecided> {
        let own = Vec::from_iter(self.teams.iter().filter_map(|team| finder.within(team)));
        if let Some(first) = own.first().filter(|first| own.iter().all(|it| it.agrees_with(first)))
        {
            let course = Some(first.course.clone()?);
            return Ok(ChosenCourse { course, ..ChosenCourse::default() });
        }
        let warnings = own.iter().find_map(FoundCourse::warning).into_iter().chain(finder.ignored);
        Ok(ChosenCourse { warnings: warnings.take(1).collect(), ..ChosenCourse::default() })
    }

    /// For rules that the user named: a warning, if a world's course has none of them.
    pub fn warning_under(&self, named: &[Rules]) -> Option<String> {
        let mut finder = Finder::new(self.submissions.as_deref());
        let is_other =
            |course: &Course| !course.rule_sets.iter().any(|own| named.contains(&own.rules));
        let mut found = self.made_for_rules.iter().filter_map(|path| finder.above(path));
        found.find(|it| it.course.as_ref().is_ok_and(is_other))?.warning()
    }

    /// The course of the worlds, or else of any other path, whatever its rules.
    pub fn first(&self) -> Option<Course> {
        let mut finder = Finder::new(self.submissions.as_deref());
        let given = self.paths().find_map(|path| finder.above(path));
        given.or_else(|| finder.within(Path::new(".")))?.course.ok()
    }
}

/// Looks upwards, and reads each course once.
#[derive(Default)]
struct Finder {
    here: PathBuf,
    submissions: Option<PathBuf>,
    courses: BTreeMap<PathBuf, Result<Course, Problem>>,
    /// A warning for each stray file that was passed over.
    ignored: Vec<String>,
}

impl Finder {
    fn new(submissions: Option<&Path>) -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        let submissions = submissions.and_then(|path| path.real_path().ok());
        Self { here, submissions, ..Self::default() }
    }

    /// A team does not choose its own rules, unless the user works inside it.
    fn of_team(&mut self, team: &Path) -> Option<FoundCourse> {
        let is_around = team.real_path().is_ok_and(|team| self.here.starts_with(team));
        if is_around { self.within(team) } else { self.above(team) }
    }

    fn above(&mut self, path: &Path) -> Option<FoundCourse> {
        self.nearest(path, 1)
    }

    fn within(&mut self, folder: &Path) -> Option<FoundCourse> {
        self.nearest(folder, 0)
    }

    fn nearest(&mut self, path: &Path, skipped: usize) -> Option<FoundCourse> {
        let owner = fs::metadata(path).ok().map(|file| User::owner_of(&file));
        let places = places(path);
        let mut folders = places.iter().flat_map(|place| place.ancestors().skip(skipped));
        let course = folders.find_map(|folder| self.course_in(folder, owner))?;
        Some(FoundCourse { path: path.to_owned(), course })
    }

    /// `owner` owns the path from which the search began.
    fn course_in(&mut self, folder: &Path, owner: Option<User>) -> Option<Result<Course, Problem>> {
        let marker = Course::marker(folder)?;
        let is_submitted = |path: &Path| {
            let real = path.real_path().unwrap_or_default();
            self.submissions.as_ref().is_some_and(|submissions| real.starts_with(submissions))
        };
        let is_here = disk::same_file(folder, &self.here);
        // A grader who works in the folder of the submissions may keep the rules beside them.
        let is_graders = is_here && self.submissions.as_ref() == Some(&self.here);
        if !is_graders && (is_submitted(marker.parent()?) || is_submitted(&marker)) {
            return None;
        }
        if !is_here && let Some(why) = why_stray(folder, &marker, owner) {
            self.ignored.push(format!("{} is not used, because {why}", marker.display()));
            return None;
        }
        let course = self.courses.entry(folder.to_owned()).or_insert_with(|| Course::open(folder));
        Some(course.clone()).filter(|course| !course.as_ref().is_ok_and(Course::is_source_of_ares))
    }
}

/// Where `path` lies as it was typed, and then where its links lead.
pub(super) fn places(path: &Path) -> Vec<PathBuf> {
    let Ok(absolute) = std::path::absolute(path) else { return Vec::new() };
    let resolved = |start: &Path| {
        Some(start.real_path().ok()?.join(absolute.strip_prefix(start).ok()?).iter().collect())
    };
    // Only the file system knows where `..` leads.
    let last_step_up =
        absolute.ancestors().find(|it| it.components().next_back() == Some(Component::ParentDir));
    let typed = last_step_up.map_or(Some(absolute.clone()), resolved);
    typed.into_iter().chain(absolute.ancestors().find_map(resolved)).dedup().collect()
}

/// Whether unrelated work lies below `folder`, as below `/`, `/tmp` or a home folder.
pub(super) fn is_general(folder: &Path) -> bool {
    is_shared(folder) || std::env::home_dir().is_some_and(|home| disk::same_file(&home, folder))
}

fn is_shared(folder: &Path) -> bool {
    folder.parent().is_none() || system::is_shared(folder)
}

fn why_stray(folder: &Path, marker: &Path, owner: Option<User>) -> Option<&'static str> {
    let owner_of = |path: &Path| fs::symlink_metadata(path).ok().map(|file| User::owner_of(&file));
    let trusted = [Some(User::this_one()), owner_of(folder), owner];
    let has_worlds = [PRACTICE, HIDDEN].iter().any(|name| folder.join(name).is_dir());
    if is_shared(folder) {
        Some("its folder is shared by all users")
    } else if is_general(folder) && !has_worlds {
        Some("it lies in your home folder, with no worlds beside it")
    } else if !trusted.contains(&owner_of(marker)) {
        Some("another user put it there")
    } else {
        None
    }
}
