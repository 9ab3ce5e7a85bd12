//! Writes the bracket grammar. `text` and the framed dialects differ only in a table of words.

use crate::{
    ActionResult, Address, AgentId, Context, Direction, Energy, GridKind, GridView, Layer,
    Location, Mail, Surroundings, TopLayer, Welcome, framed,
};

pub(crate) struct Words {
    pub naming: Naming,
    pub axes: Axes,
    pub trailing_comma: bool,
    /// By [`GridKind::ALL`].
    pub grid_kinds: [&'static str; 4],
    pub no_grid: &'static str,
    pub current_grid: &'static str,
    pub grid_info: &'static str,
    pub grid_axes: [&'static str; 2],
    pub on_fire_field: bool,
    pub id_list: &'static str,
    pub no_layer: &'static str,
    pub no_signals: &'static str,
    pub after_save: &'static str,
    pub mail: &'static str,
    pub stay_put: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Naming {
    Ids,
    Pairs,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Axes {
    RowCol,
    /// From the south-west corner.
    XY,
}

impl Axes {
    pub fn keys(self) -> [&'static str; 2] {
        match self {
            Self::RowCol => ["ROW", "COL"],
            Self::XY => ["X", "Y"],
        }
    }

    pub fn write(self, at: Location, rows: i32) -> (i32, i32) {
        match self {
            Self::RowCol => at.into(),
            Self::XY => (at.col, (rows - 1).saturating_sub(at.row)),
        }
    }

    pub fn read(self, (first, second): (i32, i32), rows: i32) -> Location {
        match self {
            Self::RowCol => Location::new(first, second),
            Self::XY => Location::new((rows - 1).saturating_sub(second), first),
        }
    }
}

pub(crate) const APPENDIX_A: Words = Words {
    naming: Naming::Ids,
    axes: Axes::RowCol,
    trailing_comma: true,
    grid_kinds: ["NORMAL_GRID", "CHARGING_GRID", "NORMAL_GRID", "NORMAL_GRID"],
    no_grid: "NO_GRID",
    current_grid: "CURR_GRID",
    grid_info: "GRID_INFO",
    grid_axes: ["ROW_ID", "COL_ID"],
    on_fire_field: true,
    id_list: "ID_List",
    no_layer: "BOTTOM_LAYER",
    no_signals: "( )",
    after_save: "",
    mail: "FWD_MESSAGE",
    stay_put: "STAY_PUT",
};

/// Something that can stand in a message. This is the hot path, so it avoids `format!`.
pub(crate) trait Put {
    fn put(self, out: &mut Vec<u8>);
}

impl Put for &str {
    fn put(self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.as_bytes());
    }
}

impl Put for bool {
    fn put(self, out: &mut Vec<u8>) {
        (if self { "TRUE" } else { "FALSE" }).put(out);
    }
}

macro_rules! put_numbers {
    ($($type:ty),*) => {$(
        impl Put for $type {
            fn put(self, out: &mut Vec<u8>) {
                itoa::Buffer::new().format(self).put(out);
            }
        }
    )*};
}
put_numbers!(u32, i32, i64, usize);

impl Put for Energy {
    fn put(self, out: &mut Vec<u8>) {
        self.0.put(out);
    }
}

macro_rules! put {
    ($out:expr; $($part:expr),+ $(,)?) => {{ $($crate::words::Put::put($part, $out);)+ }};
}
pub(crate) use put;

pub(crate) struct Writer<'a> {
    pub words: &'static Words,
    pub context: Context<'a>,
    pub out: &'a mut Vec<u8>,
}

impl Writer<'_> {
    pub fn welcome(&mut self, welcome: &Welcome, file: &str) {
        put!(self.out; "CONNECT_OK ( ");
        self.bare_address(Address::Agent(welcome.id));
        put!(self.out; " , ENG_LEV ", welcome.energy, " , LOC ( ");
        self.location(self.words.axes.keys(), welcome.at);
        put!(self.out; " ) , FILE ", file, " )");
    }

    /// Up to the payload, which each dialect carries in its own way.
    pub fn mail_head(&mut self, mail: &Mail, size: usize) {
        put!(self.out; self.words.mail, " ( IDFrom ");
        let to = match self.words.naming {
            Naming::Ids => {
                put!(self.out; mail.from.0);
                &self.context.roster.spell_out(&mail.to)
            }
            Naming::Pairs => {
                let (number, team) = self.pair(Address::Agent(mail.from));
                put!(self.out; "( ", number, " , ", team, " )");
                &mail.to
            }
        };
        put!(self.out; " , MsgSize ", size, " , NUM_TO ", to.len(), " , IDS ");
        self.list(to, Self::address);
    }

    pub fn result(&mut self, energy: Energy, result: &ActionResult) {
        match result {
            ActionResult::Move(seen) => self.surroundings("MOVE", energy, "", seen),
            ActionResult::Dig(seen) => self.surroundings("TEAM_DIG", energy, "", seen),
            ActionResult::Save(seen) => {
                self.surroundings("SAVE_SURV", energy, self.words.after_save, seen);
            }
            ActionResult::Sleep { charged } => {
                put!(self.out; "SLEEP_RESULT ( RESULT ", *charged, " , CH_ENG ", energy);
            }
            ActionResult::Observe { grid, signals } => {
                put!(self.out; "OBSERVE_RESULT ( ENG_LEV ", energy, " , ");
                self.grid(self.words.grid_info, grid.as_ref());
                self.signals(signals);
            }
        }
        put!(self.out; " )");
    }

    pub fn agents(&mut self, ids: &[AgentId]) {
        self.list(ids, |writer, id| writer.address(Address::Agent(id)));
    }

    fn surroundings(&mut self, command: &str, energy: Energy, label: &str, seen: &Surroundings) {
        put!(self.out; command, "_RESULT ( ENG_LEV ", energy, " , ", label);
        self.grid(self.words.current_grid, Some(&seen.here));
        self.signals(&seen.signals);
        let mut around = seen.around.iter().peekable();
        for direction in Direction::AROUND {
            put!(self.out; " , ");
            let grid = around.next_if(|grid| grid.at == seen.here.at.step(direction));
            self.grid(direction.word(), grid);
        }
    }

    fn grid(&mut self, key: &str, grid: Option<&GridView>) {
        let Some(grid) = grid else {
            return put!(self.out; key, " ( ", self.words.no_grid, " )");
        };
        put!(self.out; key, " ( ", self.words.grid_kinds[grid.kind as usize], " ( ");
        self.location(self.words.grid_axes, grid.at);
        if self.words.on_fire_field {
            put!(self.out; " , ON_FIRE ", grid.kind == GridKind::Fire);
        }
        put!(self.out; " , MV_COST ", grid.move_cost, " , NUM_AGT ", grid.agents.len());
        put!(self.out; " , ", self.words.id_list, " ");
        self.agents(&grid.agents);
        put!(self.out; " , TOP_LAYER ( ");
        match grid.top {
            Some(top) => self.layer(top),
            None => put!(self.out; self.words.no_layer),
        }
        put!(self.out; " ) ) )");
    }

    fn layer(&mut self, TopLayer { id, layer }: TopLayer) {
        match layer {
            Layer::Rubble { agents, energy } => {
                put!(self.out; "RUBBLE ( ID ", id, " , NUM_TO_RM ", agents, " , RM_ENG ", energy);
            }
            Layer::Survivor { energy, damage, mass, mental } => {
                put!(self.out; "SURVIVOR ( ID ", id, " , ENG_LEV ", energy, " , DMG_FAC ", damage);
                put!(self.out; " , BDM ", mass, " , MS ", mental);
            }
            Layer::Group { count, energy } => {
                put!(self.out; "SURVIVOR_GROUP ( ID ", id, " , NUM_SV ", count);
                put!(self.out; " , ENG_LV ", energy);
            }
        }
        put!(self.out; " )");
    }

    fn signals(&mut self, signals: &[Energy]) {
        put!(self.out; " , NUM_SIG ", signals.len(), " , LIFE_SIG ");
        if signals.is_empty() {
            put!(self.out; self.words.no_signals);
        } else {
            self.list(signals, |writer, signal| put!(writer.out; signal));
        }
    }

    fn location(&mut self, keys: [&str; 2], at: Location) {
        let (first, second) = self.words.axes.write(at, self.context.rows);
        put!(self.out; keys[0], " ", first, " , ", keys[1], " ", second);
    }

    fn pair(&self, address: Address) -> (i64, i64) {
        framed::pair_of(address, self.context.roster)
    }

    fn address(&mut self, address: Address) {
        if self.words.naming == Naming::Ids {
            return self.bare_address(address);
        }
        put!(self.out; "[ ");
        self.bare_address(address);
        put!(self.out; " ]");
    }

    fn bare_address(&mut self, address: Address) {
        if let (Naming::Ids, Address::Agent(id)) = (self.words.naming, address) {
            return put!(self.out; "ID ", id.0);
        }
        let (number, team) = self.pair(address);
        put!(self.out; "ID ", number, " , GID ", team);
    }

    fn list<T: Copy>(&mut self, items: &[T], write: impl Fn(&mut Self, T)) {
        put!(self.out; "( ");
        for (index, &item) in items.iter().enumerate() {
            write(self, item);
            let comma = self.words.trailing_comma || index + 1 < items.len();
            put!(self.out; if comma { " , " } else { " " });
        }
        put!(self.out; ")");
    }
}
