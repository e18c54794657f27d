import subprocess
import sys

from tests.review import killing


def test_a_thousand_kills_lose_no_confirmed_decision(tmp_path):
    command = [sys.executable, killing.__file__, tmp_path, "1000"]
    n_confirmed, n_lost = map(int, subprocess.check_output(command).split())
    assert n_confirmed >= 1000
    assert n_lost == 0
