"""`ravel run`: installed, on a Ray cluster, and under faults."""

import resource
import shutil
import subprocess
import sys
import sysconfig
import tempfile

import pandas as pd
import planted
import pytest
from project import ARCHIVE, ENV, ROOT, SMALL, contents, run, sets, succeed

import ravel
from ravel.dataset import read_dataset
from ravel.stages import bench, fit, work
from ravel.stages import run as stages
from ravel.stages.params import DEFAULT, PAPER, parse, read_study

SETTINGS = SMALL | {"quick.seeds": 2, "quick.fit.mdas": {"size": [2, 4], "epochs": 1}, "model.dtype": "bfloat16"}
METHOD = """
import os, pathlib, signal
import ravel

def fit(train, target, size=2):
    here = pathlib.Path(__file__).parent
    with (here / "calls").open("a") as calls:
        print(os.getpid(), id(train.model.network), file=calls)
    if target == "Shape" and size == 4 and (here / "armed").exists():
        (here / "armed").unlink()
        os.kill(os.getpid(), signal.SIGKILL)
    return ravel.fit("das", train, target, size=size, epochs=1)
"""
# Ray's dashboard process asks cloud metadata services where it runs, even with usage statistics off.
HEAD = """
import sys, ray, ray._private.node
ray._private.node.Node.start_api_server = lambda *_, **__: None
info = ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=2**27, _temp_dir=sys.argv[1])
print("address", info["gcs_address"], flush=True)
sys.stdin.read()
"""
LOOPBACK = ENV | {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    planted.write_type(home / "toy")
    (home / "mortal.py").write_text(METHOD)
    return home


@pytest.fixture(scope="module")
def command(planted_model):
    own = {"own.mortal": {"method": "mortal:fit", "size": [2, 4]}}
    return ["run", "--model", planted_model()[0], "--type", "toy", "--methods", "full,mdas", *sets(SETTINGS | own)]


@pytest.fixture(scope="module")
def plain(home, command):
    succeed(home, "ravel", *command, "--out", "plain")
    return contents(home / "plain")


def arm(home):
    (home / "armed").touch()
    (home / "calls").write_text("")


def test_a_wheel_runs_outside_the_checkout(home, command, plain, tmp_path):
    source = shutil.copytree(ROOT / "ravel", tmp_path / "source/ravel").parent
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    succeed(tmp_path, sys.executable, "-m", "pip", "install", "--no-deps", "--target", "site", source)
    # Without `site`, Python finds the dependencies and not the checkout.
    env = ENV | {"PYTHONPATH": f"{tmp_path / 'site'}:{sysconfig.get_path('purelib')}"}
    installed = [sys.executable, "-S", tmp_path / "site/bin/ravel"]
    succeed(home, *installed, *command, "--out", tmp_path, env=env)
    assert contents(tmp_path) == plain
    assert "1,200 entities" in succeed(home, *installed, "dataset", "verb", "--out", tmp_path / "verb", env=env)


def test_a_cluster_gives_the_same_files_though_a_worker_is_killed(home, command, plain):
    arm(home)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as short:  # a socket's path has a limit
        options = {"env": LOOPBACK | {"PYTHONPATH": str(home)}, "stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([sys.executable, "-c", HEAD, short], text=True, **options) as head:
            address = next(line for line in head.stdout if line.startswith("address")).split()[1]
            assert address.startswith("127.0.0.1:")
            ray = f"-Shardware.ray.address={address}"
            succeed(home, "ravel", *command, ray, "--out", "ray", env=LOOPBACK, timeout=400)
            done = run(home, "ravel", *command, ray, "-Shardware.ray.gpus=99", "--out", "none", env=LOOPBACK)
    assert contents(home / "ray") == plain and not (home / "armed").exists()
    models = pd.read_csv(home / "calls", sep=" ", header=None).groupby(0)[1].nunique()
    assert len(models) > 1 and set(models) == {1}
    assert "error: no node of the cluster has 1 CPUs and 99 GPUs" in done.stdout


def test_a_killed_run_resumes_and_gives_the_same_files(home, command, plain):
    arm(home)
    assert run(home, "ravel", *command, "--out", "killed").returncode == -9
    assert not (home / "killed/data/scores/toy/mortal").exists() and not (home / "killed/reports").exists()
    output = succeed(home, "ravel", *command, "--out", "killed")
    assert "fit toy mdas: done before" in output and "resuming after 3 of 4 jobs" in output
    assert contents(home / "killed") == plain


@pytest.fixture
def study(planted_model, tmp_path):
    changes = {"model.name": str(planted_model()[0]), "types": ["toy"], "methods": ["mdas"]}
    return read_study(DEFAULT, changes, SETTINGS, {"quick.layer.trials": 1, "quick.layer.mdas.epochs": 1}).at(tmp_path)


def test_a_run_that_is_stopped_after_every_job_does_each_job_once(study, home, tmp_path, monkeypatch):
    started, track = [], work.track

    def counting(items, description):
        for item in track(items, description):
            started.append(description)
            yield item
            if stopping:
                raise KeyboardInterrupt

    monkeypatch.setattr(work, "track", counting)
    stopping = False
    stages.run(study.at(tmp_path / "whole"), {"toy": home / "toy"})
    whole, stopping = started.copy(), True
    started.clear()
    for _ in whole:
        bench._open_once.cache_clear()
        with pytest.raises(KeyboardInterrupt):
            stages.run(study, {"toy": home / "toy"})
    stages.run(study, {"toy": home / "toy"})
    assert started == whole and contents(tmp_path) == contents(tmp_path / "whole")
    assert {"Asking", "Scanning", "Trying", "Fitting", "Repeating", "Scoring"} <= {job.split()[0] for job in whole}


def test_jobs_from_other_settings_are_not_reused(study, tmp_path):
    ran = []
    for seed in (0, 0, 1):
        with pytest.raises(KeyboardInterrupt), work.working(study.model_copy(update={"seed": seed}), ("x",)) as stage:
            stage.run(None, {"job": lambda *_, seed=seed: ran.append(seed)}, "Working")
            raise KeyboardInterrupt
    assert ran == [0, 1] and not (tmp_path / "data/x").exists()


def test_a_second_run_in_one_folder_is_refused(study, tmp_path):
    with work.alone(tmp_path / "data/.work", tmp_path):
        assert "error: another run is writing" in run(tmp_path, "ravel", "run", "--out", ".").stdout
    with work.working(study, ("featurizers", "toy", "mdas")), pytest.raises(ravel.RavelError, match="another run"):
        fit.run(study, "toy", "mdas")


def test_a_full_disk_leaves_no_part_of_an_output(home, command, plain):
    limit = len(plain["data/answers/toy/answers.parquet"]) - 1
    done = run(
        home,
        "ravel",
        *command,
        "--out",
        "full",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, [limit] * 2),
    )
    assert done.returncode == 1 and done.stdout.splitlines()[-1].startswith("error: "), done.stdout
    left = contents(home / "full")
    assert left.items() < plain.items() and not any(name.startswith("data/answers") for name in left)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("-Sseed", "takes KEY=VALUE"),
        ("-Sseed.x=1", "seed has no keys"),
        ("-Squick.flor=1", "quick.flor: unknown key"),
        ("-Stypes=[city", "types: while parsing"),
        ("--params=nowhere.yaml", "No such file"),
    ],
)
def test_a_bad_option_is_named_in_one_line(tmp_path, option, message):
    done = run(tmp_path, "ravel", "run", "--out", "out", option)
    assert done.returncode == 1 and message in done.stdout and done.stdout.count("\n") == 1, done.stdout


def paper_command(model, *options):
    small = {"filter": {"candidates": 70, "screen": 6, "entities": 64, "train_templates": 4, "floor": 50}, "seeds": 1}
    small |= {"pairs": {"train": 8, "dev": 4, "test": 4}, "layer.scan": 3, "layer.pairs": 8, "layer.trials": 1}
    changes = {f"thorough.{key}": value for key, value in (small | {"controls": False}).items()}
    changes["dataset.archive"] = str(ARCHIVE)
    return [
        "ravel",
        "run",
        "--paper",
        *sets(changes),
        "--model",
        model,
        "--methods",
        "none,das",
        "--out",
        ".",
        *options,
    ]


@pytest.mark.skipif(not ARCHIVE.exists(), reason="needs the published archive")
def test_the_papers_set_up_asks_about_all_five_types(saved, tmp_path):
    paper = read_study(DEFAULT, parse(PAPER.read_bytes(), PAPER), {"dataset.archive": ARCHIVE})
    assert paper.model.name == "meta-llama/Llama-2-7b-hf" and sum(paper.active.filter.entities_of.values()) == 2800
    said = run(tmp_path, *paper_command(saved()[0])).stdout.splitlines()[-1]
    for name, wanted in paper.active.filter.entities_of.items():
        assert read_dataset(tmp_path / "data/dataset" / name).entities["entity"].nunique() > wanted
        assert f"knows too little of {name}" in said


@pytest.mark.skipif(not ARCHIVE.exists(), reason="needs the published archive")
def test_the_papers_set_up_scores_cities_on_a_stand_in(tmp_path):
    pinned = sets({"thorough.filter.attributes_of": {"city": ["Country", "Language"]}})
    succeed(tmp_path, *paper_command("HuggingFaceTB/SmolLM2-135M", "--type", "city", *pinned))
    assert set(pd.read_csv(tmp_path / "reports/scores.csv")["method"]) == {"none", "das"}
