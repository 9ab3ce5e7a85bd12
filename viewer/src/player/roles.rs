//! Tells the roles apart on the map, by a letter and a colour.

use ares_protocol::AgentId;
use ares_wid::film::Film;
use ratatui::style::Color;

const COLOURS: [u32; 6] = [0xf2f4f8, 0xff9d94, 0x6cb6ff, 0xffe066, 0xb9a0ff, 0x7ff0d8];

pub struct Role {
    pub name: &'static str,
    pub letter: char,
    pub colour: Color,
}

pub struct Roles {
    pub all: Vec<Role>,
}

impl Roles {
    pub fn new(film: &Film) -> Self {
        let mut all = Vec::<Role>::new();
        for &name in film.roles() {
            if all.iter().all(|role| role.name != name) {
                let is_free = |letter: &char| all.iter().all(|role| role.letter != *letter);
                let letter = name.chars().find(is_free).unwrap_or('@');
                let colour = Color::from_u32(COLOURS[all.len() % COLOURS.len()]);
                all.push(Role { name, letter, colour });
            }
        }
        Self { all }
    }

    pub fn of(&self, agent: AgentId, film: &Film) -> Option<&Role> {
        let name = film.role(agent)?;
        self.all.iter().find(|role| role.name == name)
    }
}
