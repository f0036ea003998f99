from pipeline.params import main
from ravel.stages.fit import run

main(run)
