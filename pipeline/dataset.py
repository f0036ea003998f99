from functools import partial
from pathlib import Path

from pipeline.params import main
from ravel.stages.dataset import run

main(partial(run, own_types=Path("types")))
