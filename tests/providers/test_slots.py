import subprocess
import sys
import threading

from claimtie.providers.slots import slot

HOLD = """
import time
from claimtie.providers.slots import slot
with slot("openai", 1):
    print("held", flush=True)
    time.sleep(60)
"""


def test_another_process_holds_the_slot_until_it_dies():
    entered = threading.Event()

    def enter():
        with slot("openai", 1):
            entered.set()

    with subprocess.Popen([sys.executable, "-c", HOLD], stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        threading.Thread(target=enter, daemon=True).start()
        with slot("anthropic", 1):
            kept_out = not entered.wait(0.2)
        holder.kill()
    assert kept_out and entered.wait(20)
