//! The named values of the language, with Direct3D's numbers.

use hlsl_language::Stage;

/// Values that share a prefix.
pub(crate) struct Words {
    pub what: &'static str,
    prefix: &'static str,
    values: &'static [(&'static str, u32)],
}

/// The language ignores letter case.
fn strip_prefix<'t>(word: &'t str, prefix: &str) -> Option<&'t str> {
    word.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

impl Words {
    pub fn name(&self, value: u32) -> Option<String> {
        self.values.iter().find(|(_, known)| *known == value).map(|(name, _)| format!("{}{name}", self.prefix))
    }

    pub fn find(&self, word: &str) -> Option<u32> {
        let rest = strip_prefix(word, self.prefix)?;
        self.values.iter().find(|(name, _)| name.eq_ignore_ascii_case(rest)).map(|&(_, value)| value)
    }
}

pub(crate) const LOCAL_ROOT_SIGNATURE: u32 = 0x80;

pub(crate) const ROOT_FLAGS: Words = Words {
    what: "a root signature flag",
    prefix: "",
    values: &[
        ("ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT", 0x1),
        ("DENY_VERTEX_SHADER_ROOT_ACCESS", 0x2),
        ("DENY_HULL_SHADER_ROOT_ACCESS", 0x4),
        ("DENY_DOMAIN_SHADER_ROOT_ACCESS", 0x8),
        ("DENY_GEOMETRY_SHADER_ROOT_ACCESS", 0x10),
        ("DENY_PIXEL_SHADER_ROOT_ACCESS", 0x20),
        ("ALLOW_STREAM_OUTPUT", 0x40),
        ("LOCAL_ROOT_SIGNATURE", LOCAL_ROOT_SIGNATURE),
        ("DENY_AMPLIFICATION_SHADER_ROOT_ACCESS", 0x100),
        ("DENY_MESH_SHADER_ROOT_ACCESS", 0x200),
        ("CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED", 0x400),
        ("SAMPLER_HEAP_DIRECTLY_INDEXED", 0x800),
    ],
};

pub(crate) const VISIBLE_TO_ALL: u32 = 0;

pub(crate) const VISIBILITY: Words = Words {
    what: "a visibility",
    prefix: "SHADER_VISIBILITY_",
    values: &[
        ("ALL", VISIBLE_TO_ALL),
        ("VERTEX", 1),
        ("HULL", 2),
        ("DOMAIN", 3),
        ("GEOMETRY", 4),
        ("PIXEL", 5),
        ("AMPLIFICATION", 6),
        ("MESH", 7),
    ],
};

/// A stage's own visibility, and the root flag that denies it access. Other stages have neither.
pub(crate) fn stage_access(stage: Stage) -> Option<(u32, u32)> {
    let visibility = VISIBILITY.find(&format!("{}{stage}", VISIBILITY.prefix))?;
    Some((visibility, ROOT_FLAGS.find(&format!("DENY_{stage}_SHADER_ROOT_ACCESS"))?))
}

pub(crate) const DESCRIPTORS_VOLATILE: u32 = 0x1;
pub(crate) const DATA_STATIC: u32 = 0x8;
/// All of the `DATA_…` flags.
pub(crate) const DATA: u32 = 0xe;

pub(crate) const DESCRIPTOR_FLAGS: Words = Words {
    what: "a root descriptor flag",
    prefix: "DATA_",
    values: &[("VOLATILE", 0x2), ("STATIC_WHILE_SET_AT_EXECUTE", 0x4), ("STATIC", DATA_STATIC)],
};

const DESCRIPTOR_HEAP_FLAGS: Words = Words {
    what: "a descriptor range flag",
    prefix: "DESCRIPTORS_",
    values: &[("VOLATILE", DESCRIPTORS_VOLATILE), ("STATIC_KEEPING_BUFFER_BOUNDS_CHECKS", 0x10000)],
};

pub(crate) const RANGE_FLAGS: [&Words; 2] = [&DESCRIPTOR_HEAP_FLAGS, &DESCRIPTOR_FLAGS];

pub(crate) const WRAP: u32 = 1;

pub(crate) const ADDRESS_MODE: Words = Words {
    what: "a texture address mode",
    prefix: "TEXTURE_ADDRESS_",
    values: &[("WRAP", WRAP), ("MIRROR", 2), ("CLAMP", 3), ("BORDER", 4), ("MIRROR_ONCE", 5)],
};

pub(crate) const LESS_EQUAL: u32 = 4;

pub(crate) const COMPARISON: Words = Words {
    what: "a comparison function",
    prefix: "COMPARISON_",
    values: &[
        ("NEVER", 1),
        ("LESS", 2),
        ("EQUAL", 3),
        ("LESS_EQUAL", LESS_EQUAL),
        ("GREATER", 5),
        ("NOT_EQUAL", 6),
        ("GREATER_EQUAL", 7),
        ("ALWAYS", 8),
    ],
};

pub(crate) const OPAQUE_WHITE: u32 = 2;

pub(crate) const BORDER_COLOR: Words = Words {
    what: "a border color",
    prefix: "STATIC_BORDER_COLOR_",
    values: &[
        ("TRANSPARENT_BLACK", 0),
        ("OPAQUE_BLACK", 1),
        ("OPAQUE_WHITE", OPAQUE_WHITE),
        ("OPAQUE_BLACK_UINT", 3),
        ("OPAQUE_WHITE_UINT", 4),
    ],
};

pub(crate) const ANISOTROPIC: u32 = 0x55;

const INTERPOLATION: Words = Words {
    what: "a filter",
    prefix: "",
    values: &[
        ("MIN_MAG_MIP_POINT", 0x0),
        ("MIN_MAG_POINT_MIP_LINEAR", 0x1),
        ("MIN_POINT_MAG_LINEAR_MIP_POINT", 0x4),
        ("MIN_POINT_MAG_MIP_LINEAR", 0x5),
        ("MIN_LINEAR_MAG_MIP_POINT", 0x10),
        ("MIN_LINEAR_MAG_POINT_MIP_LINEAR", 0x11),
        ("MIN_MAG_LINEAR_MIP_POINT", 0x14),
        ("MIN_MAG_MIP_LINEAR", 0x15),
        ("ANISOTROPIC", ANISOTROPIC),
    ],
};

/// A filter's name is a reduction and then a way to interpolate, and its number the sum of theirs.
const REDUCTIONS: [(&str, u32); 4] =
    [("FILTER_", 0), ("FILTER_COMPARISON_", 0x80), ("FILTER_MINIMUM_", 0x100), ("FILTER_MAXIMUM_", 0x180)];

pub(crate) fn filter_name(value: u32) -> Option<String> {
    REDUCTIONS
        .iter()
        .find_map(|(prefix, reduction)| Some(format!("{prefix}{}", INTERPOLATION.name(value ^ reduction)?)))
}

pub(crate) fn filter(word: &str) -> Option<u32> {
    REDUCTIONS.iter().find_map(|(prefix, reduction)| Some(reduction | INTERPOLATION.find(strip_prefix(word, prefix)?)?))
}
