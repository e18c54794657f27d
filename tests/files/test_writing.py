"""A copy is whole, as private as its target, and loses nothing of its source."""

import errno
import signal
import stat
import subprocess
import sys

import pytest

import corpuscope as cs
from tests.files.helpers import saved, write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Needs POSIX.")

TABLE = "text,label\n" + "".join(f"text number {n},{n % 2}\n" for n in range(2000))


def run(code, folder):
    prelude = "import corpuscope as cs, os, resource; corpus = cs.read('data.csv')\n"
    command = [sys.executable, "-B", "-W", "ignore", "-c", prelude + code]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("name", ["b.csv", "b.parquet", "data.csv"])
def test_rows_that_the_source_gained_are_not_lost(tmp_path, name):
    decisions = cs.Decisions(cs.read(source := saved(tmp_path, TABLE)))
    decisions.relabel(0, "1")
    decisions.save(tmp_path / "decisions.jsonl")
    source.write_text(grown := TABLE + "a late text,0\n")
    with pytest.raises(FileExistsError, match=r"data\.csv has changed.*Read it again"):
        decisions.corrected().write(tmp_path / name, overwrite=True)
    again = cs.Decisions(cs.read(source), path=tmp_path / "decisions.jsonl")
    again.corrected().write(tmp_path / "c.csv")
    assert (tmp_path / "c.csv").read_text() == grown.replace("r 0,0", "r 0,1")


def test_files_that_a_folder_gained_are_not_lost(tmp_path):
    for name in ("a/1.txt", "b/2.txt"):
        saved(tmp_path / "in", "oil", name)
    corpus = cs.read(tmp_path / "in")
    saved(tmp_path / "in", "gas", "b/3.txt")
    with pytest.raises(FileExistsError, match=r"has gained '3\.txt'"):
        corpus.write(tmp_path / "out.zip")


def test_a_copy_of_our_own_is_no_change_of_the_source(tmp_path):
    corpus = cs.read(source := saved(tmp_path, TABLE))
    write(corpus, {0: "1"}, source, overwrite=True)
    write(corpus, {0: "1", 1: "0"}, tmp_path / "b.csv")
    assert cs.read(tmp_path / "b.csv").labels[:2] == (("1",), ("0",))


@pytest.mark.parametrize("name", ["data.csv", "b.csv"])
def test_a_read_only_file_is_not_replaced(tmp_path, name):
    corpus = cs.read(saved(tmp_path, TABLE))
    (target := saved(tmp_path, TABLE, name)).chmod(0o444)
    with pytest.raises(PermissionError, match=f"{name} is read-only"):
        write(corpus, {0: None}, target, overwrite=True)
    assert target.read_text() == TABLE


@posix_only
def test_what_a_killed_export_leaves_is_private_and_goes_with_the_next(tmp_path):
    corpus = cs.read(saved(tmp_path, TABLE))
    (target := saved(tmp_path / "out", "old", "b.csv")).chmod(0o600)
    code = "os.fsync = lambda _: os.kill(os.getpid(), 9); corpus.write('out/b.csv')"
    assert run(code, tmp_path).returncode == -signal.SIGKILL
    files = list(target.parent.iterdir())
    assert [stat.S_IMODE(file.stat().st_mode) for file in files] == [0o600] * 2
    assert target.read_text() == "old"
    corpus.write(target)
    assert list(target.parent.iterdir()) == [target]
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


@posix_only
def test_a_write_without_room_names_its_target_and_leaves_nothing(tmp_path):
    saved(tmp_path, TABLE)
    names = ["b.csv", "b.xlsx", "b.parquet", "b.zip"]
    code = f"""
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
for name in {names}:
    try:
        corpus.write(name)
    except OSError as error:
        print(error.errno, os.path.basename(error.filename))
"""
    finished = run(code, tmp_path)
    assert finished.stdout.splitlines() == [f"{errno.EFBIG} {name}" for name in names]
    assert finished.stderr == ""
    assert [file.name for file in tmp_path.iterdir()] == ["data.csv"]
