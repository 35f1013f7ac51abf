//! Picture files.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult};

/// A PNG, JPEG, GIF or WebP file, turned the way that it was taken.
pub fn picture_of(content: &[u8]) -> ImageResult<DynamicImage> {
    let mut decoder = ImageReader::new(Cursor::new(content))
        .with_guessed_format()?
        .into_decoder()?;
    image::Limits::default().reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}
