//! Reads ARES `.world` files: appendix D of the paper, and the files of 2014.

use std::collections::BTreeMap;

use ares_protocol::syntax::{
    self, Parsed, Piece, bracketed, coordinate, expected, first, list, literal, number, one_of,
    then, token,
};
use ares_protocol::{Energy, GridKind, Layer, Location, TeamId};
use nom::Parser;
use nom::bytes::complete::{is_not, take_till};
use nom::character::complete as character;
use nom::combinator::opt;
use nom::multi::many0;
use nom::sequence::terminated;

use super::draft::Draft;
use super::{Levels, ParsedWorld, Start};
use crate::Setting;
use crate::{Problem, Source};

enum Statement {
    Size(Location),
    Seed(u64),
    Levels(Levels),
    AgentEnergy(u32),
    Ignored(String),
    Place(Start),
    Kind(Location, GridKind),
    Grid { at: Location, cost: u32, layers: Vec<Marked<Layer>> },
}

/// A value, and how many bytes of the file were left where it began.
type Marked<T> = (usize, T);
type Statements = Vec<Marked<Statement>>;
type Section = fn(&[u8]) -> Parsed<'_, Statements>;

pub(super) fn read(source: Source, code: &[u8]) -> Result<ParsedWorld, Problem> {
    let statements = syntax::whole(code, file).map_err(|error| source.syntax_problem(&error))?;
    let mark = |remaining: usize| Some(code.len() - remaining);
    let Some(&(left, Statement::Size(size))) =
        statements.iter().find(|(_, statement)| matches!(statement, Statement::Size(_)))
    else {
        return Err(
            source.problem_at(0, "the world has no Size ( rows , columns ) in its World_Info")
        );
    };
    let mut draft = Draft::new(source, mark(left), size.row, size.col)?;
    let mut last_place = BTreeMap::new();
    for (left, statement) in &statements {
        if let Statement::Place(start) = statement {
            last_place.insert((start.team, start.agent), *left);
        }
    }
    for (left, statement) in statements {
        let here = mark(left);
        match statement {
            Statement::Size(_) => {}
            Statement::Seed(seed) => draft.set_seed(here, seed)?,
            Statement::Levels(levels) => draft.world.levels = Some(levels),
            Statement::AgentEnergy(energy) => draft.set_energy(here, energy)?,
            Statement::Ignored(name) => {
                draft.warn(
                    here,
                    format!("the setting {name} is ignored; rules come from {}", Setting::Rules),
                );
            }
            Statement::Place(start) if start.agent == Some(0) || start.team == Some(TeamId(0)) => {
                draft.warn(here, "ids and teams count from 1, so this place is skipped".to_owned());
            }
            Statement::Place(start) if last_place[&(start.team, start.agent)] != left => {
                draft.warn(here, "this agent has a later place, so this one is skipped".to_owned());
            }
            Statement::Place(start) => draft.add_start(here, start),
            Statement::Kind(at, kind) => draft.set_kind(here, at, kind),
            Statement::Grid { at, cost, layers } => {
                if draft.keeps(here, "the stack", at) {
                    draft.set_cost(here, at, cost)?;
                    for (left, layer) in layers {
                        draft.stack(mark(left), at, layer)?;
                    }
                }
            }
        }
    }
    draft.finish()
}

/// `{ item item }`. Unlike `many0` it reports the error inside an item.
pub(crate) fn block<'a, T>(mut item: impl Piece<'a, T>) -> impl Piece<'a, Vec<T>> {
    move |input: &'a [u8]| {
        let (mut input, ()) = literal("{").parse(input)?;
        let mut items = Vec::new();
        loop {
            match literal("}").parse(input) {
                Ok((rest, ())) => return Ok((rest, items)),
                Err(unclosed) if input.trim_ascii_start().is_empty() => return Err(unclosed),
                Err(_) => {}
            }
            let (rest, value) = item.parse(input)?;
            items.push(value);
            (input, _) = many0(literal(",").or(literal(";"))).parse(rest)?;
        }
    }
}

fn marked<'a, T>(mut parser: impl Piece<'a, T>) -> impl Piece<'a, Marked<T>> {
    move |input: &'a [u8]| {
        let (rest, value) = parser.parse(input)?;
        Ok((rest, (input.trim_ascii_start().len(), value)))
    }
}

fn named<'a, const N: usize>(
    wanted: &'static str,
    sections: [(&'static str, Section); N],
) -> impl Piece<'a, Statements> {
    one_of(wanted, sections.into_iter()).flat_map(|section| section)
}

fn flat(nested: Vec<Statements>) -> Statements {
    nested.into_iter().flatten().collect()
}

fn file(mut input: &[u8]) -> Parsed<'_, Statements> {
    let sections: [(&str, Section); 4] = [
        ("Settings", settings),
        ("Agent_Place", |input| block(marked(agent_place)).parse(input)),
        ("Grid_Types", |input| block(grids_of_a_kind).map(flat).parse(input)),
        ("Stacks", |input| block(marked(grid)).parse(input)),
    ];
    let mut section = named("Settings, Agent_Place, Grid_Types or Stacks", sections);
    let mut statements = Vec::new();
    while !input.trim_ascii_start().is_empty() {
        let (rest, more) = section.parse(input)?;
        statements.extend(more);
        input = rest;
    }
    Ok((input, statements))
}

fn settings(input: &[u8]) -> Parsed<'_, Statements> {
    let ignored: Section = |input| block(marked(ignored_setting)).parse(input);
    let sections: [(&str, Section); 3] = [
        ("World_Info", |input| block(marked(world_info)).parse(input)),
        ("Simulators", ignored),
        ("Commands", ignored),
    ];
    block(named("World_Info, Simulators or Commands", sections)).map(flat).parse(input)
}

fn ignored_setting(input: &[u8]) -> Parsed<'_, Statement> {
    let name = token("a setting's name", is_not("(){} \t\r\n"));
    terminated(name, bracketed(take_till(|byte| b"){}".contains(&byte))))
        .map(|name| Statement::Ignored(String::from_utf8_lossy(name).into_owned()))
        .parse(input)
}

fn world_info(input: &[u8]) -> Parsed<'_, Statement> {
    type Value = fn(&[u8]) -> Parsed<'_, Statement>;
    let values: [(&str, Value); 4] = [
        ("Size", |input| location.map(Statement::Size).parse(input)),
        ("Seed", |input| {
            bracketed(token("a whole number", character::u64)).map(Statement::Seed).parse(input)
        }),
        ("World_File_Levels", levels),
        ("Agent_Energy", |input| bracketed(number).map(Statement::AgentEnergy).parse(input)),
    ];
    let (input, value) =
        one_of("Size, Seed, World_File_Levels or Agent_Energy", values.into_iter()).parse(input)?;
    value(input)
}

/// Levels without names stand in the order High, Mid, Low.
fn levels(input: &[u8]) -> Parsed<'_, Statement> {
    let name = one_of("High, Mid or Low", [("High", 0), ("Mid", 1), ("Low", 2)].into_iter());
    let (rest, given) = list((opt(name), number)).parse(input)?;
    let mut levels = [None; 3];
    for (position, (name, level)) in given.iter().enumerate().take(3) {
        levels[name.unwrap_or(position)] = Some(*level);
    }
    match (levels, given.len()) {
        ([Some(high), Some(mid), Some(low)], 3) => {
            Ok((rest, Statement::Levels(Levels { low, mid, high })))
        }
        _ => expected(input, "three levels: High, Mid and Low"),
    }
}

fn location(input: &[u8]) -> Parsed<'_, Location> {
    bracketed((coordinate, first(",", coordinate))).map(Location::from).parse(input)
}

fn agent_place(input: &[u8]) -> Parsed<'_, Statement> {
    bracketed((number, first(",", number), first(",", coordinate), first(",", coordinate)))
        .map(|(agent, team, row, col)| Start {
            team: Some(TeamId(team)),
            agent: Some(agent),
            ..Start::open(Location::new(row, col))
        })
        .map(Statement::Place)
        .parse(input)
}

fn grids_of_a_kind(input: &[u8]) -> Parsed<'_, Statements> {
    let kinds = [
        ("Fire_Grids", GridKind::Fire),
        ("Killer_Grids", GridKind::Killer),
        ("Charging_Grids", GridKind::Charging),
        ("Normal_Grids", GridKind::Normal),
    ];
    let (input, kind) =
        one_of("Fire_Grids, Killer_Grids or Charging_Grids", kinds.into_iter()).parse(input)?;
    block(marked(location.map(|at| Statement::Kind(at, kind)))).parse(input)
}

fn grid(input: &[u8]) -> Parsed<'_, Statement> {
    (first("Grid", bracketed((location, then("Move_Cost", number)))), block(marked(layer)))
        .map(|((at, cost), layers)| Statement::Grid { at, cost, layers })
        .parse(input)
}

fn layer(input: &[u8]) -> Parsed<'_, Layer> {
    const RUBBLE: &str = "RB(energy,agents)";
    const SURVIVOR: &str = "SV(energy,damage,mass,mental)";
    const GROUP: &str = "SVG(energy,count)";
    let forms = [
        ("RB", RUBBLE),
        ("Rubble", RUBBLE),
        ("SV", SURVIVOR),
        ("Survivor", SURVIVOR),
        ("SVG", GROUP),
        ("SurvivorGroup", GROUP),
    ];
    let (rest, form) = one_of("a layer: RB, SV or SVG", forms.into_iter()).parse(input)?;
    let Ok((rest, figures)) = list(number).parse(rest) else { return expected(input, form) };
    let layer = match (form, figures.as_slice()) {
        (RUBBLE, &[energy, agents]) => Layer::Rubble { agents, energy: Energy(energy) },
        (GROUP, &[energy, count]) => Layer::Group { count, energy: Energy(energy) },
        (SURVIVOR, &[energy, damage, mass, mental]) => {
            Layer::Survivor { energy: Energy(energy), damage, mass, mental }
        }
        _ => return expected(input, form),
    };
    Ok((rest, layer))
}
