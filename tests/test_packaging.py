import shutil
import subprocess
import sys
import zipfile

PACKAGES = {"fewest": "fewest", "models": "fewest/models", "runners": "fewest/runners"}


def test_the_wheel_holds_every_source_file_and_works_outside_the_checkout(root, tmp_path):
    for name in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(root / name, tmp_path)
    for folder in PACKAGES:
        shutil.copytree(root / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
    subprocess.run(build, cwd=tmp_path, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        packed = {name for name in wheel.namelist() if "dist-info" not in name}
    assert packed == {"fewest/py.typed", "fewest/pictures/page.css", "fewest/pictures/page.js"} | {
        f"{package}/{path.relative_to(root / folder).as_posix()}"
        for folder, package in PACKAGES.items()
        for path in (root / folder).rglob("*.py")
    }
    program = "import fewest as f; print(f.solve(f.load('frogs')).cost, f.models.__file__)"
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path / "site", capture_output=True, text=True)
    assert done.stdout.startswith(f"15 {tmp_path.resolve() / 'site'}")
