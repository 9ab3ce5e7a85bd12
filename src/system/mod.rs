//! The commands that only some systems have.

#[cfg(target_os = "linux")]
mod linux;

#[cfg(target_os = "linux")]
pub use linux::serve;

#[cfg(not(target_os = "linux"))]
pub fn serve(_: crate::serve::Args) -> anyhow::Result<()> {
    anyhow::bail!(
        "ares serve needs Linux, where it can keep students' code in a full sandbox; \
         students can use ares submit on any system"
    )
}
