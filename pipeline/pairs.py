from pipeline.params import main
from ravel.stages.pairs import run

main(run)
