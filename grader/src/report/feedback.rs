//! What one team is told. Whatever it must not learn never reaches the template.

use anyhow::{Context, Result};
use ares_kernel::Failure;
use ares_protocol::AgentId;
use ares_wid::outcome::{AgentOutcome, Fate};
use minijinja::{Value, context};
use serde::{Deserialize, Serialize};

use super::axis::Axis;
use super::disclosure::OwnFiles;
use super::highlights::Highlights;
use super::losses::Losses;
use super::pages::Pages;
use super::{logs, refusals, story, wording};
use crate::plan::{Plan, Scoring};
use crate::results::folder::FEEDBACK;
use crate::results::record::Record;
use crate::results::{Results, TeamResult};
use crate::scoring::played::TeamGame;
use crate::submission::without_cure;
use crate::text::slug;

/// Different texts of one kind on a page.
const MOST_TEXTS: usize = 10;

/// A team's mark as its gradebook has it, and how it came about.
#[derive(Serialize, Deserialize)]
pub struct ShownMark {
    pub mark: f64,
    pub out_of: f64,
    /// What the figures below count out of. A sheet's column may have another maximum.
    pub points: f64,
    /// What the score earns on the curve. `None` for a held team whose mark was set by hand.
    pub earned: Option<f64>,
    /// From there to `unscaled`: each penalty, extension and override.
    pub steps: Vec<String>,
    pub unscaled: f64,
    /// Whether some member has another mark, which is not the team's to see.
    pub differs_for_some: bool,
    /// The name, mark and score of each built-in team on the curve.
    pub anchors: Vec<(String, f64, f64)>,
}

/// Relative to the tournament's folder.
pub fn path(team: &TeamResult<'_>) -> String {
    format!("{FEEDBACK}/{}.html", slug(&team.standing.name))
}

pub fn page(
    results: &Results,
    team: &TeamResult<'_>,
    highlights: &Highlights<'_>,
    pages: &Pages,
    mark: Option<&ShownMark>,
) -> Result<Value> {
    let (plan, standing) = (&results.plan, team.standing);
    let worlds = (0..plan.worlds.len()).map(|world| world_name(plan, world));
    let rules = plan.rules.iter().map(|rules| &rules.name);
    // An axis that fitted the whole class would tell the best team's score.
    let own_scores = standing.by_world.iter().chain(&standing.by_rules).flatten().copied();
    let least_top = if plan.scoring == Scoring::Raw { 0.0 } else { 1.0 };
    let of_course = results.standings.anchors.iter().map(|it| (it.name.clone(), it.mark, it.score));
    let anchors = mark.map_or_else(|| of_course.collect(), |mark| mark.anchors.clone());
    let own_scores = own_scores.chain(anchors.iter().map(|&(.., score)| score));
    let highest = own_scores.fold(standing.interval[1].max(least_top), f64::max);
    let highlights = highlights.iter().copied().filter(|_| plan.reveal);
    let highlight = |(why, game): (_, TeamGame<'_>)| {
        // A page shows every team's name, mail and logs.
        let page = pages.of(results, game).filter(|_| game.played.outcome.teams.len() == 1);
        context! { why, page, ..row(results, game) }
    };
    let own_files = (!plan.reveal && !team.entry.hash().is_empty())
        .then(|| OwnFiles::read(&results.folder.copy_of(team.entry)));
    let Troubles { crashes, logs } = troubles(results, team, own_files.as_ref())?;
    let why_absent = match &team.entry.hold {
        Some(hold) => {
            Some(hold.failure.as_ref().map_or(String::new(), |it| told(it, own_files.as_ref())))
        }
        None if team.entry.is_held() => team.entry.why_absent().map(without_cure),
        None => team.entry.why_absent().map(str::to_owned),
    };
    Ok(context! {
        name => standing.name,
        submission => standing.submission,
        late => team.entry.submission.late,
        breach => team.entry.breach,
        notes => team.entry.submission.notes,
        held => standing.held,
        why_absent,
        scoring => plan.scoring,
        aim => wording::aim(plan),
        worth => plan.rules.iter().map(|it| (&it.name, wording::worth(plan, &it.rules))).collect::<Vec<_>>(),
        head_to_head => plan.head_to_head,
        reveal => plan.reveal,
        seeds => results.standings.seeds,
        score => standing.score,
        interval => standing.interval,
        rank => standing.rank,
        class_size => results.standings.teams.len(),
        mark,
        anchors,
        axis => Axis::reaching(highest),
        worlds => worlds.zip(&standing.by_world).collect::<Vec<_>>(),
        weights => plan.worlds.iter().map(|world| world.weight).collect::<Vec<_>>(),
        losses => Losses::of(plan, &team.games),
        rules => rules.zip(&standing.by_rules).collect::<Vec<_>>(),
        games => team.games.iter().map(|&game| row(results, game)).collect::<Value>(),
        highlights => highlights.map(highlight).collect::<Value>(),
        overruns => team.total(TeamGame::overruns),
        stalls => team.total(TeamGame::stalls),
        longest_turn_ms => team.agents().map(|agent| agent.max_turn_cpu_ms).fold(0.0, f64::max),
        deaths => deaths(team),
        unfinished => unfinished(team, own_files.as_ref()),
        refusals => refusals::of(&team.games, plan.reveal),
        crashes,
        logs,
    })
}

fn world_name(plan: &Plan, world: usize) -> String {
    if plan.reveal { plan.worlds[world].name.clone() } else { format!("World {}", world + 1) }
}

fn row(results: &Results, game: TeamGame<'_>) -> Value {
    let (plan, slot) = (&results.plan, &game.played.slot);
    context! {
        world => world_name(plan, slot.world),
        rules => plan.rules[slot.rules].name,
        seed => if plan.reveal { plan.seed(slot) } else { slot.seed as u64 + 1 },
        replay => plan.reveal.then(|| results.replay(game)),
        side => game.side + 1,
        points => game.points(),
        offered => plan.most_points(slot.world, slot.rules) as u64,
        overruns => game.overruns(),
        stalls => game.stalls(),
        story => story::sentences(plan, game).join(" "),
    }
}

fn deaths(team: &TeamResult<'_>) -> Texts {
    let mut texts = Texts::default();
    for (index, game) in team.games.iter().enumerate() {
        for agent in game.agents_that_are(Fate::Dead) {
            texts.add(story::cause_of_death(agent).to_owned(), index, agent.id, agent.round);
        }
    }
    texts
}

/// Turns that never ended. The place comes from what the agent printed, so it is checked as a crash's is.
fn unfinished(team: &TeamResult<'_>, own_files: Option<&OwnFiles>) -> Texts {
    let mut texts = Texts::default();
    for (index, game) in team.games.iter().enumerate() {
        for agent in game.agents() {
            let Some(turn) = &agent.remarks.unfinished else { continue };
            let place = turn.place.iter().find_map(|frame| match own_files {
                Some(own_files) => own_files.place_of(frame),
                None => Some(format!("{}, line {}", frame.file, frame.line)),
            });
            let place = place.map(|place| format!(", at {place}")).unwrap_or_default();
            texts.add(place, index, agent.id, Some(turn.round));
        }
    }
    texts
}

#[derive(Default)]
struct Troubles {
    crashes: Texts,
    logs: Texts,
}

/// `own_files` is given while the worlds are hidden. No log is shown then.
fn troubles(
    results: &Results,
    team: &TeamResult<'_>,
    own_files: Option<&OwnFiles>,
) -> Result<Troubles> {
    // Room is short, so games that went wrong come first.
    let mut games: Vec<_> = team.games.iter().enumerate().collect();
    games.sort_by_key(|(_, game)| (game.crashes() == 0, game.overruns() + game.stalls() == 0));
    games.retain(|(_, game)| results.plan.reveal || game.crashes() > 0);
    let mut troubles = Troubles::default();
    for (index, game) in games {
        let record = Record::load(&results.folder, &results.plan, &game.played.slot)
            .with_context(|| format!("cannot read the record of {}", results.replay(*game)))?;
        for agent in game.agents_that_are(Fate::Failed) {
            troubles.crashes.add(crash(&record, agent, own_files), index, agent.id, agent.round);
        }
        // Head to head, the record holds the opponent's logs too.
        for agent in game.agents().filter(|_| results.plan.reveal) {
            if let Some(log) = record.logs.get(&agent.id).filter(|log| !log.trim().is_empty()) {
                troubles.logs.add(logs::without_scratch(log), index, agent.id, None);
            }
        }
    }
    Ok(troubles)
}

fn crash(record: &Record, agent: &AgentOutcome, own_files: Option<&OwnFiles>) -> String {
    let reason = agent.reason.as_deref().unwrap_or_default();
    match (record.failures.get(&agent.id), own_files) {
        (Some(failure), _) => told(failure, own_files),
        (None, Some(own_files)) => own_files.tell_reason(reason),
        (None, None) => reason.to_owned(),
    }
}

fn told(failure: &Failure, own_files: Option<&OwnFiles>) -> String {
    own_files.map_or_else(|| failure.for_its_author(), |own_files| own_files.tell(failure))
}

/// Copies of one program tend to say the same, which is shown once.
#[derive(Default, Serialize)]
struct Texts {
    shown: Vec<Text>,
    left_out: usize,
    total: usize,
}

/// One such text, with where it was first seen.
#[derive(Serialize)]
struct Text {
    text: String,
    times: usize,
    game: usize,
    agent: AgentId,
    round: Option<u32>,
}

impl Texts {
    fn add(&mut self, text: String, game_index: usize, agent: AgentId, round: Option<u32>) {
        self.total += 1;
        if let Some(seen) = self.shown.iter_mut().find(|seen| seen.text == text) {
            seen.times += 1;
        } else if self.shown.len() < MOST_TEXTS {
            self.shown.push(Text { text, times: 1, game: game_index + 1, agent, round });
        } else {
            self.left_out += 1;
        }
    }
}
