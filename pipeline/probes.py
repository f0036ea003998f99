from pipeline.params import main
from ravel.stages.probes import run

main(run)
