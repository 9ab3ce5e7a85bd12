//! Landlock: which files, TCP ports and processes an agent can touch.

use anyhow::{Result, ensure};
use ares_protocol::FRAMED_PORT;
use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, NetPort, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetStatus, Scope, path_beneath_rules,
};

use crate::process::{Grant, Port};

/// The newest version whose rights are used. Older systems enforce those that they know.
const NEWEST: ABI = ABI::V6;

pub fn is_supported(with_scopes: bool) -> bool {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let ruleset = if with_scopes {
        strict.scope(Scope::Signal)
    } else {
        strict.handle_access(AccessFs::from_all(ABI::V1))
    };
    ruleset.and_then(Ruleset::create).is_ok()
}

pub fn confine(grants: &[Grant], port: Port, with_scopes: bool) -> Result<()> {
    let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(NEWEST))?;
    if with_scopes {
        ruleset =
            ruleset.handle_access(AccessNet::from_all(NEWEST))?.scope(Scope::from_all(NEWEST))?;
    }
    let mut ruleset = ruleset.create()?;
    if with_scopes && port != Port::None {
        ruleset = ruleset.add_rule(NetPort::new(FRAMED_PORT, AccessNet::ConnectTcp))?;
    }
    for grant in grants.iter().chain(&[Grant::Read("/proc/self".into())]) {
        let (path, rights) = match grant {
            Grant::List(path) => (path, AccessFs::ReadDir.into()),
            Grant::Read(path) => (path, AccessFs::from_read(NEWEST)),
            Grant::Write(path) => (path, AccessFs::from_all(NEWEST)),
        };
        ruleset = ruleset.add_rules(path_beneath_rules([path], rights))?;
    }
    ensure!(ruleset.restrict_self()?.ruleset != RulesetStatus::NotEnforced, "it was not enforced");
    Ok(())
}
