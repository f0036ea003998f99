from pipeline.params import main
from ravel.stages.report import run

main(run)
