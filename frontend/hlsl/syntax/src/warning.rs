//! What is special about some of the warnings. Any other stands alone, and is shown unless it is turned off.

/// What a warning becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Ignored,
    Warning,
    Error,
}

/// Warnings with the wider name that controls them too.
const GROUPS: [(&str, &str); 8] = [
    ("constant-conversion", "conversion"),
    ("literal-conversion", "conversion"),
    ("payload-access-call", "payload-access-qualifier"),
    ("payload-access-perf", "payload-access-qualifier"),
    ("payload-access-shader", "payload-access-qualifier"),
    ("payload-access-trace", "payload-access-qualifier"),
    ("unused-comparison", "unused-value"),
    ("unused-value", "unused"),
];

/// What a warning is when no flag or pragma names it.
pub fn default_level(flag: &str) -> Level {
    match flag {
        "hlsl-legacy-literal" => Level::Ignored,
        "dxc-compat" | "hlsl-availability" | "return-type" => Level::Error,
        _ => Level::Warning,
    }
}

/// Whether DXC is silent where this warning is given. A build that passes DXC's `-WX` must not fail on these.
pub fn is_beyond_dxc(flag: &str) -> bool {
    matches!(flag, "uninitialized" | "matrix-orientation" | "ignored-conversion" | "nonportable-include-path")
}

/// Whether `-Wname` controls the warning `flag`.
pub fn controls(name: &str, flag: &str) -> bool {
    name == flag || name == "everything" || GROUPS.iter().any(|&(own, group)| own == flag && controls(name, group))
}
