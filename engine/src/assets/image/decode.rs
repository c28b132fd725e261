//! Decodes PNG and JPEG files to RGBA. An error here is only the reason: the caller adds the file's name.

use std::fmt::Display;
use std::io::Cursor;

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::Image;
use super::orientation::upright;
use crate::assets::foreign::refuse_foreign;

pub(super) fn decode(bytes: &[u8], max_side: u32) -> Result<Image, String> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => decode_png(bytes, max_side),
        [0xff, 0xd8, ..] => decode_jpeg(bytes, max_side),
        [] => Err("the file is empty".into()),
        _ => refuse_foreign(bytes, "PNG or JPEG").and(Err("it is not a PNG or JPEG image".into())),
    }
}

fn decode_png(bytes: &[u8], max_side: u32) -> Result<Image, String> {
    let damaged = |error| damaged("PNG", error);
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    check_size(width, height, max_side)?;

    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut samples = vec![0; reader.output_buffer_size().ok_or("it is too large for memory")?];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    reader.finish().map_err(damaged)?;
    samples.truncate(frame.buffer_size());
    let image = expand(width, height, samples, frame.color_type.samples())?;
    Ok(upright(image, reader.info().exif_metadata.as_deref()))
}

fn decode_jpeg(bytes: &[u8], max_side: u32) -> Result<Image, String> {
    let damaged = |error| damaged("JPEG", error);
    // Read the headers leniently, since some programs put padding between them. The size limit is checked by our own
    // code.
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(u16::MAX.into())
        .set_max_height(u16::MAX.into())
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().ok_or("the JPEG has no size")?;
    let (width, height) = (width as u32, height as u32);
    check_size(width, height, max_side)?;

    // Decode the pixels strictly. Otherwise the decoder would fill in missing ones, and report no error.
    decoder.set_options(options.set_strict_mode(true));
    let image = expand(width, height, decoder.decode().map_err(damaged)?, 3)?;
    Ok(upright(image, decoder.exif().map(Vec::as_slice)))
}

fn damaged(format: &str, error: impl Display) -> String {
    format!("the {format} is cut off, damaged or of an unsupported kind ({})", error.to_string().trim())
}

fn check_size(width: u32, height: u32, max_side: u32) -> Result<(), String> {
    if [width, height].iter().all(|side| (1..=max_side).contains(side)) {
        return Ok(());
    }
    Err(format!("it is {width}x{height} pixels, but a side must be 1 to {max_side}"))
}

fn expand(width: u32, height: u32, samples: Vec<u8>, channels: usize) -> Result<Image, String> {
    fn each<const N: usize>(samples: &[u8], to_rgba: impl Fn([u8; N]) -> [u8; 4]) -> Vec<u8> {
        samples.as_chunks().0.iter().copied().map(to_rgba).collect::<Vec<_>>().into_flattened()
    }
    let pixels = match channels {
        1 => each(&samples, |[grey]| [grey, grey, grey, 255]),
        2 => each(&samples, |[grey, a]| [grey, grey, grey, a]),
        3 => each(&samples, |[r, g, b]| [r, g, b, 255]),
        _ => samples,
    };
    Image::new(width, height, pixels).map_err(|error| error.to_string())
}
