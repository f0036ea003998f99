from ravel.stages.report import run

from pipeline.params import main

main(run)
