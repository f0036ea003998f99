from pipeline.params import main
from ravel.stages.score import run

main(run)
