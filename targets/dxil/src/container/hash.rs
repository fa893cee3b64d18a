//! The container's two digests. Both are MD5's rounds; the checksum pads its input in a way of its own, for which
//! the MD5 crates have no room.

const BLOCK: usize = 64;
const INITIAL_STATE: [u32; 4] = [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476];
const SHIFTS: [[u32; 4]; 4] = [[7, 12, 17, 22], [5, 9, 14, 20], [4, 11, 16, 23], [6, 10, 15, 21]];
const SINES: [u32; 64] = [
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501, 0x698098d8,
    0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821, 0xf61e2562, 0xc040b340,
    0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8, 0x21e1cde6, 0xc33707d6, 0xf4d50d87,
    0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a, 0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c,
    0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70, 0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039,
    0xe6db99e5, 0x1fa27cf8, 0xc4ac5665, 0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92,
    0xffeff47d, 0x85845dd1, 0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb,
    0xeb86d391,
];

/// Plain MD5, which names a program in the `HASH` part.
pub(crate) fn md5(data: &[u8]) -> [u8; 16] {
    digest(data, |tail| {
        tail.resize((tail.len() + 8).next_multiple_of(BLOCK) - 8, 0);
        tail.extend((data.len() as u64 * 8).to_le_bytes());
    })
}

/// The checksum that Direct3D asks of a container. Its last block starts with the bit count and ends with twice the
/// byte count plus one.
pub(super) fn checksum(data: &[u8]) -> [u8; 16] {
    digest(data, |tail| {
        let last_block = if tail.len() > BLOCK - 8 { BLOCK } else { 0 };
        tail.resize(last_block + BLOCK - 8, 0);
        let length = data.len() as u32;
        tail.splice(last_block..last_block, length.wrapping_mul(8).to_le_bytes());
        tail.extend((length.wrapping_mul(2) | 1).to_le_bytes());
    })
}

/// `pad` makes whole blocks of the bytes that are left over and the end mark.
fn digest(data: &[u8], pad: impl FnOnce(&mut Vec<u8>)) -> [u8; 16] {
    let (blocks, rest) = data.as_chunks::<BLOCK>();
    let mut tail = [rest, &[0x80]].concat();
    pad(&mut tail);
    let state = blocks.iter().chain(tail.as_chunks::<BLOCK>().0).fold(INITIAL_STATE, compress);
    std::array::from_fn(|index| state[index / 4].to_le_bytes()[index % 4])
}

fn compress(state: [u32; 4], block: &[u8; BLOCK]) -> [u32; 4] {
    let words = block.as_chunks::<4>().0;
    let [mut a, mut b, mut c, mut d] = state;
    for (round, shifts) in SHIFTS.iter().enumerate() {
        for step in 0..16 {
            let (mixed, word) = match round {
                0 => (b & c | !b & d, step),
                1 => (b & d | c & !d, 5 * step + 1),
                2 => (b ^ c ^ d, 3 * step + 5),
                _ => (c ^ (b | !d), 7 * step),
            };
            let word = u32::from_le_bytes(words[word % 16]);
            let sum = a.wrapping_add(mixed).wrapping_add(word).wrapping_add(SINES[16 * round + step]);
            (a, b, c, d) = (d, b.wrapping_add(sum.rotate_left(shifts[step % 4])), b, c);
        }
    }
    let mixed = [a, b, c, d];
    std::array::from_fn(|index| state[index].wrapping_add(mixed[index]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn md5_gives_the_digests_of_rfc_1321() {
        assert_eq!(u128::from_be_bytes(md5(b"abc")), 0x900150983cd24fb0d6963f7d28e17f72);
        assert_eq!(u128::from_be_bytes(md5(&b"1234567890".repeat(8))), 0x57edf4a22be3c955ac49da2e2107b67a);
    }

    #[test]
    fn the_checksum_takes_another_block_when_the_counts_do_not_fit() {
        assert_eq!(u128::from_be_bytes(checksum(&[7; 55])), 0x9859b4e0951edb48bcc1c69f5de0ff83);
        assert_eq!(u128::from_be_bytes(checksum(&[7; 56])), 0x138fb67f48a9a40879e36df86aac15e8);
        assert_eq!(u128::from_be_bytes(checksum(&[7; 64])), 0x0a77f4dab093e37840c0dc44a9aa1a8f);
    }
}
