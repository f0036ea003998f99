from pipeline.params import main
from ravel.stages.own import run

main(run)
