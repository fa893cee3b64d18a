const DXIL: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/tint.dxil"));
const SPIRV: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/tint.spirv"));

fn main() {
    println!("{} bytes of DXIL and {} of SPIR-V", DXIL.len(), SPIRV.len());
}
