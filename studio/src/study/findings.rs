//! What a study's games show. The games are the sample, and all comparisons are paired by game.

use ares_grader::scoring::statistics::{Stratum, estimate, mean, rounded};
use serde::Serialize;

use super::{Design, LONER, Played, Sample};

const MOST_ADVICE: usize = 5;

#[derive(Debug, Serialize)]
pub struct Findings {
    /// Of the kind of world, or of the world.
    pub name: String,
    /// For each team under each rule set.
    pub games: usize,
    /// The first has the base rules.
    pub rule_sets: Vec<Cell>,
    /// The rule that matters most comes first.
    pub effects: Vec<Effect>,
    /// The team that the advice is against.
    pub winner: String,
    pub advice: Vec<Advice>,
}

#[derive(Debug, Serialize)]
pub struct Cell {
    /// From the base rules.
    pub changes: Vec<String>,
    /// In the order of the study's teams.
    pub teams: Vec<Placing>,
    pub leader: String,
}

#[derive(Debug, Serialize)]
pub struct Placing {
    pub score: Figure,
    /// Whether it is the leader, or cannot be told apart from the leader.
    pub leads: bool,
    pub gain_over_greedy: Option<Figure>,
    pub crashed_games: usize,
}

/// With its 95% interval, where there is more than one game.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Figure {
    pub mean: f64,
    pub interval: Option<[f64; 2]>,
}

#[derive(Debug, Serialize)]
pub struct Effect {
    pub rule: String,
    /// How far changing it alone moves a team's score, on average.
    pub on_scores: f64,
    /// How far it moves a team against the others, which is what changes strategies.
    pub on_leads: f64,
    /// The team whose score it moves furthest, and how far. A mean over all teams hides this.
    pub most_moved: String,
    pub on_most_moved: f64,
    /// The share of such changes after which the leader is clearly beaten.
    pub upsets: f64,
}

/// Rules under which the winner is clearly beaten, and not by crashing.
#[derive(Debug, Serialize)]
pub struct Advice {
    pub changes: Vec<String>,
    pub leader: String,
    pub lead: Figure,
}

impl Figure {
    fn of(values: Vec<f64>) -> Self {
        let found = estimate(&[Stratum { weight: 1.0, values }]);
        Self {
            mean: found.mean,
            interval: found
                .margin
                .map(|margin| [found.mean - margin, found.mean + margin].map(rounded)),
        }
    }

    fn of_difference(one: &[f64], other: &[f64]) -> Self {
        Self::of(one.iter().zip(other).map(|(one, other)| one - other).collect())
    }

    fn is_clearly_positive(self) -> bool {
        self.interval.is_some_and(|[low, _]| low > 0.0)
    }

    pub fn margin(self) -> Option<f64> {
        self.interval.map(|[low, high]| (high - low) / 2.0)
    }
}

impl Findings {
    /// A warning for each of `teams` whose scores are low because it crashed.
    pub(super) fn crashes(&self, teams: &[String]) -> Vec<String> {
        let warning = |(index, team): (usize, &String)| {
            let crashes = |cell: &Cell| cell.teams[index].crashed_games;
            let first = self.rule_sets.iter().find(|cell| crashes(cell) > 0)?;
            let rules = match &first.changes[..] {
                [] => "the base rules".to_owned(),
                changes => changes.join(" "),
            };
            Some(format!(
                "{team} crashed in {} of its {} games on {}, first under {rules}; its scores there \
                 do not measure its strategy",
                self.rule_sets.iter().map(crashes).sum::<usize>(),
                self.games * self.rule_sets.len(),
                self.name
            ))
        };
        teams.iter().enumerate().filter_map(warning).collect()
    }

    /// `played` goes by rule set, then team.
    pub(super) fn new(design: &Design, sample: &Sample, played: &[Vec<Played>]) -> Self {
        let shares: Vec<Vec<_>> =
            played.iter().map(|set| set.iter().map(|it| it.shares.clone()).collect()).collect();
        let name = |team: usize| design.teams[team].name.clone();
        let means: Vec<Vec<_>> = shares
            .iter()
            .map(|set| set.iter().map(|games| rounded(mean(games.iter().copied()))).collect())
            .collect();
        let leader = |set: usize| {
            (0..design.teams.len())
                .rev()
                .max_by(|&a, &b| means[set][a].total_cmp(&means[set][b]))
                .unwrap_or(0)
        };
        let lead_over = |set: usize, team: usize| {
            Figure::of_difference(&shares[set][leader(set)], &shares[set][team])
        };
        let loner = design.teams.iter().position(|team| team.built_in() == Some(LONER));

        let cell = |set: usize| {
            let placing = |(team, games): (usize, &Vec<f64>)| Placing {
                score: Figure::of(games.clone()),
                crashed_games: played[set][team].crashes,
                leads: !lead_over(set, team).is_clearly_positive(),
                gain_over_greedy: loner
                    .filter(|&loner| loner != team)
                    .map(|loner| Figure::of_difference(games, &shares[set][loner])),
            };
            Cell {
                changes: design.sweep.changes(set),
                teams: shares[set].iter().enumerate().map(placing).collect(),
                leader: name(leader(set)),
            }
        };
        let effect = |(key, rule): (usize, &String)| {
            let contrasts: Vec<_> = design.sweep.contrasts(key).collect();
            let shifts: Vec<Vec<_>> = contrasts
                .iter()
                .map(|&(from, to)| {
                    means[from].iter().zip(&means[to]).map(|(from, to)| to - from).collect()
                })
                .collect();
            let against_the_field = |shifts: &Vec<f64>| {
                let common = mean(shifts.iter().copied());
                mean(shifts.iter().map(|shift| (shift - common).abs()))
            };
            let both_ways = contrasts.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
            let on_team = |team: usize| rounded(mean(shifts.iter().map(|all| all[team].abs())));
            let teams = (0..design.teams.len()).rev();
            let most_moved = teams.max_by(|&a, &b| on_team(a).total_cmp(&on_team(b))).unwrap_or(0);
            Effect {
                rule: rule.clone(),
                most_moved: name(most_moved),
                on_most_moved: on_team(most_moved),
                on_scores: rounded(mean(shifts.iter().flatten().map(|shift| shift.abs()))),
                on_leads: rounded(mean(shifts.iter().map(against_the_field))),
                upsets: rounded(mean(
                    both_ways
                        .map(|(from, to)| lead_over(to, leader(from)).is_clearly_positive().into()),
                )),
            }
        };
        let mut effects: Vec<_> = design.sweep.keys.iter().enumerate().map(effect).collect();
        effects.sort_by(|a, b| b.on_leads.total_cmp(&a.on_leads));

        let winner = design.winner.unwrap_or_else(|| leader(0));
        let advice =
            (0..shares.len()).filter(|&set| played[set][winner].crashes == 0).map(|set| Advice {
                changes: design.sweep.changes(set),
                leader: name(leader(set)),
                lead: lead_over(set, winner),
            });
        let mut advice: Vec<_> =
            advice.filter(|advice| advice.lead.is_clearly_positive()).collect();
        advice.sort_by(|a, b| {
            a.changes.len().cmp(&b.changes.len()).then(b.lead.mean.total_cmp(&a.lead.mean))
        });
        advice.truncate(MOST_ADVICE);
        Self {
            name: sample.name.clone(),
            games: sample.games.len(),
            rule_sets: (0..shares.len()).map(cell).collect(),
            effects,
            winner: name(winner),
            advice,
        }
    }
}
