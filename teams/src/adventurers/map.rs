//! An adventurer's map of the dungeon: the briefing, what it has seen and what it was told.

use std::collections::{BTreeMap, BTreeSet};

use ares_protocol::{ActionResult, Fact, GridKind, Location, Map, Turn};
use serde::{Deserialize, Serialize};

use crate::cells::Cells;
use crate::facts;

/// How many moves out of sight a sleeping hunter is kept in mind.
const MEMORY: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Item {
    Goal,
    Key { lock: u32 },
    Weapon,
}

/// What is worth telling a teammate.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Discovery {
    Taken(Location),
    Trap(Location, u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Hunter {
    pub at: Location,
    pub health: u32,
    pub damage: u32,
    pub is_awake: bool,
    pub is_attacking: bool,
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub kind: GridKind,
    pub move_cost: u32,
    pub trap: u32,
    is_wall: bool,
    /// Blocked by a door, or by another family's obstacle.
    is_shut: bool,
}

pub struct DungeonMap {
    pub cells: Cells<Cell>,
    /// The kinds of feature that block.
    obstacles: BTreeSet<String>,
    doors: BTreeMap<Location, u32>,
    pub items: BTreeMap<Location, Item>,
    /// The hunters in sight, and those that it left asleep nearby.
    pub hunters: Vec<Hunter>,
    /// What it has not told its teammates yet.
    pub news: Vec<Discovery>,
}

impl Cell {
    pub fn is_open(&self) -> bool {
        !(self.is_wall || self.is_shut || self.kind.is_deadly())
    }
}

impl DungeonMap {
    pub fn new(map: &Map) -> Self {
        let cells = Cells::from_map(map, |_, cell| Cell {
            kind: cell.kind,
            move_cost: cell.move_cost.map_or(2, |cost| cost.0),
            trap: 0,
            is_wall: false,
            is_shut: false,
        });
        let mut known = Self {
            cells,
            obstacles: facts::obstacles(map).map(|(kind, _)| kind.to_owned()).collect(),
            doors: BTreeMap::new(),
            items: BTreeMap::new(),
            hunters: Vec::new(),
            news: Vec::new(),
        };
        for fact in &map.facts {
            known.add_fact(fact);
        }
        known
    }

    pub fn hunter(&self, at: Location) -> Option<&Hunter> {
        self.hunters.iter().find(|hunter| hunter.at == at)
    }

    pub fn has_door(&self, lock: u32) -> bool {
        self.doors.values().any(|&other| other == lock)
    }

    /// A turn lists all that is in sight, so whatever it leaves out is gone.
    pub fn look(&mut self, turn: &Turn, sight: u32) {
        let is_listed = |at, item: Item| {
            turn.facts.iter().any(|fact| fact.at == Some(at) && item_of(fact) == Some(item))
        };
        for at in turn.at.square(sight) {
            self.open(at);
            if self.items.get(&at).is_some_and(|&item| !is_listed(at, item)) {
                self.hear(Discovery::Taken(at));
                self.news.push(Discovery::Taken(at));
            }
        }
        let is_remembered =
            |at: Location| (1..=MEMORY).contains(&at.distance(turn.at).saturating_sub(sight));
        self.hunters.retain(|hunter| !hunter.is_awake && is_remembered(hunter.at));
        for fact in &turn.facts {
            self.add_fact(fact);
        }
        if let Some(ActionResult::Move(seen)) = &turn.result {
            for view in &seen.around {
                self.change(view.at, |it| (it.kind, it.move_cost) = (view.kind, view.move_cost.0));
            }
        }
    }

    pub fn hear(&mut self, news: Discovery) {
        match news {
            Discovery::Trap(at, damage) => self.change(at, |cell| cell.trap = damage),
            Discovery::Taken(at) => {
                if let Some(Item::Key { lock }) = self.items.remove(&at) {
                    let opened = self.doors.iter().filter(|&(_, &other)| other == lock);
                    let opened: Vec<_> = opened.map(|(&at, _)| at).collect();
                    for at in opened {
                        self.open(at);
                    }
                }
            }
        }
    }

    fn open(&mut self, at: Location) {
        self.doors.remove(&at);
        self.change(at, |cell| cell.is_shut = false);
    }

    fn change(&mut self, at: Location, change: impl FnOnce(&mut Cell)) {
        if let Some(cell) = self.cells.get_mut(at) {
            change(cell);
        }
    }

    fn add_fact(&mut self, fact: &Fact) {
        let Some(at) = fact.at else { return };
        let number = |key| fact.number(key).unwrap_or_default();
        self.items.extend(item_of(fact).map(|item| (at, item)));
        match &*fact.name {
            "wall" => self.change(at, |cell| cell.is_wall = true),
            "trap" if self.cells.get(at).is_some_and(|cell| cell.trap == 0) => {
                self.hear(Discovery::Trap(at, number("damage")));
                self.news.push(Discovery::Trap(at, number("damage")));
            }
            "hunter" => self.hunters.push(Hunter {
                at,
                health: number("health"),
                damage: number("damage"),
                is_awake: fact.word("state") != Some("asleep"),
                is_attacking: fact.word("state") == Some("attack"),
            }),
            name if self.obstacles.contains(name) => {
                self.doors.extend(fact.number("lock").map(|lock| (at, lock)));
                self.change(at, |cell| cell.is_shut = true);
            }
            _ => {}
        }
    }
}

fn item_of(fact: &Fact) -> Option<Item> {
    match &*fact.name {
        "goal" => Some(Item::Goal),
        "key" => Some(Item::Key { lock: fact.number("lock")? }),
        "weapon" => Some(Item::Weapon),
        _ => None,
    }
}
