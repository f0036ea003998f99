from pipeline.params import main
from ravel.stages.filter import run

main(run)
