from pipeline.params import main
from ravel.stages.layer import run

main(run)
