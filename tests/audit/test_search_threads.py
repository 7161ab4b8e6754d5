import subprocess
import sys

SCRIPT = """import signal, threading, time
from concurrent.futures import Future
from autotest.audit.search_threads import result_of

def interrupt_this_thread():
    time.sleep(0.1)
    signal.pthread_kill(threading.get_ident(), signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=interrupt_this_thread).start()
result_of(Future())
"""


def test_a_signal_that_another_thread_receives_ends_the_wait_for_a_search():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, timeout=120)
    assert done.stderr.endswith("KeyboardInterrupt\n")
