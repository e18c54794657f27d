import corpuscope as cs


def test_best_possible(lesson, docs):
    game = lesson.run("game")
    # The task names the category.
    task = game.views["puzzle"].controls["task"].value
    [category] = [name for name in docs.categories if f"“{name}”" in task]
    game.line = cs.CategorySpaceExplorer(docs, category).line
    game.commit()
    assert max(game.marks["yours"], game.marks["far"]) < game.marks["best"]
