//! The processes below a keeper. Orphans stay among them, since the keeper adopts them.

use nix::unistd::Pid;

use super::messages::Started;
use super::os;

/// A fork bomb is recognised long before this.
const MOST_WALKED: usize = 4096;

pub struct Tree {
    keeper: Pid,
    init: Option<Pid>,
    /// Of an agent that started warm.
    parent: Option<Pid>,
    leader: Pid,
}

impl Tree {
    pub fn new(keeper: Pid, started: &Started) -> Self {
        let [init, parent] = [started.init, started.parent].map(|id| id.map(Pid::from_raw));
        Self { keeper, init, parent, leader: Pid::from_raw(started.agent) }
    }

    /// The agent's first process, which leads its process group.
    pub fn leader(&self) -> Pid {
        self.leader
    }

    pub fn is_helper(&self, pid: Pid) -> bool {
        pid == self.keeper || Some(pid) == self.init || Some(pid) == self.parent
    }

    /// Parents come before their children.
    pub fn with_helpers(&self) -> Vec<Pid> {
        [self.keeper].into_iter().chain(self.parent).flat_map(descendants).collect()
    }

    pub fn members(&self) -> Vec<Pid> {
        let mut members = self.with_helpers();
        members.retain(|&pid| !self.is_helper(pid));
        members
    }
}

/// `root` and all below it.
pub fn descendants(root: Pid) -> Vec<Pid> {
    let mut found = vec![root];
    let mut next = 0;
    while let Some(&pid) = found.get(next).filter(|_| found.len() < MOST_WALKED) {
        found.extend(os::children(pid));
        next += 1;
    }
    found
}
