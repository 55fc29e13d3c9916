import sys

from infra.workers.worker import serve

serve(float(sys.argv[1]))
