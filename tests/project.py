"""Run the product as a user does: commands in a folder, and a copy of the project under git and DVC."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import planted
import yaml

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared/data"
ARCHIVE = SHARED / "published/data.tgz"
ENV = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "OMP_NUM_THREADS": "1"}
ENV |= {f"GIT_{who}_{part}": "test@example.org" for who in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
SMALL = {"quick.filter.entities": 90, "quick.pairs": {"train": 200, "dev": 20, "test": 30}}


def run(folder, *command, env=ENV, **options):
    command = list(map(str, command))
    return subprocess.run(
        command, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )


def succeed(folder, *command, **options):
    done = run(folder, *command, **options)
    assert done.returncode == 0, done.stdout
    return done.stdout


def stages_run(output):
    return set(re.findall(r"Running stage '(.*)'", output))


def sets(changes):
    """Options for `ravel run`."""
    return [f"-S{key}={json.dumps(value)}" for key, value in changes.items()]


def configure(folder, changes):
    params = yaml.safe_load((folder / "params.yaml").read_text())
    for path, value in changes.items():
        *parents, key = path.split(".")
        section = params
        for parent in parents:
            section = section[parent]
        section[key] = value
    (folder / "params.yaml").write_text(yaml.safe_dump(params))


def copy_project(folder, changes):
    """With the planted model's type as `toy`."""
    for name in ("ravel", "pipeline", "methods", "types"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("dvc.yaml", ".dvcignore", ".gitignore", ".dvc/config", ".dvc/.gitignore", "data/.gitignore"):
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    shutil.copy(ROOT / "ravel/stages/presets/default.yaml", folder / "params.yaml")
    planted.write_type(folder / "types/toy")
    configure(folder, {"types": ["toy"], **changes})
    succeed(folder, "git", "init")
    commit(folder)


def commit(folder):
    succeed(folder, "git", "add", "--all")
    succeed(folder, "git", "commit", "--message", "A version")


def contents(folder):
    """Every result of a run, by its path."""
    paths = [*(folder / "data").rglob("*"), *(folder / "reports").rglob("*")]
    kept = (path for path in paths if path.is_file() and not {".work", ".gitignore"} & set(path.parts))
    return {str(path.relative_to(folder)): path.read_bytes() for path in kept}
