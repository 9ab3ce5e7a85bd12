//! Where an agent starts. No team's draw depends on another's.

use ares_protocol::{Location, Member};

use super::Game;
use crate::luck::Purpose;
use crate::world::Start;

impl Game {
    pub(super) fn take_start(&mut self, member: Member) -> Location {
        let starts = &self.world.starts;
        let usable = || {
            starts.iter().enumerate().filter(|(_, start)| {
                start.team.is_none_or(|team| team == member.team)
                    && start.agent.is_none_or(|number| number == member.number)
            })
        };
        // Of several that fit, the place that names the team wins, and then the first listed.
        let kept = usable().filter(|(_, start)| start.agent.is_some());
        let counted = usable()
            .filter(|&(index, start)| start.count.is_some_and(|most| self.started[index] < most));
        let first = kept
            .chain(counted)
            .min_by_key(|(_, start)| (start.agent.is_none(), start.team.is_none()));
        if let Some((index, start)) = first {
            self.started[index] += 1;
            return start.at;
        }

        let luck = self.luck(Purpose::Start).with(member.team.0).with(member.number);
        let draw = |wanted: fn(&Start) -> bool| {
            let open = usable().filter(|(_, start)| start.count.is_none() && wanted(start));
            luck.pick(&open.map(|(_, start)| start.at).collect::<Vec<_>>())
        };
        draw(|start| start.team.is_some()).or_else(|| draw(|_| true)).unwrap_or_else(|| {
            let safe = || self.world.grids().filter(|&(at, _)| self.world.is_open(at));
            let drawn = luck.within(0..=(safe().count() as u32).saturating_sub(1));
            safe().nth(drawn as usize).map_or_else(Location::default, |(at, _)| at)
        })
    }
}
