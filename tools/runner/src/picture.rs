//! Pictures, and their PNG files.

use crate::Error;
use png::{ColorType, Transformations};

/// Rows of pixels from the top, each with a byte of red, green, blue and alpha.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) pixels: Vec<u8>,
}

/// A small file can claim any size.
const MOST_PIXELS: u64 = 1 << 24;

impl Picture {
    /// The name of the same layout in a script.
    pub(crate) const FORMAT: &str = "rgba8";

    /// Reads a PNG of any colour type. Its values are taken as they are, with no conversion from sRGB.
    pub fn from_png(file: &[u8]) -> Result<Self, Error> {
        let malformed = |error: png::DecodingError| Error::new(format!("not a readable PNG ({error})"));
        let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
        decoder.set_transformations(Transformations::ALPHA | Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(malformed)?;
        let (width, height) = reader.info().size();
        let size = reader.output_buffer_size().filter(|_| u64::from(width) * u64::from(height) <= MOST_PIXELS);
        let mut pixels = vec![0; size.ok_or_else(|| Error::new(format!("{width}x{height} pixels are too many")))?];
        let frame = reader.next_frame(&mut pixels).map_err(malformed)?;
        pixels.truncate(frame.buffer_size());
        if frame.color_type == ColorType::GrayscaleAlpha {
            pixels = pixels.as_chunks().0.iter().flat_map(|&[gray, alpha]| [gray, gray, gray, alpha]).collect();
        }
        Ok(Self { width: frame.width, height: frame.height, pixels })
    }

    pub fn to_png(&self) -> Result<Vec<u8>, Error> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width, self.height);
        encoder.set_color(ColorType::Rgba);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(&self.pixels)?;
            writer.finish()
        });
        written.map_err(|error| Error::new(format!("cannot make a PNG ({error})")))?;
        Ok(file)
    }

    /// The width and the height.
    pub fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }

    pub fn pixels(&self) -> &[[u8; 4]] {
        self.pixels.as_chunks().0
    }
}
