//! From games to ranks.

use ares_wid::Setting;
use ares_wid::outcome::{AgentOutcome, Fate};
use itertools::{Itertools, iproduct};
use serde::{Deserialize, Serialize};

use super::played::{Played, TeamGame, games_by_entry};
use super::statistics::{Estimate, Stratum, are_apart, difference, estimate, mean, rounded};
use crate::plan::{Entry, Plan, Scoring};

/// The version of `standings.json`.
const VERSION: i64 = 1;

/// `standings.json`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standings {
    pub version: i64,
    pub scoring: Scoring,
    /// With a single seed, intervals have no width and no two teams can be told apart.
    pub seeds: usize,
    /// Every submission, best first.
    pub teams: Vec<Standing>,
    /// In the order of the course's curve. They take no rank.
    #[serde(default)]
    pub anchors: Vec<Anchor>,
    pub warnings: Vec<String>,
}

/// A team that a curve names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    pub name: String,
    /// What the curve gives for its score.
    pub mark: f64,
    pub score: f64,
    pub interval: [f64; 2],
    pub by_world: Vec<Option<f64>>,
    pub by_rules: Vec<Option<f64>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub name: String,
    /// Shared by teams with the same score and equally early rescues.
    pub rank: usize,
    pub score: f64,
    /// 95%, over the luck of the seeds.
    pub interval: [f64; 2],
    /// Whether its lead over the next team is within the luck of the seeds.
    pub level_with_next: bool,
    pub mean_rescue_round: Option<f64>,
    /// In the order of the plan's lists. `None` where nobody can be measured.
    pub by_world: Vec<Option<f64>>,
    pub by_rules: Vec<Option<f64>>,
    pub games: usize,
    pub games_depending_on_timing: usize,
    /// It could not play through no fault of its own, so its score is no basis for a mark.
    pub held: bool,
    pub submission: String,
    pub problems: Vec<String>,
}

/// By world, then rule set, then seed.
type Table = Vec<Vec<Vec<f64>>>;

/// What teams are ranked by. The least comes first.
pub fn merit(score: f64, mean_rescue_round: Option<f64>) -> (f64, f64) {
    (-score, mean_rescue_round.unwrap_or(f64::INFINITY))
}

pub fn rank(plan: &Plan, games: &[Played]) -> Standings {
    let own = games_by_entry(plan, games);
    let scale = Scale::new(plan, &own);
    let mut rows: Vec<_> =
        plan.students().map(|(index, entry)| standing(&scale, &own[index], entry)).collect();
    let merit = |row: &Standing| merit(row.score, row.mean_rescue_round);
    rows.sort_by(|(a, _), (b, _)| {
        (merit(a), &a.name).partial_cmp(&(merit(b), &b.name)).unwrap_or(std::cmp::Ordering::Equal)
    });

    for index in 0..rows.len() {
        let tied = index > 0 && merit(&rows[index - 1].0) == merit(&rows[index].0);
        rows[index].0.rank = if tied { rows[index - 1].0.rank } else { index + 1 };
        rows[index].0.level_with_next =
            rows.get(index + 1).is_some_and(|next| !are_apart(&rows[index].1, &next.1));
    }
    let seeds = plan.seeds_per_world();
    let cause = "one seed shows no spread, so there are no intervals";
    let one_seed = (seeds == 1).then(|| format!("{cause}; use {} 3 or more", Setting::Seeds));
    let of_worlds = plan.worlds.iter().flat_map(|world| world.warnings.iter().cloned());
    let (mut anchors, mut troubles) = (Vec::new(), Vec::new());
    for (index, mark) in plan.anchors() {
        let entry = &plan.entries[index];
        anchors.push(anchor(&scale, &own[index], entry.name(), mark));
        let warning = |problem| format!("the anchor {} may score too low: {problem}", entry.name());
        troubles.extend(problems(entry, &own[index]).into_iter().map(warning));
    }
    Standings {
        version: VERSION,
        scoring: plan.scoring,
        seeds,
        teams: rows.into_iter().map(|(standing, _)| standing).collect(),
        anchors,
        warnings: of_worlds
            .chain(one_seed)
            .chain(scale.left_out())
            .chain(troubles)
            .chain(plan.breaches())
            .collect(),
    }
}

/// A team that is no entry of the plan and played the games `own` alone, scored as the entries are.
pub(crate) fn anchor_beside(
    plan: &Plan,
    games: &[Played],
    own: &[Played],
    name: &str,
    mark: f64,
) -> Anchor {
    let own = own.iter().map(|played| TeamGame { played, side: 0 }).collect_vec();
    anchor(&Scale::new(plan, &games_by_entry(plan, games)), &own, name, mark)
}

fn anchor(scale: &Scale<'_>, own: &[TeamGame<'_>], name: &str, mark: f64) -> Anchor {
    let Scores { score, interval, by_world, by_rules, .. } = scores(scale, own);
    Anchor { name: name.to_owned(), mark, score, interval, by_world, by_rules }
}

/// How far one entry's score lies above another's, seed by seed.
pub fn lead(plan: &Plan, games: &[Played], entry: usize, over: usize) -> Estimate {
    let own = games_by_entry(plan, games);
    let strata = |entry: usize| Scale::new(plan, &own).strata(&points(plan, &own[entry]), None);
    difference(&strata(entry), &strata(over))
}

/// A team's points. Head to head, each is the mean over opponents and sides.
fn points(plan: &Plan, games: &[TeamGame<'_>]) -> Table {
    let scores =
        games.iter().map(|it| (it.played.slot.setup(), it.points() as f64)).into_group_map();
    let of = |place| scores.get(&place).map_or(0.0, |scores| mean(scores.iter().copied()));
    let seeds = |world: usize, rules| {
        (0..plan.worlds[world].seeds.len()).map(|seed| of((world, rules, seed))).collect()
    };
    (0..plan.worlds.len())
        .map(|world| (0..plan.rules.len()).map(|rules| seeds(world, rules)).collect())
        .collect()
}

/// Turns points into the score that the instructor chose.
struct Scale<'a> {
    plan: &'a Plan,
    /// The points of the baseline team, the ceiling or the planner.
    reference: Option<Table>,
}

impl<'a> Scale<'a> {
    fn new(plan: &'a Plan, games: &[Vec<TeamGame<'_>>]) -> Self {
        if plan.scoring.has_reference_points() {
            let row = |seeds: &Vec<u64>| seeds.iter().map(|&points| points as f64).collect();
            let table =
                plan.worlds.iter().map(|world| world.reference_points.iter().map(row).collect());
            return Self { plan, reference: Some(table.collect()) };
        }
        Self { plan, reference: plan.baseline().map(|entry| points(plan, &games[entry])) }
    }

    /// The points that count as a score of 1. Where that is 0, nobody can be measured.
    fn unit(&self, world: usize, rules: usize) -> f64 {
        match (&self.reference, self.plan.scoring) {
            (Some(reference), _) => mean(reference[world][rules].iter().copied()),
            (None, Scoring::Share) => self.plan.most_points(world, rules),
            (None, _) => 1.0,
        }
    }

    /// A score for each seed.
    fn scores(&self, points: &Table, world: usize, rules: usize) -> Vec<f64> {
        let (own, unit) = (&points[world][rules], self.unit(world, rules));
        let Some(reference) = &self.reference else {
            return own.iter().map(|points| points / unit).collect();
        };
        // These have the ratio of the means as their mean, and the reference's luck in their spread.
        let ratio = mean(own.iter().copied()) / unit;
        own.iter()
            .zip(&reference[world][rules])
            .map(|(own, theirs)| ratio + (own - ratio * theirs) / unit)
            .collect()
    }

    /// Rule sets share a world's seeds, so they are averaged within each seed.
    fn stratum(&self, points: &Table, world: usize, only_rules: Option<usize>) -> Stratum {
        let counts = |&rules: &usize| {
            only_rules.is_none_or(|only| only == rules) && self.unit(world, rules) > 0.0
        };
        let scores: Vec<_> = (0..self.plan.rules.len())
            .filter(counts)
            .map(|rules| self.scores(points, world, rules))
            .collect();
        let entry = &self.plan.worlds[world];
        Stratum {
            weight: entry.weight * scores.len() as f64,
            values: (0..entry.seeds.len())
                .map(|seed| mean(scores.iter().map(|scores| scores[seed])))
                .collect(),
        }
    }

    fn strata(&self, points: &Table, only_rules: Option<usize>) -> Vec<Stratum> {
        (0..self.plan.worlds.len()).map(|world| self.stratum(points, world, only_rules)).collect()
    }

    fn left_out(&self) -> impl Iterator<Item = String> {
        let plan = self.plan;
        let why = match plan.scoring {
            Scoring::Baseline => "the baseline scored nothing",
            Scoring::Planner => "the planner scored nothing",
            _ => "nobody can score",
        };
        let pairs = iproduct!(0..plan.worlds.len(), 0..plan.rules.len());
        pairs.filter(|&(world, rules)| self.unit(world, rules) == 0.0).map(move |(world, rules)| {
            let (world, rules) = (&plan.worlds[world].name, &plan.rules[rules].name);
            format!("{world} under {rules} does not count: {why} there")
        })
    }
}

/// What a team scored, overall and in parts.
struct Scores {
    score: f64,
    interval: [f64; 2],
    by_world: Vec<Option<f64>>,
    by_rules: Vec<Option<f64>>,
    strata: Vec<Stratum>,
}

fn scores(scale: &Scale<'_>, own: &[TeamGame<'_>]) -> Scores {
    let points = points(scale.plan, own);
    let strata = scale.strata(&points, None);
    let Estimate { mean: score, margin } = estimate(&strata);
    let margin = margin.unwrap_or(0.0);
    let highest = if scale.plan.scoring.is_capped() { 1.0 } else { f64::INFINITY };
    let rule_sets = 0..scale.plan.rules.len();
    let of_world = |(world, stratum): (usize, &Stratum)| {
        let counts = rule_sets.clone().any(|rules| scale.unit(world, rules) > 0.0);
        counts.then(|| rounded(mean(stratum.values.iter().copied())))
    };
    let of_rules = |rules| {
        let strata = scale.strata(&points, Some(rules));
        strata.iter().any(|world| world.weight > 0.0).then(|| estimate(&strata).mean)
    };
    Scores {
        score,
        interval: [rounded(score - margin).max(0.0), rounded(score + margin).min(highest)],
        by_world: strata.iter().enumerate().map(of_world).collect(),
        by_rules: rule_sets.clone().map(of_rules).collect(),
        strata,
    }
}

fn standing(scale: &Scale<'_>, own: &[TeamGame<'_>], entry: &Entry) -> (Standing, Vec<Stratum>) {
    let Scores { score, interval, by_world, by_rules, strata } = scores(scale, own);
    let sides = || own.iter().map(|game| &game.played.sides[game.side]);
    let rescues: f64 = sides().map(|side| side.rescues as f64).sum();
    let rounds: f64 = sides().map(|side| side.rescue_rounds as f64).sum();
    let timed = own.iter().filter(|game| game.played.outcome.depends_on_timing);
    let standing = Standing {
        name: entry.name().to_owned(),
        rank: 0,
        score,
        interval,
        level_with_next: false,
        mean_rescue_round: (rescues > 0.0).then(|| rounded(rounds / rescues)),
        by_world,
        by_rules,
        games: own.len(),
        games_depending_on_timing: timed.count(),
        held: entry.is_held(),
        submission: entry.hash().to_owned(),
        problems: problems(entry, own),
    };
    (standing, strata)
}

fn problems(entry: &Entry, games: &[TeamGame<'_>]) -> Vec<String> {
    if let Some(reason) = entry.why_absent() {
        return vec![reason.to_owned()];
    }
    let counts = games.iter().flat_map(|game| game.agents().flat_map(troubles).unique()).counts();
    let sentence = |(what, count)| format!("in {count} of {} games an agent {what}", games.len());
    counts.into_iter().sorted().map(sentence).collect()
}

fn troubles(agent: &AgentOutcome) -> impl Iterator<Item = String> {
    let reason = agent.reason.as_deref().filter(|_| agent.status == Fate::Failed);
    let failure = reason.and_then(|reason| reason.lines().next());
    let overran = (agent.overruns > 0).then_some("ran out of CPU");
    let stalled = (agent.stalls > 0).then_some("went silent in its turn");
    [failure, overran, stalled].into_iter().flatten().map(str::to_owned)
}
