import json
import warnings

import corpuscope as cs


def saved(folder, data, name="data.csv"):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder / name


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def corrected(corpus, changes):
    """Give documents, by position, a label or a list of labels. None drops one."""
    decisions = cs.Decisions(corpus)
    for row, labels in changes.items():
        id_ = corpus.ids[row]
        if labels is None:
            decisions.drop(id_)
            continue
        for old in corpus.labels[row]:
            decisions.remove(id_, old)
        for new in [labels] if isinstance(labels, str) else labels:
            decisions.add(id_, new)
    return decisions.corrected()


def write(corpus, changes, path, **options):
    """Write a corrected copy, and return what was said about it."""
    with warnings.catch_warnings(record=True, action="always") as said:
        corrected(corpus, changes).write(path, **options)
    return " ".join(str(note.message) for note in said)


def notes(corpus):
    return " ".join(corpus.notes)
