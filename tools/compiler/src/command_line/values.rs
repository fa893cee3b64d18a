//! Readers for the values of flags. An error says what was expected.

use super::draft::Draft;
use hlsl_language::{BindingShift, DescriptorBinding, Keyword, RegisterBinding, RegisterClass, VulkanLayout};

type Read<T> = Result<T, String>;

/// Lets a row be one expression.
pub(super) fn store<T>(place: &mut T, value: T) -> Read<()> {
    *place = value;
    Ok(())
}

pub(super) fn name(place: &mut Option<String>, values: &[&str]) -> Read<()> {
    store(place, Some(values[0].to_owned()))
}

/// As in DXC, the scalar layout gives way to either of the others, whatever the order.
pub(super) fn layout(draft: &mut Draft, layout: VulkanLayout) -> Read<()> {
    let chosen = &mut draft.vulkan().layout;
    if layout != VulkanLayout::Scalar || *chosen == VulkanLayout::default() {
        *chosen = layout;
    }
    Ok(())
}

pub(super) fn append<T>(list: &mut Vec<T>, value: T) -> Read<()> {
    list.push(value);
    Ok(())
}

pub(super) fn keyword<K: Keyword>(text: &str) -> Read<K> {
    K::from_word(text).ok_or_else(|| format!("one of {}", K::WORDS.join(", ")))
}

pub(super) fn number(text: &str) -> Read<u32> {
    text.parse().map_err(|_| "a whole number that is not negative".to_owned())
}

/// What `-T` asks for.
#[derive(Clone, Copy)]
pub(super) enum Profile {
    Shader(hlsl_language::Profile),
    RootSignature(hlsl_language::RootSignatureVersion),
}

pub(super) fn profile(text: &str) -> Read<Profile> {
    let shader = hlsl_language::Profile::parse(text).map(Profile::Shader);
    shader.or(Keyword::from_word(text).map(Profile::RootSignature)).ok_or_else(|| "a profile such as cs_6_0".to_owned())
}

pub(super) fn extension(text: &str) -> Read<String> {
    let is_name = text.starts_with("SPV_") || text == "KHR";
    is_name.then(|| text.to_owned()).ok_or_else(|| "an extension such as SPV_KHR_multiview, or KHR".to_owned())
}

/// Groups between semicolons, each of them names between commas and perhaps `=FUNCTION`.
pub(super) fn exports(text: &str) -> Read<Vec<hlsl_language::Export>> {
    // A mangled name may be written with the escape that listings show before it.
    let name = |text: &str| text.trim_start_matches("\\01").trim_start_matches('\u{1}').to_owned();
    let mut exports = Vec::new();
    for group in text.split(';').filter(|group| !group.is_empty()) {
        let (names, function) =
            group.split_once('=').map_or((group, None), |(names, function)| (names, Some(function)));
        for exported in names.split(',') {
            let [exported, function] = [exported, function.unwrap_or(exported)].map(name);
            if exported.is_empty() || function.is_empty() {
                return Err("names of functions, such as 'a;b,c=d'".to_owned());
            }
            exports.push(hlsl_language::Export { name: exported, function });
        }
    }
    Ok(exports)
}

/// `NAME=TEXT`, or `NAME` for `NAME=1`.
pub(super) fn define(text: &str) -> Read<(String, String)> {
    let (name, replacement) = text.split_once('=').unwrap_or((text, "1"));
    if !name.starts_with(|first: char| first == '_' || first.is_ascii_alphabetic()) {
        return Err("a macro name".to_owned());
    }
    Ok((name.to_owned(), replacement.to_owned()))
}

/// What follows `-W`.
pub(super) fn warning(draft: &mut Draft, values: &[&str]) -> Read<()> {
    let warnings = &mut draft.command.settings.warnings;
    let (enable, name) = values[0].strip_prefix("no-").map_or((true, values[0]), |name| (false, name));
    if name == "error" {
        warnings.as_errors = enable;
    } else if let Some(name) = name.strip_prefix("error=") {
        warnings.errors.push((name.to_owned(), enable));
    } else {
        warnings.shown.push((name.to_owned(), enable));
    }
    Ok(())
}

/// `AMOUNT SPACE`, where the space may be `all`.
pub(super) fn shift(draft: &mut Draft, class: RegisterClass, values: &[&str]) -> Read<()> {
    let amount = number(values[0])?.try_into().map_err(|_| "a smaller amount".to_owned())?;
    let space = if values[1].eq_ignore_ascii_case("all") { None } else { Some(number(values[1])?) };
    let shifts = &mut draft.vulkan().shifts;
    if shifts.iter().any(|earlier| earlier.class == class && earlier.space.is_some() != space.is_some()) {
        return Err("either 'all' or single spaces for one register class".to_owned());
    }
    append(shifts, BindingShift { class, amount, space })
}

/// `BINDING SET`.
pub(super) fn descriptor(values: &[&str]) -> Read<DescriptorBinding> {
    Ok(DescriptorBinding { binding: number(values[0])?, set: number(values[1])? })
}

/// `REGISTER SPACE BINDING SET`.
pub(super) fn register_binding(values: &[&str]) -> Read<RegisterBinding> {
    let (class, register) = values[0]
        .split_at_checked(1)
        .and_then(|(class, number)| RegisterClass::from_word(&class.to_lowercase()).zip(number.parse().ok()))
        .ok_or_else(|| "a register such as t0".to_owned())?;
    Ok(RegisterBinding { class, register, space: number(values[1])?, descriptor: descriptor(&values[2..])? })
}

/// A number of bytes, which may end in `K`, `M` or `G`.
pub(super) fn size(text: &str) -> Read<u64> {
    let unit = ['K', 'M', 'G'].into_iter().zip(1..).find_map(|(unit, power)| Some((text.strip_suffix(unit)?, power)));
    let (digits, power) = unit.unwrap_or((text, 0));
    let bytes = digits.parse::<u64>().ok().and_then(|count| count.checked_mul(1 << (10 * power)));
    bytes.ok_or_else(|| "a size such as 500M or 2G".to_owned())
}

/// Words with commas between them. One that is repeated counts once.
pub(super) fn keywords<K: Keyword + Ord>(text: &str) -> Read<Vec<K>> {
    Ok(text.split(',').map(keyword).collect::<Read<std::collections::BTreeSet<K>>>()?.into_iter().collect())
}
