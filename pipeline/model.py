from pipeline.params import main
from ravel.stages.model import run

main(run)
