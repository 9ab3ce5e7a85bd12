//! Landlock: which files, TCP ports and processes an agent can touch.

use anyhow::{Result, ensure};
use ares_protocol::FRAMED_PORT;
use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, NetPort, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetStatus, Scope, path_beneath_rules,
};

use crate::system::{Grant, Machine, Port};

/// The newest version whose rights are all used. Older systems enforce those that they know.
const NEWEST: ABI = ABI::V6;

pub enum Part {
    Files,
    Scopes,
    Sockets,
}

pub fn is_supported(part: Part) -> bool {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let ruleset = match part {
        Part::Files => strict.handle_access(AccessFs::from_all(ABI::V1)),
        Part::Scopes => strict.scope(Scope::Signal),
        Part::Sockets => strict.handle_access(AccessFs::ResolveUnix),
    };
    ruleset.and_then(Ruleset::create).is_ok()
}

pub fn ruleset<'a>(
    grants: impl Iterator<Item = &'a Grant>,
    port: Port,
    machine: Machine,
) -> Result<RulesetCreated> {
    let with_scopes = machine.landlock_scopes;
    let mut all_rights = AccessFs::from_all(NEWEST);
    all_rights.set(AccessFs::ResolveUnix, machine.landlock_sockets);
    let mut ruleset = Ruleset::default().handle_access(all_rights)?;
    if with_scopes {
        ruleset =
            ruleset.handle_access(AccessNet::from_all(NEWEST))?.scope(Scope::from_all(NEWEST))?;
    }
    let mut ruleset = ruleset.create()?;
    if with_scopes && port != Port::None {
        ruleset = ruleset.add_rule(NetPort::new(FRAMED_PORT, AccessNet::ConnectTcp))?;
    }
    for grant in grants {
        let (path, rights) = match grant {
            Grant::List(path) => (path, AccessFs::ReadDir.into()),
            Grant::Read(path) => (path, AccessFs::from_read(NEWEST)),
            Grant::Write(path) => (path, all_rights),
        };
        ruleset = ruleset.add_rules(path_beneath_rules([path], rights))?;
    }
    Ok(ruleset)
}

pub fn confine(ruleset: RulesetCreated) -> Result<()> {
    ensure!(ruleset.restrict_self()?.ruleset != RulesetStatus::NotEnforced, "it was not enforced");
    Ok(())
}
