use png::{BitDepth, ColorType};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// All but the last show the 19x13 picture of `quadrants.png`; `fixtures/generate` makes them.
const FIXTURES: [&str; 9] = [
    "quadrants.png",
    "interlaced.png",
    "interlaced-palette.png",
    "baseline.jpg",
    "subsampled.jpg",
    "progressive.jpg",
    "cmyk.jpg",
    "cmyk-progressive.jpg",
    "grey.jpg",
];

fn fixture(name: &str) -> Vec<u8> {
    Asset::from(format!("src/assets/fixtures/{name}")).read().unwrap().into_owned()
}

/// The extension is wrong for every format.
fn load(bytes: &[u8]) -> Result<Image> {
    Image::load(Asset::from_bytes("ship.TGA", bytes.to_vec()))
}

#[track_caller]
fn assert_refused(result: Result<Image>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.starts_with("ship.TGA: ") && message.contains(words), "{message}");
}

/// Clockwise from the top left: `r`ed, `g`reen, `w`hite and `b`lue as stored.
fn corners(image: &Image) -> String {
    let (right, bottom) = (image.width - 1, image.height - 1);
    let letter = |(x, y)| match image.pixel(x, y).unwrap() {
        [235..=255, 0..20, 0..20, 255] => 'r',
        [0..20, 235..=255, 0..20, 255] => 'g',
        [0..20, 0..20, 235..=255, 255] => 'b',
        [235..=255, 235..=255, 235..=255, 255] => 'w',
        other => panic!("{other:?} at {x}, {y}"),
    };
    [(0, 0), (right, 0), (right, bottom), (0, bottom)].map(letter).iter().collect()
}

fn with_exif(exif: &[u8]) -> Vec<u8> {
    let jpeg = fixture("baseline.jpg");
    let length = (exif.len() as u16 + 8).to_be_bytes();
    [&jpeg[..2], b"\xff\xe1", &length, b"Exif\0\0", exif, &jpeg[2..]].concat()
}

/// Two entries, of which the orientation is the second.
fn exif(orientation: u8) -> [Vec<u8>; 2] {
    let little = b"II*\0\x08\0\0\0\x02\0\0\x01\x03\0\x01\0\0\0\x03\0\0\0\x12\x01\x03\0\x01\0\0\0";
    let big = b"MM\0*\0\0\0\x08\0\x02\x01\0\0\x03\0\0\0\x01\0\x03\0\0\x01\x12\0\x03\0\0\0\x01\0";
    [[&little[..], &[orientation], &[0; 7]].concat(), [&big[..], &[orientation], &[0; 6]].concat()]
}

#[test]
fn every_way_to_save_a_picture_gives_that_picture() {
    for name in &FIXTURES[..8] {
        let image = load(&fixture(name)).unwrap();
        assert_eq!((image.width, image.height, corners(&image).as_str()), (19, 13, "rgwb"), "{name}");
    }
    for name in ["interlaced.png", "interlaced-palette.png"] {
        assert_eq!(load(&fixture(name)).unwrap(), load(&fixture("quadrants.png")).unwrap(), "{name}");
    }
    let grey = load(&fixture("grey.jpg")).unwrap();
    assert!(grey.rgba().iter().all(|&[r, g, b, a]| r == g && g == b && a == 255));
    assert!(grey.pixel(0, 12).unwrap()[0] < 40 && grey.pixel(18, 12).unwrap()[0] > 245);
}

#[test]
fn every_exif_orientation_is_turned_upright_in_both_byte_orders() {
    let wanted = ["rgwb", "rgwb", "grbw", "wbrg", "bwgr", "rbwg", "brgw", "wgrb", "gwbr", "rgwb"];
    for (orientation, wanted) in (0..).zip(wanted) {
        for exif in exif(orientation) {
            let image = load(&with_exif(&exif)).unwrap();
            let width = if (5..=8).contains(&orientation) { 13 } else { 19 };
            assert_eq!((image.width, corners(&image).as_str()), (width, wanted), "{orientation}");
        }
    }
}

#[test]
fn cut_off_exif_leaves_the_picture_as_stored() {
    for exif in exif(6) {
        for length in 0..30 {
            assert_eq!(corners(&load(&with_exif(&exif[..length])).unwrap()), "rgwb");
        }
    }
}

#[test]
fn a_file_cut_off_anywhere_is_an_error_unless_every_pixel_is_there() {
    for name in FIXTURES {
        let bytes = fixture(name);
        let whole = load(&bytes).unwrap();
        for length in 4..bytes.len() {
            match load(&bytes[..length]) {
                Ok(image) => assert!(image == whole && length >= bytes.len() - 2, "{name} at {length}"),
                error => assert_refused(error, "cut off"),
            }
        }
    }
}

#[test]
fn padding_between_a_jpegs_headers_and_data_after_its_end_are_skipped() {
    let jpeg = fixture("baseline.jpg");
    let table = jpeg.windows(2).position(|marker| marker == b"\xff\xdb").unwrap();
    let padded = [&jpeg[..table], &[0; 5], &jpeg[table..], b"a phone's video"].concat();
    assert_eq!(load(&padded).unwrap(), load(&jpeg).unwrap());
}

#[test]
fn other_formats_are_named() {
    assert_refused(load(b"GIF89a\x01\0"), "GIF");
    assert_refused(load(b"RIFF\x24\0\0\0WEBPVP8 "), "WebP");
    assert_refused(load(b"BM\x3a\0\0\0"), "BMP");
    assert_refused(load(b"version https://git-lfs.github.com/spec/v1\n"), "git lfs pull");
    assert_refused(load(b"<html>"), "not a PNG or JPEG");
    assert_refused(load(b""), "empty");
}

#[test]
fn an_image_that_is_too_large_is_refused_from_its_header() {
    for name in FIXTURES {
        let asset = Asset::from_bytes("ship.TGA", fixture(name));
        assert!(Image::load_within(&asset, 19).is_ok());
        assert_refused(Image::load_within(&asset, 18), "19x13 pixels, but a side must be 1 to 18");
    }
    let mut header = Vec::new();
    drop(png::Encoder::new(&mut header, 1, 2_000_000_000).write_header().unwrap());
    assert_refused(load(&header), "1x2000000000");

    let mut jpeg = fixture("baseline.jpg");
    let frame = jpeg.windows(2).position(|marker| marker == b"\xff\xc0").unwrap();
    jpeg[frame + 5..frame + 9].fill(0xf0);
    assert_refused(load(&jpeg), "61680x61680");
}

#[test]
fn new_checks_the_size_and_the_length() {
    for (width, height, length) in [(0, 1, 0), (1, 0, 0), (2, 2, 12), (1, 1, 5), (u32::MAX, u32::MAX, 4)] {
        assert!(matches!(Image::new(width, height, vec![0; length]), Err(Error::Invalid { .. })));
    }
    let image = Image::new(2, 2, (0..16).collect()).unwrap();
    assert_eq!([image.pixel(0, 1), image.pixel(2, 0), image.pixel(0, 2)], [Some([8, 9, 10, 11]), None, None]);
}

#[test]
fn a_saved_png_loads_back_and_a_failed_save_names_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("new/écran 1.png");
    let image = Image::new(3, 5, (0..60).collect()).unwrap();
    image.save_png(&file).unwrap();
    assert_eq!(Image::load(&file).unwrap(), image);
    assert!(image.save_png(file.join("under.png")).unwrap_err().to_string().contains("under.png"));
}

/// A PNG of one colour type and depth with random samples, and the pixels that it stands for.
fn random_png(color: ColorType, depth: u8, transparency: bool, width: u32, seed: u64) -> (Vec<u8>, Vec<u8>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let max = (1_u32 << depth) - 1;
    let samples: Vec<_> = (0..width as usize * 3 * color.samples()).map(|_| random.u32(..=max)).collect();
    let palette: Vec<[u8; 4]> = (0..=max.min(255)).map(|_| random.u32(..).to_le_bytes()).collect();
    let key = &samples[..color.samples()];

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, 3);
    encoder.set_color(color);
    encoder.set_depth(BitDepth::from_u8(depth).unwrap());
    if color == ColorType::Indexed {
        encoder.set_palette(palette.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<_>>());
    }
    if transparency {
        encoder.set_trns::<Vec<_>>(match color {
            ColorType::Indexed => palette.iter().map(|entry| entry[3]).collect(),
            _ => key.iter().flat_map(|&sample| (sample as u16).to_be_bytes()).collect(),
        });
    }
    let mut packed = Vec::new();
    for row in samples.chunks(samples.len() / 3) {
        let bits = row.iter().flat_map(|sample| (0..depth).rev().map(move |bit| (sample >> bit & 1) as u8));
        let byte = |bits: &[u8]| bits.iter().enumerate().map(|(index, bit)| bit << (7 - index)).sum::<u8>();
        packed.extend(bits.collect::<Vec<_>>().chunks(8).map(byte));
    }
    encoder.write_header().unwrap().write_image_data(&packed).unwrap();

    let pixels = samples.chunks(color.samples()).flat_map(|pixel| {
        let byte = |sample: u32| if depth == 16 { sample >> 8 } else { sample * 255 / max } as u8;
        let alpha = if transparency && pixel == key { 0 } else { max };
        match *pixel {
            [index] if color == ColorType::Indexed => {
                let [r, g, b, a] = palette[index as usize];
                [r, g, b, if transparency { a } else { 255 }]
            }
            [grey] => [grey, grey, grey, alpha].map(byte),
            [grey, a] => [grey, grey, grey, a].map(byte),
            [r, g, b] => [r, g, b, alpha].map(byte),
            _ => [0, 1, 2, 3].map(|channel| byte(pixel[channel])),
        }
    });
    (bytes, pixels.collect())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(32) })]

    #[test]
    fn every_png_colour_type_and_depth_is_read(width in 1..20_u32, seed: u64, transparency: bool) {
        for (color, depths, transparency) in [
            (ColorType::Grayscale, &[1, 2, 4, 8, 16][..], transparency),
            (ColorType::Indexed, &[1, 2, 4, 8], transparency),
            (ColorType::Rgb, &[8, 16], transparency),
            (ColorType::GrayscaleAlpha, &[8, 16], false),
            (ColorType::Rgba, &[8, 16], false),
        ] {
            for &depth in depths {
                let (bytes, pixels) = random_png(color, depth, transparency, width, seed);
                prop_assert_eq!(load(&bytes).unwrap().pixels, pixels, "{:?} {}", color, depth);
            }
        }
    }

    #[test]
    fn a_damaged_file_never_panics_and_a_damaged_png_is_never_misread(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        for name in FIXTURES {
            let bytes = fixture(name);
            for _ in 0..20 {
                let mut damaged = bytes.clone();
                damaged[random.usize(..bytes.len())] ^= random.u8(1..);
                match Image::load_within(&Asset::from_bytes("ship.TGA", damaged), 256) {
                    Ok(image) => prop_assert!(name.ends_with("jpg") || image == load(&bytes).unwrap()),
                    error => assert_refused(error, ""),
                }
            }
        }
    }
}
