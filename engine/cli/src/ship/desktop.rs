//! Lays a game out as its system expects.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use editpe::constants::IMAGE_SUBSYSTEM_WINDOWS_GUI;
use image::imageops::FilterType;
use image::{DynamicImage, ImageFormat};

use crate::cargo::Built;
use crate::{Result, assets, at};

const ICON: &str = "assets/icon.png";
const ICON_SIDE: u32 = 512;

/// Returns the program's path below `folder`.
pub(super) fn assemble(built: &Built, folder: &Path) -> Result<String> {
    let name = &built.name;
    let mut executable = fs::read(&built.program).map_err(at(&built.program))?;
    let (program, resources) = if built.target.contains("windows") {
        executable = for_windows(&executable, icon(&built.package)?).map_err(at(&built.program))?;
        (format!("{name}.exe"), folder.to_owned())
    } else if built.target.contains("darwin") {
        let contents = folder.join(format!("{name}.app/Contents"));
        write(&contents.join("Info.plist"), property_list(built).as_bytes())?;
        if let Some(icon) = icon(&built.package)? {
            write(&contents.join("Resources/icon.icns"), &icns(&icon)?)?;
        }
        (format!("{name}.app/Contents/MacOS/{name}"), contents.join("Resources"))
    } else {
        (name.clone(), folder.to_owned())
    };
    write(&folder.join(&program), &executable)?;
    assets::copy(built, &resources)?;
    tell_of_embedded(built, &executable)?;
    Ok(program)
}

/// They cannot simply be left out, since the game may load them by their paths as well.
fn tell_of_embedded(built: &Built, executable: &[u8]) -> Result {
    let mut assets = assets::list(built)?;
    assets.retain(|asset| asset.name != ICON && asset.length < executable.len() as u64);
    let mut twice = Vec::new();
    // A few at a time, since all of a game's assets need not fit in memory.
    for some in assets.chunks(256) {
        let contents = some.iter().map(|asset| fs::read(&asset.path)).collect::<std::io::Result<Vec<_>>>()?;
        let starts = assets::find_embedded(executable, &contents)?;
        twice.extend(some.iter().zip(starts).filter_map(|(asset, start)| start.map(|_| asset.name.as_str())));
    }
    if !twice.is_empty() {
        let twice = twice.join(", ");
        println!(
            "These are also built into the program; `exclude` those that it never loads by path: {twice}"
        );
    }
    Ok(())
}

fn write(path: &Path, bytes: &[u8]) -> Result {
    Ok(fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(path, bytes)).map_err(at(path))?)
}

/// A square, with the picture in its middle.
fn icon(package: &Path) -> Result<Option<DynamicImage>> {
    let path = package.join(ICON);
    if !path.exists() {
        println!("The game has the system's plain icon, since there is no {ICON}.");
        return Ok(None);
    }
    let picture = image::open(&path).map_err(at(&path))?;
    // A small one is pixel art.
    let filter = if picture.width().max(picture.height()) <= 64 {
        FilterType::Nearest
    } else {
        FilterType::CatmullRom
    };
    let (picture, mut square) =
        (picture.resize(ICON_SIDE, ICON_SIDE, filter), DynamicImage::new_rgba8(ICON_SIDE, ICON_SIDE));
    let [x, y] =
        [picture.width(), picture.height()].map(|side| i64::from(ICON_SIDE.saturating_sub(side) / 2));
    image::imageops::replace(&mut square, &picture, x, y);
    Ok(Some(square))
}

/// With the icon, and with no console.
fn for_windows(executable: &[u8], icon: Option<DynamicImage>) -> Result<Vec<u8>> {
    let mut program = editpe::Image::parse(executable)?;
    program.set_subsystem(IMAGE_SUBSYSTEM_WINDOWS_GUI);
    if let Some(icon) = icon {
        let mut resources = program.resource_directory().cloned().unwrap_or_default();
        resources.set_main_icon(icon)?;
        program.set_resource_directory(resources)?;
    }
    Ok(program.data().into())
}

/// The file and its one picture each start with a tag and a length that counts those 8 bytes too.
fn icns(icon: &DynamicImage) -> Result<Vec<u8>> {
    let mut png = Vec::new();
    icon.write_to(Cursor::new(&mut png), ImageFormat::Png)?;
    let tagged = |tag: &[u8], body: &[u8]| [tag, &(body.len() as u32 + 8).to_be_bytes(), body].concat();
    // `ic09` is a PNG of 512×512.
    Ok(tagged(b"icns", &tagged(b"ic09", &png)))
}

fn property_list(Built { name, version, .. }: &Built) -> String {
    let identifier = format!("game.pageflip.{}", name.replace(|c: char| !c.is_ascii_alphanumeric(), "-"));
    let strings = [
        ("Executable", name.as_str()),
        ("IconFile", "icon.icns"),
        ("Identifier", &identifier),
        ("Name", name),
        ("PackageType", "APPL"),
        ("ShortVersionString", version),
    ];
    let entry = |(key, value): (&str, &str)| {
        format!(
            "<key>CFBundle{key}</key><string>{}</string>\n",
            value.replace('&', "&amp;").replace('<', "&lt;")
        )
    };
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\"><dict>\n{}\
         <key>NSHighResolutionCapable</key><true/>\n</dict></plist>\n",
        strings.map(entry).concat()
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ship::archive::pack;

    #[test]
    fn a_mac_gets_a_bundle_whose_program_can_be_run() {
        let root = tempfile::tempdir().unwrap();
        let at = |path: &str| root.path().join(path);
        write(&at("program"), b"code").unwrap();
        write(&at("assets/levels/1.txt"), b"#").unwrap();
        image::RgbaImage::from_pixel(32, 16, [255, 0, 0, 255].into()).save(at(ICON)).unwrap();
        let built = Built {
            name: "my_game".into(),
            version: "1.2.0".into(),
            program: at("program"),
            package: root.path().into(),
            target: "aarch64-apple-darwin".into(),
            ..Built::default()
        };
        let program = assemble(&built, &at("out")).unwrap();
        pack(&at("out"), Some(&program), &at("game.zip")).unwrap();

        let mut zip = zip::ZipArchive::new(fs::File::open(at("game.zip")).unwrap()).unwrap();
        let mut file = |name: &str| {
            let mut file = zip.by_name(&format!("my_game.app/Contents/{name}")).unwrap();
            let mut bytes = Vec::new();
            assert!(file.last_modified().unwrap().year() >= 2026);
            std::io::copy(&mut file, &mut bytes).unwrap();
            (file.unix_mode().unwrap() & 0o777, bytes)
        };
        assert_eq!(file("MacOS/my_game"), (0o755, b"code".into()));
        assert_eq!(file("Resources/assets/levels/1.txt"), (0o644, b"#".into()));
        let list = String::from_utf8(file("Info.plist").1).unwrap();
        assert!(
            list.contains("Executable</key><string>my_game<") && list.contains("pageflip.my-game<"),
            "{list}"
        );
        let icns = file("Resources/icon.icns").1;
        assert_eq!(icns[..12], [&b"icns"[..], &(icns.len() as u32).to_be_bytes(), b"ic09"].concat());
        let icon = image::load_from_memory(&icns[16..]).unwrap().into_rgba8();
        assert_eq!(
            (icon.dimensions(), icon[(0, 127)].0, icon[(0, 128)].0),
            ((512, 512), [0; 4], [255, 0, 0, 255])
        );
    }
}
