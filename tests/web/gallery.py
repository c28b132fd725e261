"""usage: gallery.py PAGEFLIP. Makes the crate in this folder run whichever example its URL's fragment names."""

import json
import re
import shutil
import sys
import tomllib
from pathlib import Path

engine = Path(sys.argv[1], "engine")
shutil.copytree(engine / "examples/assets", "examples/assets")
shutil.copytree(engine / "examples", "src", ignore=shutil.ignore_patterns("assets"), dirs_exist_ok=True)
for main in Path("src").glob("*/main.rs"):
    name = main.parent.name
    main.rename(main.with_name("mod.rs"))
    if (own := engine / "examples" / name / "assets").exists():
        shutil.copytree(own, Path("assets", name))
    for source in main.parent.rglob("*.rs"):
        text = source.read_text().replace("crate::", f"crate::{name}::")
        source.write_text(text.replace(f"examples/{name}/assets", f"assets/{name}"))
Path("src/main.rs").unlink()
names = sorted(path.stem for path in Path("src").iterdir())
for source in Path("src").rglob("*.rs"):
    source.write_text(re.sub(r"^fn main", "pub fn main", source.read_text(), flags=re.MULTILINE))

modules = "".join(f"mod {name};\n" for name in names)
arms = "".join(f'"#{name}" => {name}::main().unwrap(),\n' for name in names)
fragment = "web_sys::window().unwrap().location().hash().unwrap().as_str()"
Path("src/main.rs").write_text(f"{modules}fn main() {{ match {fragment} {{\n{arms}_ => unreachable!() }} }}")
Path("assets/examples.txt").write_text("\n".join(names))

manifest = Path("Cargo.toml")
shared = tomllib.loads(Path(sys.argv[1], "Cargo.toml").read_text())["workspace"]["dependencies"]
engines = tomllib.loads((engine / "Cargo.toml").read_text())
# An example may name the engine's own dependencies too.
code = "".join(source.read_text() for source in Path("src").rglob("*.rs"))
needed = {name: keys for name, keys in engines["dependencies"].items() if f" {name}::" in code} | engines["dev-dependencies"]
features = [f"engine/{feature}" for feature in needed.pop("engine", {}).get("features", [])]
tables = f"\n[features]\ndefault = {json.dumps(features)}\n"
for name, keys in ({"web-sys": "0.3"} | needed).items():
    keys = shared[name] if "workspace" in keys else keys
    if name not in tomllib.loads(manifest.read_text())["dependencies"]:
        # JSON's values are TOML's too.
        pairs = ({"version": keys} if isinstance(keys, str) else keys).items()
        tables += f"\n[dependencies.{name}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in pairs)
manifest.write_text(manifest.read_text() + tables)
