//! The pixels of what `hlsl-run` draws.

use crate::support::Folder;
use hlsl_runner::Picture;

const TRIANGLE: &str = include_str!("../../../../examples/triangle.hlsl");
const DRAW: &str = "hlsl-run --vertex vertex -E pixel --png triangle.png triangle.hlsl";

/// What the example must give at the centre of a pixel, unless that is so near an edge that devices may differ.
fn triangle_at(column: usize, row: usize) -> Option<[f32; 4]> {
    let (x, y) = ((column as f32 + 0.5) / 160.0 - 1.0, 1.0 - (row as f32 + 0.5) / 140.0);
    let top = (y + 0.9) / 1.8;
    let weights = [top, (1.0 - top + x / 0.9) / 2.0, (1.0 - top - x / 0.9) / 2.0];
    if weights.iter().any(|&weight| weight < -0.002) {
        return Some([0.0; 4]);
    }
    let mix = |corners: [f32; 3]| corners.iter().zip(weights).map(|(corner, weight)| corner * weight).sum::<f32>();
    let texel = [2.0 * mix([2.0, 4.0, 0.0]), 2.0 * mix([0.0, 4.0, 4.0])];
    let is_clear =
        weights.iter().all(|&weight| weight > 0.002) && texel.iter().all(|at| (at - at.round()).abs() > 0.02);
    let tile = if (texel[0] as u32 + texel[1] as u32).is_multiple_of(2) { 255.0 } else { 128.0 };
    let [red, green, blue] = [[1.0, 0.2, 0.3], [0.3, 1.0, 0.4], [0.2, 0.3, 1.0]].map(|corners| tile * mix(corners));
    is_clear.then_some([red, green, blue, 255.0])
}

fn assert_is_the_triangle(file: &[u8]) {
    let picture = Picture::from_png(file).unwrap();
    assert_eq!(picture.size(), [320, 280]);
    let mut compared = 0;
    for (index, pixel) in picture.pixels().iter().enumerate() {
        let Some(expected) = triangle_at(index % 320, index / 320) else { continue };
        let is_near = pixel.iter().zip(expected).all(|(&actual, expected)| (f32::from(actual) - expected).abs() <= 1.5);
        assert!(is_near, "pixel {}, {} is {pixel:?}, not {expected:?}", index % 320, index / 320);
        compared += 1;
    }
    assert!(compared > 320 * 280 * 9 / 10);
}

#[test]
fn the_example_draws_its_textured_triangle() {
    let folder = Folder::new();
    folder.write("triangle.hlsl", TRIANGLE);
    assert!(folder.succeed(DRAW).is_empty());
    assert_is_the_triangle(&folder.read("triangle.png"));
}

#[test]
fn the_picture_in_the_docs_is_the_example() {
    assert_is_the_triangle(include_bytes!("../../../../docs/triangle.png"));
}

#[test]
fn a_picture_can_be_a_texture() {
    let folder = Folder::new();
    folder.write("in.png", include_bytes!("../../../../docs/triangle.png"));
    folder.write(
        "copy.hlsl",
        "// hlsl-run: screen 320x280\nTexture2D In; SamplerState Point;\n\
         float4 main(float2 at : TEXCOORD0) : SV_Target { return In.Sample(Point, at); }",
    );
    folder.succeed("hlsl-run --texture In=in.png --png copy.png copy.hlsl");
    assert_is_the_triangle(&folder.read("copy.png"));
    let errors = folder.fail("hlsl-run --texture In=copy.hlsl --png out copy.hlsl");
    assert!(errors.starts_with("hlsl-run: error: cannot read 'copy.hlsl': not a readable PNG"), "{errors}");
    assert_eq!(
        folder.fail("hlsl-run --texture Point=in.png --texture In=in.png --png out copy.hlsl"),
        "hlsl-run: error: 'Point' is not a 2D texture of floats, so it takes no picture\n"
    );
}
