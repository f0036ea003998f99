from pipeline.params import main
from ravel.stages.saes import run

main(run)
