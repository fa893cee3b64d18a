//! `HRESULT`.

/// What a method returns to the host.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Status(u32);

/// An error is any status but `S_OK`.
pub type Result<T = ()> = std::result::Result<T, Status>;

impl Status {
    pub const OK: Self = Self(0);
    pub const FALSE: Self = Self(1);
    pub const NOT_IMPLEMENTED: Self = Self(0x8000_4001);
    pub const NO_INTERFACE: Self = Self(0x8000_4002);
    pub const NULL_POINTER: Self = Self(0x8000_4003);
    pub const FAILED: Self = Self(0x8000_4005);
    pub const OUT_OF_BOUNDS: Self = Self(0x8000_000b);
    pub const UNEXPECTED: Self = Self(0x8000_ffff);
    pub const UNKNOWN_CLASS: Self = Self(0x8004_0154);
    pub const FILE_NOT_FOUND: Self = Self(0x8007_0002);
    pub const ACCESS_DENIED: Self = Self(0x8007_0005);
    pub const OUT_OF_MEMORY: Self = Self(0x8007_000e);
    pub const INVALID_ARGUMENT: Self = Self(0x8007_0057);
    pub const NOT_LOADED: Self = Self(0x8007_139f);
    /// DXC takes the number of `ERROR_NOT_FOUND` from `errno` outside Windows.
    pub const NOT_FOUND: Self = Self(if cfg!(windows) { 0x8007_0490 } else { 0x8007_005f });
    pub const INVALID_MODULE: Self = Self(0x80aa_0009);
    pub const BAD_ENCODING: Self = Self(0x80aa_000c);
    pub const INVALID_CONTAINER: Self = Self(0x80aa_000d);
    pub const DUPLICATE_PART: Self = Self(0x80aa_0011);
    pub const MISSING_PART: Self = Self(0x80aa_0012);
    pub const WRONG_ROOT_SIGNATURE: Self = Self(0x80aa_0014);

    /// `SUCCEEDED`, for the status of a call to the host.
    pub fn result(self) -> Result {
        if self.0.cast_signed() < 0 { Err(self) } else { Ok(()) }
    }
}
