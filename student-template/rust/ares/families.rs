//! Names for the commands and facts of the three rule families that come with ARES.

use crate::{Game, Location, Turn};

const HEADCOUNTS: [(&str, &str); 4] = [
    ("ambulance", "roles.ambulances"),
    ("brigade", "roles.brigades"),
    ("police", "roles.police"),
    ("centre", "roles.centres"),
];

impl Game {
    /// Fire: puts water on a cell within the rule `fire.range`.
    pub fn extinguish(&mut self, at: Location) {
        self.command("extinguish", Some(at), &[]);
    }

    /// Fire: takes water into the tank.
    pub fn refill(&mut self) {
        self.command("refill", None, &[]);
    }

    /// Roles: "ambulance", "brigade", "police" or "centre", and `None` under other rules.
    pub fn role(&self) -> Option<&str> {
        let mut members = self.facts.iter().filter(|fact| fact.name == "member");
        members.find(|member| member.number("id") == Some(self.id))?.word("role")
    }

    /// Roles: those of [`Game::team`] who have this role.
    #[track_caller]
    pub fn teammates(&self, role: &str) -> Vec<i32> {
        // The briefing's members lack those who connect later, but roles go by place in the team.
        let mut first = 0;
        for (name, key) in HEADCOUNTS {
            let count = if self.rules.switch("roles.on") { self.rules.number(key) } else { 0 };
            if name == role {
                return self.team.iter().copied().skip(first).take(count as usize).collect();
            }
            first += count as usize;
        }
        panic!("{role} is no role; choose from {:?}", HEADCOUNTS.map(|(name, _)| name))
    }

    /// Roles: an ambulance takes up a survivor from the top of this cell's stack.
    pub fn load(&mut self) {
        self.command("load", None, &[]);
    }

    /// Roles: an ambulance sets its survivor down, which at a refuge is the rescue.
    pub fn unload(&mut self) {
        self.command("unload", None, &[]);
    }

    /// Roles: the police work at a blockade beside them.
    pub fn clear(&mut self, at: Location) {
        self.command("clear", Some(at), &[]);
    }

    /// Dungeon: strikes at a hunter.
    pub fn attack(&mut self, at: Location) {
        self.command("attack", Some(at), &[]);
    }

    /// Survey: shows any cell in full to the team, for the next few rounds.
    pub fn scan(&mut self, at: Location) {
        self.command("scan", Some(at), &[]);
    }
}

impl Turn {
    /// Fire: what is in the agent's tank, and 0 without one.
    pub fn water(&self) -> i32 {
        self.badge("tank").and_then(|tank| tank.number("water")).unwrap_or(0)
    }

    /// Roles: whether the agent has somebody loaded.
    pub fn carrying(&self) -> bool {
        self.badge("load").is_some()
    }

    /// Roles: the places within earshot from which survivors call for help.
    pub fn calls(&self) -> Vec<Location> {
        self.facts.iter().filter(|fact| fact.name == "call").filter_map(|call| call.at).collect()
    }
}
