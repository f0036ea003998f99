from pipeline.params import main
from ravel.stages.dataset import run

main(lambda study, name: run(study, name, name))
