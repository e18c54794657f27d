import psutil
import pytest

from corpuscope.utils.checks import check_memory


def test_what_is_in_use_counts_against_a_containers_allowance(monkeypatch):
    used = psutil.Process().memory_info().rss
    monkeypatch.delenv("JPY_PARENT_PID", raising=False)
    monkeypatch.setenv("MEM_LIMIT", str(10 * used))
    with pytest.raises(ValueError, match=r"The job would need.*Do less"):
        check_memory("The job", 9.5 * used, "Do less.")
    monkeypatch.setenv("MEM_LIMIT", str(1000 * used))
    check_memory("The job", used, "Do less.")
