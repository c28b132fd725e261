"""usage: gallery.py PAGEFLIP. Makes the crate in this folder run whichever example its URL's fragment names."""

import re
import shutil
import sys
from pathlib import Path

engine = Path(sys.argv[1], "engine")
shutil.copytree(engine / "examples/assets", "examples/assets")
shutil.copytree(engine / "examples", "src", ignore=shutil.ignore_patterns("assets", "*_bench.rs"), dirs_exist_ok=True)
for main in Path("src").glob("*/main.rs"):
    main.rename(main.with_name("mod.rs"))
Path("src/main.rs").unlink()
names = sorted(path.stem for path in Path("src").iterdir())
for source in Path("src").rglob("*.rs"):
    source.write_text(re.sub(r"^fn main", "pub fn main", source.read_text(), flags=re.MULTILINE))

modules = "".join(f"mod {name};\n" for name in names)
arms = "".join(f'"#{name}" => {name}::main().unwrap(),\n' for name in names)
fragment = "web_sys::window().unwrap().location().hash().unwrap().as_str()"
Path("src/main.rs").write_text(f"{modules}fn main() {{ match {fragment} {{\n{arms}_ => unreachable!() }} }}")
Path("assets/examples.txt").write_text("\n".join(names))

needed = (engine / "Cargo.toml").read_text().split("[dev-dependencies]\n")[1].split("\n\n")[0]
needed = re.sub(r"^(\S+)\.workspace = true", r'\1 = { version = "*", default-features = false }', needed, flags=re.MULTILINE)
manifest = Path("Cargo.toml")
manifest.write_text(manifest.read_text().replace("[dependencies]\n", f'[dependencies]\nweb-sys = "0.3"\nlog = "0.4"\n{needed}\n'))
